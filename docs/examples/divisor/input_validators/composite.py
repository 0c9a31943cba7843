"""Exits with 42 if the input is one number, up to a million, that is no prime."""

import sys

text = sys.stdin.read()
number = int(text)
is_composite = any(number % divisor == 0 for divisor in range(2, number))
sys.exit(42 if text == f"{number}\n" and number <= 10**6 and is_composite else 43)
