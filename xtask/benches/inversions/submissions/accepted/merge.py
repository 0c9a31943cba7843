"""A merge sort counts the numbers that each one overtakes."""

from bisect import bisect_right


def sort_and_count(numbers: list[int]) -> tuple[list[int], int]:
    if len(numbers) < 2:
        return numbers, 0
    left, in_left = sort_and_count(numbers[: len(numbers) // 2])
    right, in_right = sort_and_count(numbers[len(numbers) // 2 :])
    across = sum(len(left) - bisect_right(left, number) for number in right)
    return sorted(left + right), in_left + in_right + across


input()
print(sort_and_count([int(word) for word in input().split()])[1])
