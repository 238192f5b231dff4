// LeetCode style. Assigns the nine stones to the nine cells, by the set of cells already taken.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

class Solution {
public:
    int minimumMoves(std::vector<std::vector<int>>& grid) {
        std::vector<int> stones;
        for (int cell = 0; cell < 9; ++cell) {
            stones.insert(stones.end(), grid[cell / 3][cell % 3], cell);
        }
        std::vector<int> best(1 << 9, 1 << 20);
        best[0] = 0;
        for (unsigned taken = 1; taken < best.size(); ++taken) {
            const int from = stones[std::popcount(taken) - 1];
            for (int to = 0; to < 9; ++to) {
                if ((taken >> to & 1) == 0) continue;
                const int distance = std::abs(from / 3 - to / 3) + std::abs(from % 3 - to % 3);
                best[taken] = std::min(best[taken], best[taken ^ 1u << to] + distance);
            }
        }
        return best.back();
    }
};
