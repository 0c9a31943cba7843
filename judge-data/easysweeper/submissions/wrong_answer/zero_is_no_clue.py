"""The slip: `if clue` is false for 0 as well as for None, so every clue of 0 is passed over."""

import sys
from itertools import product

rows = iter(sys.stdin.read().split())
gap = ""
for first in rows:
    n = len(first)
    text = first + "".join(next(rows) for _ in range(n - 1))
    cells = list(product(range(n), repeat=2))
    clues = {cell: None if mark == "-" else int(mark) for cell, mark in zip(cells, text)}
    mines: set[tuple[int, int]] = set()
    unknown = set(cells)
    waiting = list(cells)
    while waiting:
        r, c = waiting.pop()
        clue = clues.get((r, c))
        if clue:
            block = set(product(range(r - 1, r + 2), range(c - 1, c + 2)))
            lacking, left = clue - len(block & mines), block & unknown
            if left and lacking in (0, len(left)):
                unknown -= left
                mines |= left if lacking else set()
                waiting += product(range(r - 2, r + 3), range(c - 2, c + 3))
    print(end=gap)
    for r in range(n):
        print("".join("M" if (r, c) in mines else "." for c in range(n)))
    gap = "\n"
