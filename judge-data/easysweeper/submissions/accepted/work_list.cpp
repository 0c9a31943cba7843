// Keeps a list of the clues to look at. Settling a cell puts the clues around it back on the list.
#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

using Board = std::vector<std::string>;
using Cell = std::pair<int, int>;

std::vector<Cell> block(Cell centre, int n) {
    std::vector<Cell> cells;
    for (int r = std::max(centre.first - 1, 0); r < std::min(centre.first + 2, n); r++)
        for (int c = std::max(centre.second - 1, 0); c < std::min(centre.second + 2, n); c++)
            cells.emplace_back(r, c);
    return cells;
}

Board solve(const Board& clues) {
    const int n = clues.size();
    Board board(n, std::string(n, '?'));
    std::vector<Cell> to_look_at;
    for (int i = 0; i < n * n; i++) to_look_at.emplace_back(i / n, i % n);
    while (!to_look_at.empty()) {
        const Cell centre = to_look_at.back();
        to_look_at.pop_back();
        const char clue = clues[centre.first][centre.second];
        if (clue == '-') continue;
        int lacking = clue - '0';
        std::vector<Cell> unknown;
        for (auto [r, c] : block(centre, n)) {
            if (board[r][c] == 'M') lacking--;
            if (board[r][c] == '?') unknown.emplace_back(r, c);
        }
        if (lacking != 0 && lacking != static_cast<int>(unknown.size())) continue;
        for (Cell cell : unknown) {
            board[cell.first][cell.second] = lacking == 0 ? '.' : 'M';
            for (Cell near : block(cell, n)) to_look_at.push_back(near);
        }
    }
    return board;
}

int main() {
    std::string first_row;
    for (const char* gap = ""; std::cin >> first_row; gap = "\n") {
        Board clues(first_row.size(), first_row);
        for (size_t r = 1; r < clues.size(); r++) std::cin >> clues[r];
        std::cout << gap;
        for (const std::string& row : solve(clues)) std::cout << row << '\n';
    }
}
