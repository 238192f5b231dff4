// Pramp style. Grows the smaller of two frontiers, one from each end, until they touch.
#include <utility>
#include <vector>

int shortestCellPath(std::vector<std::vector<int>> grid, int sr, int sc, int tr, int tc) {
    const int h = static_cast<int>(grid.size()), w = static_cast<int>(grid[0].size());
    struct Search {
        int mark;  // What this search writes in the cells that it has reached.
        std::vector<std::pair<int, int>> frontier;
    };
    Search growing{2, {{sr, sc}}}, other{3, {{tr, tc}}};
    grid[sr][sc] = growing.mark;
    grid[tr][tc] = other.mark;

    for (int steps = 1; !growing.frontier.empty(); ++steps) {
        for (const auto& [r, c] : std::exchange(growing.frontier, {})) {
            for (const auto& [nr, nc] : {std::pair{r + 1, c}, {r - 1, c}, {r, c + 1}, {r, c - 1}}) {
                if (nr < 0 || nr >= h || nc < 0 || nc >= w) continue;
                if (grid[nr][nc] == other.mark) return steps;
                if (grid[nr][nc] != 1) continue;
                grid[nr][nc] = growing.mark;
                growing.frontier.emplace_back(nr, nc);
            }
        }
        if (other.frontier.size() < growing.frontier.size()) std::swap(growing, other);
    }
    return -1;
}
