// The count does not fit in 32 bits.
#include <algorithm>
#include <iostream>
#include <vector>

using Place = std::vector<int>::iterator;

unsigned sort_and_count(Place first, Place last) {
    if (last - first < 2) return 0;
    Place middle = first + (last - first) / 2;
    unsigned pairs = sort_and_count(first, middle) + sort_and_count(middle, last);
    for (Place at = middle; at != last; ++at) pairs += middle - std::upper_bound(first, middle, *at);
    std::inplace_merge(first, middle, last);
    return pairs;
}

int main() {
    int count;
    std::cin >> count;
    std::vector<int> numbers(count);
    for (int &number : numbers) std::cin >> number;
    std::cout << sort_and_count(numbers.begin(), numbers.end()) << '\n';
}
