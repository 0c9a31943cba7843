"""The slip: it reads one digit of a run of X's. At a second digit, no branch moves on."""


def black_columns(line: str) -> set[int]:
    black: set[int] = set()
    at = col = 0
    while at < len(line):
        if line[at] == " ":
            at += 1
        elif line[at] == "b":
            digits = line[at + 1 :].split()[0]
            col += int(digits)
            at += 1 + len(digits)
        elif line[at] == "x":
            black.update(range(col, col + int(line[at + 1])))
            col += int(line[at + 1])
            at += 2
    return black


side = int(input())
upper = [black_columns(input()) for _ in range(side // 2 + 1)]
lower = [{side - 1 - col for col in row} for row in upper[-2::-1]]
numbers = iter(range(1, side * side + 1))
above = set(range(side))
for row in upper + lower:
    print(" --" * side)
    for col in range(side):
        starts = col == 0 or col in above or col - 1 in row
        print("|XX" if col in row else f"|{next(numbers):2}" if starts else "|  ", end="")
    print("|")
    above = row
print(" --" * side)
