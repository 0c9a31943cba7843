"""This also counts the pairs of equal numbers."""

MOST = 1_000_000
input()
tree = [0] * (MOST + 1)
pairs = 0
for seen, word in enumerate(input().split()):
    pairs += seen
    at = int(word) - 1
    while at > 0:
        pairs -= tree[at]
        at -= at & -at
    at = int(word)
    while at <= MOST:
        tree[at] += 1
        at += at & -at
print(pairs)
