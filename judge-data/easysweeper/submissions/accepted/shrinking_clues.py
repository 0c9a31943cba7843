"""Each clue is a set of unknown cells and the number of mines among them. Both shrink to nothing."""

import sys


def solve(clues: list[str]) -> str:
    size = len(clues)
    unknown: dict[tuple[int, int], set[tuple[int, int]]] = {}
    lacking: dict[tuple[int, int], int] = {}

    def block(row: int, col: int) -> set[tuple[int, int]]:
        rows = range(max(row - 1, 0), min(row + 2, size))
        return {(r, c) for r in rows for c in range(max(col - 1, 0), min(col + 2, size))}

    for row, line in enumerate(clues):
        for col, clue in enumerate(line):
            if clue != "-":
                unknown[row, col], lacking[row, col] = block(row, col), int(clue)

    board = [["."] * size for _ in clues]
    to_look_at = list(unknown)
    while to_look_at:
        centre = to_look_at.pop()
        is_mine = lacking[centre] > 0
        if is_mine and lacking[centre] < len(unknown[centre]):
            continue
        for row, col in list(unknown[centre]):
            board[row][col] = "M" if is_mine else "."
            for near in block(row, col) & unknown.keys():
                unknown[near].remove((row, col))
                lacking[near] -= is_mine
                to_look_at.append(near)
    return "\n".join("".join(line) for line in board)


lines = sys.stdin.read().split()
answers = []
while lines:
    side = len(lines[0])
    answers.append(solve(lines[:side]))
    lines = lines[side:]
print("\n\n".join(answers))
