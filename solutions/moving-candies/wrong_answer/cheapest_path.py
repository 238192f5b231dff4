"""Wrong: it takes the cheapest path, but checks only that there are candies for a shortest one."""

import heapq


class MovingCandies:
    def minMoved(self, t: tuple[str, ...]) -> int:
        h, w = len(t), len(t[0])
        if sum(row.count("#") for row in t) < h + w - 1:
            return -1
        seen = {(0, 0)}
        heap = [(int(t[0][0] == "."), 0, 0)]
        while True:
            moves, r, c = heapq.heappop(heap)
            if (r, c) == (h - 1, w - 1):
                return moves
            for nr, nc in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
                if 0 <= nr < h and 0 <= nc < w and (nr, nc) not in seen:
                    seen.add((nr, nc))
                    heapq.heappush(heap, (moves + (t[nr][nc] == "."), nr, nc))
