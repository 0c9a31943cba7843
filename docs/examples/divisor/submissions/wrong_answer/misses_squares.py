# Stops just short of the square root.
number = int(input())
divisor = 2
while divisor * divisor < number and number % divisor != 0:
    divisor += 1
print(divisor if divisor * divisor < number else 1)
