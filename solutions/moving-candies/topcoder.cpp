// Topcoder style. For each number of moves in turn, finds the shortest path to every cell.
#include <algorithm>
#include <string>
#include <vector>

class MovingCandies {
public:
    int minMoved(std::vector<std::string> t) {
        const int h = static_cast<int>(t.size()), w = static_cast<int>(t[0].size());
        int candies = 0;
        for (const auto& row : t) {
            candies += static_cast<int>(std::count(row.begin(), row.end(), '#'));
        }
        if (candies < h + w - 1) return -1;

        // Lengths of the shortest paths with at most `moves`, and `moves - 1`, empty cells.
        std::vector<int> length(h * w, h * w + 1), cheaper = length;
        for (int moves = 0;; ++moves) {
            if (t[0][0] == '#' || moves > 0) length[0] = 1;
            for (bool changed = true; changed;) {
                changed = false;
                for (int r = 0, cell = 0; r < h; ++r) {
                    for (int c = 0; c < w; ++c, ++cell) {
                        const auto& from = t[r][c] == '#' ? length : cheaper;
                        int best = length[cell];
                        if (r > 0) best = std::min(best, from[cell - w] + 1);
                        if (c > 0) best = std::min(best, from[cell - 1] + 1);
                        if (r + 1 < h) best = std::min(best, from[cell + w] + 1);
                        if (c + 1 < w) best = std::min(best, from[cell + 1] + 1);
                        changed |= best < length[cell];
                        length[cell] = best;
                    }
                }
            }
            if (length.back() <= candies) return moves;
            cheaper = length;
        }
    }
};
