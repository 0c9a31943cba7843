// The slip: each border line ends with a space for its last corner, which the eye cannot see.
#include <iostream>
#include <sstream>
#include <string>

int main() {
    std::string line, squares;
    std::getline(std::cin, line);
    const int n = std::stoi(line);
    do {
        std::getline(std::cin, line);
        std::istringstream words(line);
        std::string row;
        for (std::string word; words >> word;) row.append(std::stoi(word.substr(1)), word[0]);
        row.resize(n, 'b');
        squares += row;
    } while (static_cast<int>(squares.size()) < n * n / 2 + 1);
    squares += std::string(squares.rbegin() + n, squares.rend());

    std::string border = " ";
    for (int i = 0; i < n; i++) border += "-- ";
    std::cout << border << '\n';
    for (int i = 0, count = 0; i < n * n; i++) {
        std::string text = squares[i] == 'x' ? "XX" : "";
        if (text.empty() && (i < n || i % n == 0 || squares[i - n] == 'x' || squares[i - 1] == 'x'))
            text = std::to_string(++count);
        std::cout << '|' << std::string(2 - text.size(), ' ') << text;
        if (i % n == n - 1) std::cout << "|\n" << border << '\n';
    }
}
