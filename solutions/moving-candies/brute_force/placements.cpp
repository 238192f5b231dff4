// Straight from the definition: tries every placement of the candies that covers both corners.
// A set of cells is a bit mask, in row order.
#include <bit>
#include <iostream>

using Cells = unsigned long long;

// The next larger mask with as many bits set (Gosper's hack).
static Cells next_placement(Cells cells) {
    const Cells carried = cells + (cells & -cells);
    return carried | (carried ^ cells) >> (std::countr_zero(cells) + 2);
}

int main() {
    int h, w;
    std::cin >> h >> w;
    Cells original = 0, left_edge = 0;
    for (int i = 0; i < h * w; ++i) {
        char cell;
        std::cin >> cell;
        original |= Cells{cell == '#'} << i;
        left_edge |= Cells{i % w == 0} << i;
    }
    const Cells start = 1, goal = Cells{1} << (h * w - 1);

    const auto joins_corners = [&](Cells placed) {
        Cells reached = start;
        for (Cells before = 0; reached != before;) {
            before = reached;
            const Cells sideways = (reached << 1 & ~left_edge) | (reached & ~left_edge) >> 1;
            reached |= (sideways | reached << w | reached >> w) & placed;
        }
        return (reached & goal) != 0;
    };

    int best = -1;
    // The corners do not touch, so some candy must lie between them.
    if (const int between = std::popcount(original) - 2; between > 0) {
        for (Cells rest = (Cells{1} << between) - 1; rest << 1 < goal; rest = next_placement(rest)) {
            const Cells placed = start | rest << 1 | goal;
            const int moves = std::popcount(placed & ~original);
            if ((best < 0 || moves < best) && joins_corners(placed)) best = moves;
        }
    }
    std::cout << best << '\n';
}
