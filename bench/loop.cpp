// The loop that one would write to call the function on every 4x5 grid, on two cores.
#include <cstdio>
#include <future>

#include "topcoder.cpp"

static long half(int first) {
    long total = 0;
    std::vector<std::string> rows(4, ".....");
    for (int grid = first; grid < 1 << 20; grid += 2) {
        for (int cell = 0; cell < 20; cell++) rows[cell / 5][cell % 5] = ".#"[grid >> cell & 1];
        total += MovingCandies().minMoved(rows);
    }
    return total;
}

int main() {
    auto other = std::async(std::launch::async, half, 1);
    const long own = half(0);
    std::printf("%ld\n", own + other.get());
}
