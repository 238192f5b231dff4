"""Pramp style. Breadth-first search, one layer of cells at a time."""


def shortest_cell_path(grid: list[list[int]], sr: int, sc: int, tr: int, tc: int) -> int:
    unseen = {(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell == 1}
    layer = {(sr, sc)}
    steps = 0
    while layer and (tr, tc) not in layer:
        unseen -= layer
        layer = unseen & {
            side for r, c in layer for side in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1))
        }
        steps += 1
    return steps if layer else -1
