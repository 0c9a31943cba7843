# Given N and then N numbers, count the pairs that stand in falling order.
# The benchmark writes the cases.
problem_format_version: 2025-09
name: Inversions
uuid: 00000000-0000-4000-8000-000000000000
limits:
  time_limit: 2.0
