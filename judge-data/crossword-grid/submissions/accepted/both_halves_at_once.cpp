// Marks each X together with the square opposite, then numbers the grid while drawing it.
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<std::vector<bool>> black(n, std::vector<bool>(n));
    for (int row = 0; row <= n / 2; row++) {
        std::string line;
        std::getline(std::cin >> std::ws, line);
        std::istringstream runs(line);
        char kind;
        for (int col = 0, length; runs >> kind >> length; col += length)
            for (int c = col; kind == 'x' && c < col + length; c++)
                black[row][c] = black[n - 1 - row][n - 1 - c] = true;
    }

    std::string border;
    for (int col = 0; col < n; col++) border += " --";
    std::cout << border << '\n';
    for (int row = 0, last = 0; row < n; row++) {
        for (int col = 0; col < n; col++) {
            if (black[row][col])
                std::cout << "|XX";
            else if (row == 0 || col == 0 || black[row - 1][col] || black[row][col - 1])
                std::cout << '|' << std::setw(2) << ++last;
            else
                std::cout << "|  ";
        }
        std::cout << "|\n" << border << '\n';
    }
}
