"""The slip: the bounds check has `<= n` for `< n`, so a clue on the far edges raises IndexError."""

import sys


def sweep(clues: list[str], board: list[list[str]]) -> bool:
    n = len(clues)
    has_changed = False
    for row in range(n):
        for col in range(n):
            if clues[row][col] == "-":
                continue
            around = [(row + dr, col + dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1)]
            block = [(r, c) for r, c in around if 0 <= r <= n and 0 <= c <= n]
            unknown = [(r, c) for r, c in block if board[r][c] == "?"]
            lacking = int(clues[row][col]) - sum(board[r][c] == "M" for r, c in block)
            if lacking in (0, len(unknown)):
                for r, c in unknown:
                    board[r][c] = "M" if lacking else "."
                    has_changed = True
    return has_changed


lines = sys.stdin.read().split()
while lines:
    puzzle, lines = lines[: len(lines[0])], lines[len(lines[0]) :]
    answer = [["?"] * len(puzzle) for _ in puzzle]
    while sweep(puzzle, answer):
        pass
    print("\n".join(map("".join, answer)), end="\n\n" if lines else "\n")
