// Spread stones
grid[3][3] : 0..9 sum 9
call minimumMoves(grid) -> int
