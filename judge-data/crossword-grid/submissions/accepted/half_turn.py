"""The lower rows are the upper ones, last first and each backwards."""

size = int(input())
rows = []
for _ in range(size // 2 + 1):
    rows.append("".join(run[0] * int(run[1:]) for run in input().split()).ljust(size, "b"))
rows += [row[::-1] for row in reversed(rows[:-1])]

last = 0
print(" --" * size)
for above, row in zip(["x" * size] + rows, rows):
    for square, up, left in zip(row, above, "x" + row):
        if square == "x":
            print("|XX", end="")
        elif "x" in (up, left):
            last += 1
            print(f"|{last:2}", end="")
        else:
            print("|  ", end="")
    print("|\n" + " --" * size)
