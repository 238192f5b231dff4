/* Breadth-first search by path length. A cell is visited again only when a longer path reaches it
 * over fewer empty cells. */
#include <stdio.h>

enum { SIDE = 20, CELLS = SIDE * SIDE };

struct path {
    int row, column, length, moves;
};

static char grid[SIDE][SIDE + 1];
static int fewest[SIDE][SIDE];

/* A cell's first path has under 2 * SIDE cells, so it can be improved no more often than that. */
static struct path queue[CELLS * 2 * SIDE];

int main(void) {
    int h, w, candies = 0;
    if (scanf("%d %d", &h, &w) != 2) return 1;
    for (int r = 0; r < h; r++) {
        if (scanf("%20s", grid[r]) != 1) return 1;
        for (int c = 0; c < w; c++) {
            candies += grid[r][c] == '#';
            fewest[r][c] = CELLS;
        }
    }

    static const int step[5] = {0, 1, 0, -1, 0};
    int head = 0, tail = 0;
    fewest[0][0] = grid[0][0] == '.';
    queue[tail++] = (struct path){0, 0, 1, fewest[0][0]};
    while (head < tail && queue[head].length < candies) {
        struct path path = queue[head++];
        for (int side = 0; side < 4; side++) {
            int r = path.row + step[side], c = path.column + step[side + 1];
            if (r < 0 || r >= h || c < 0 || c >= w) continue;
            int moves = path.moves + (grid[r][c] == '.');
            if (moves >= fewest[r][c]) continue;
            fewest[r][c] = moves;
            queue[tail++] = (struct path){r, c, path.length + 1, moves};
        }
    }
    printf("%d\n", fewest[h - 1][w - 1] < CELLS ? fewest[h - 1][w - 1] : -1);
    return 0;
}
