// The slip: it takes 2N sweeps of the board to be enough, where it should go on until nothing
// changes. A chain of deductions can wind through the whole board.
#include <iostream>
#include <string>
#include <vector>

using Board = std::vector<std::string>;

// The board has a margin of safe cells, so the block of this clue starts at (row, col).
void apply(int clue, int row, int col, Board& board) {
    int mines = 0, unknown = 0;
    for (int i = 0; i < 9; i++) {
        mines += board[row + i / 3][col + i % 3] == 'M';
        unknown += board[row + i / 3][col + i % 3] == '?';
    }
    if (clue != mines && clue != mines + unknown) return;
    for (int i = 0; i < 9; i++) {
        char& cell = board[row + i / 3][col + i % 3];
        if (cell == '?') cell = clue == mines ? '.' : 'M';
    }
}

int main() {
    std::string line;
    for (int count = 0; std::cin >> line; count++) {
        const int n = line.size();
        Board clues(n, line), board(n + 2, "." + std::string(n, '?') + ".");
        for (int r = 1; r < n; r++) std::cin >> clues[r];
        board.front() = board.back() = std::string(n + 2, '.');
        for (int sweep = 0; sweep < 2 * n; sweep++)
            for (int r = 0; r < n; r++)
                for (int c = 0; c < n; c++)
                    if (clues[r][c] != '-') apply(clues[r][c] - '0', r, c, board);
        if (count > 0) std::cout << '\n';
        for (int r = 1; r <= n; r++) std::cout << board[r].substr(1, n) << '\n';
    }
}
