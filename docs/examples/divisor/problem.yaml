# Given a number N that is no prime, print any divisor of it but 1 and N.
problem_format_version: 2025-09
name: Any divisor
limits:
  time_limit: 1
