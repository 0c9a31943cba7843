// The slip: it gives the rules 100 rounds, and then tries every way to fill in the few cells that
// can be left. But a long chain of deductions leaves dozens, and each one doubles the work.
#include <iostream>
#include <string>
#include <vector>

struct Clue {
    int mines;
    std::vector<int> cells;
};

std::vector<Clue> clues;
std::string board;

int count(const Clue& clue, char kind) {
    int found = 0;
    for (int cell : clue.cells) found += board[cell] == kind;
    return found;
}

bool try_all_from(size_t cell) {
    cell = board.find('?', cell);
    if (cell == std::string::npos) {
        for (const Clue& clue : clues)
            if (count(clue, 'M') != clue.mines) return false;
        return true;
    }
    for (char guess : {'.', 'M'}) {
        board[cell] = guess;
        if (try_all_from(cell + 1)) return true;
    }
    board[cell] = '?';
    return false;
}

int main() {
    std::string text;
    for (int done = 0; std::cin >> text; done++) {
        const int n = text.size();
        for (std::string row; static_cast<int>(text.size()) < n * n && std::cin >> row;) text += row;
        clues.clear();
        for (int i = 0; i < n * n; i++) {
            if (text[i] == '-') continue;
            clues.push_back({text[i] - '0', {}});
            for (int r = i / n - 1; r <= i / n + 1; r++)
                for (int c = i % n - 1; c <= i % n + 1; c++)
                    if (r >= 0 && r < n && c >= 0 && c < n) clues.back().cells.push_back(r * n + c);
        }
        board.assign(n * n, '?');
        for (int round = 0; round < 100; round++)
            for (const Clue& clue : clues) {
                const int lacking = clue.mines - count(clue, 'M');
                if (lacking != 0 && lacking != count(clue, '?')) continue;
                for (int cell : clue.cells)
                    if (board[cell] == '?') board[cell] = lacking == 0 ? '.' : 'M';
            }
        try_all_from(0);
        if (done > 0) std::cout << '\n';
        for (int r = 0; r < n; r++) std::cout << board.substr(r * n, n) << '\n';
    }
}
