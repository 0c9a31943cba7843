"""The slip: a row that stops early is not filled out with blanks, so it raises IndexError."""

import sys

header, *lines = sys.stdin.read().splitlines()
n = int(header)
grid: list[list[bool]] = [[] for _ in range(n)]
for index, line in enumerate(lines):
    for run in line.split():
        grid[index] += [run[0] == "x"] * int(run[1:])
    grid[n - 1 - index] = grid[index][::-1]

drawing = [" --" * n]
number = 0
for r in range(n):
    cells = []
    for c in range(n):
        is_numbered = not grid[r][c] and (r == 0 or c == 0 or grid[r - 1][c] or grid[r][c - 1])
        number += is_numbered
        cells.append("XX" if grid[r][c] else f"{number:2}" if is_numbered else "  ")
    drawing += ["|" + "|".join(cells) + "|", drawing[0]]
print("\n".join(drawing))
