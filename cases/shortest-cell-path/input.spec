// Shortest cell path
h w         : 1..50
grid[h][w]  : 0..1
sr sc tr tc : 0..<h, 0..<w, 0..<h, 0..<w
where grid[sr][sc] == 1 and grid[tr][tc] == 1 and (sr, sc) != (tr, tc)
call shortestCellPath(grid, sr, sc, tr, tc) -> int
