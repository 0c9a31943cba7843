// The slip: the lower half is the upper one upside down, but its rows are not also reversed.
#include <cstdio>
#include <cstring>

char grid[15][16];

void print_border(int n) {
    while (n-- > 0) printf(" --");
    printf("\n");
}

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r <= n / 2; r++) {
        memset(grid[r], 'b', n);
        char kind;
        int length, col = 0;
        do {
            if (scanf(" %c%d", &kind, &length) != 2) return 1;
            while (length-- > 0) grid[r][col++] = kind;
        } while (getchar() == ' ');
        memmove(grid[n - 1 - r], grid[r], n);
    }
    print_border(n);
    for (int r = 0, number = 1; r < n; r++) {
        for (int c = 0; c < n; c++) {
            const bool starts = r == 0 || c == 0 || grid[r - 1][c] == 'x' || grid[r][c - 1] == 'x';
            if (grid[r][c] == 'x') printf("|XX");
            else if (starts) printf("|%2d", number++);
            else printf("|  ");
        }
        printf("|\n");
        print_border(n);
    }
}
