"""LeetCode style. Fills the empty cells in turn, keeping the cheapest way to each set of spares."""


class Solution:
    def minimumMoves(self, grid: list[list[int]]) -> int:
        cells = [(r, c) for r in range(3) for c in range(3)]
        spares = tuple((r, c) for r, c in cells for _ in range(grid[r][c] - 1))
        cheapest = {spares: 0}
        for r, c in cells:
            if grid[r][c] > 0:
                continue
            filled: dict[tuple[tuple[int, int], ...], int] = {}
            for left, moves in cheapest.items():
                for i, (from_r, from_c) in enumerate(left):
                    rest = left[:i] + left[i + 1 :]
                    total = moves + abs(from_r - r) + abs(from_c - c)
                    filled[rest] = min(total, filled.get(rest, total))
            cheapest = filled
        return cheapest[()]
