"""Dijkstra over (cell, path length), where each empty cell on the path costs one move."""

import heapq
import sys


def fewest_moves(rows: list[str]) -> int:
    h, w = len(rows), len(rows[0])
    candies = sum(row.count("#") for row in rows)
    # Paths leave the heap cheapest first, so a later one is of use only if it is shorter.
    shortest = [[candies + 1] * w for _ in rows]
    heap = [(int(rows[0][0] == "."), 1, 0, 0)]
    while heap:
        moves, length, r, c = heapq.heappop(heap)
        if length >= shortest[r][c]:
            continue
        if (r, c) == (h - 1, w - 1):
            return moves
        shortest[r][c] = length
        for nr, nc in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if 0 <= nr < h and 0 <= nc < w and length + 1 < shortest[nr][nc]:
                heapq.heappush(heap, (moves + (rows[nr][nc] == "."), length + 1, nr, nc))
    return -1


print(fewest_moves(sys.stdin.read().split()[2:]))
