// The slip: the global array is set up once, so each board starts from the answer to the last.
#include <cstdio>
#include <cstring>

char clues[20][21];
char state[20][20];  // 0 while unknown.
int n;

// Counts the cells around (row, col) that are `from`, and makes them `to`.
int replace(int row, int col, char from, char to) {
    int count = 0;
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++)
            if (r >= 0 && r < n && c >= 0 && c < n && state[r][c] == from) {
                state[r][c] = to;
                count++;
            }
    return count;
}

int main() {
    for (bool is_first = true; scanf("%20s", clues[0]) == 1; is_first = false) {
        n = strlen(clues[0]);
        for (int r = 1; r < n; r++)
            if (scanf("%20s", clues[r]) != 1) return 1;
        for (int settled = 1; settled > 0;) {
            settled = 0;
            for (int i = 0; i < n * n; i++) {
                const int r = i / n, c = i % n;
                if (clues[r][c] == '-') continue;
                const int lacking = clues[r][c] - '0' - replace(r, c, 'M', 'M');
                if (lacking == 0) settled += replace(r, c, 0, '.');
                else if (lacking == replace(r, c, 0, 0)) settled += replace(r, c, 0, 'M');
            }
        }
        if (!is_first) putchar('\n');
        for (int i = 0; i < n * n; i++) {
            putchar(state[i / n][i % n] == 'M' ? 'M' : '.');
            if (i % n == n - 1) putchar('\n');
        }
    }
}
