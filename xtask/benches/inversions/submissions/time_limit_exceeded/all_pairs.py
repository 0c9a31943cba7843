"""This looks at every pair."""

input()
numbers = [int(word) for word in input().split()]
print(sum(numbers[a] > numbers[b] for b in range(len(numbers)) for a in range(b)))
