// Dynamic programming over (cell, path length). A path cannot be longer than the number of
// candies, and it costs one move for each empty cell on it.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main() {
    constexpr int unreached = 1 << 20;
    int h, w;
    std::cin >> h >> w;
    std::vector<std::string> rows(h);
    int candies = 0;
    for (auto& row : rows) {
        std::cin >> row;
        candies += static_cast<int>(std::count(row.begin(), row.end(), '#'));
    }

    std::vector<int> best(h * w, unreached), longer(h * w);
    best[0] = rows[0][0] == '.';
    for (int length = 2; length <= candies; ++length) {
        for (int r = 0, cell = 0; r < h; ++r) {
            for (int c = 0; c < w; ++c, ++cell) {
                int before = unreached;
                if (r > 0) before = std::min(before, best[cell - w]);
                if (c > 0) before = std::min(before, best[cell - 1]);
                if (r + 1 < h) before = std::min(before, best[cell + w]);
                if (c + 1 < w) before = std::min(before, best[cell + 1]);
                longer[cell] = std::min(best[cell], before + (rows[r][c] == '.'));
            }
        }
        best.swap(longer);
    }
    std::cout << (best.back() < unreached ? best.back() : -1) << '\n';
}
