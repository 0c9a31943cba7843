"""The slip: it numbers only words of two letters or more. The statement numbers every word."""

n = int(input())
blank = {(r, c) for r in range(n) for c in range(n)}
for r in range(n // 2 + 1):
    kinds = [run[0] for run in input().split() for _ in range(int(run[1:]))]
    for c, kind in enumerate(kinds):
        if kind == "x":
            blank -= {(r, c), (n - 1 - r, n - 1 - c)}

label = dict.fromkeys(blank, "")
count = 0
for r, c in sorted(blank):
    starts_across = (r, c - 1) not in blank and (r, c + 1) in blank
    starts_down = (r - 1, c) not in blank and (r + 1, c) in blank
    if starts_across or starts_down:
        count += 1
        label[r, c] = str(count)

print(" --" * n)
for r in range(n):
    print("|" + "|".join(label.get((r, c), "XX").rjust(2) for c in range(n)) + "|")
    print(" --" * n)
