// A Fenwick tree counts the earlier numbers that are no larger.
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    const int most = 1000000;
    std::vector<int> tree(most + 1);
    int count;
    std::cin >> count;
    long long pairs = 0;
    for (int seen = 0; seen < count; seen++) {
        int number;
        std::cin >> number;
        pairs += seen;
        for (int at = number; at > 0; at -= at & -at) pairs -= tree[at];
        for (int at = number; at <= most; at += at & -at) tree[at]++;
    }
    std::cout << pairs << '\n';
}
