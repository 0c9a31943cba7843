// This looks at every pair.
#include <iostream>
#include <vector>

int main() {
    int count;
    std::cin >> count;
    std::vector<int> earlier;
    long long pairs = 0;
    for (int number; std::cin >> number; earlier.push_back(number))
        for (int other : earlier) pairs += other > number;
    std::cout << pairs << '\n';
}
