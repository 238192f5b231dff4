// Interview style. Breadth-first search that writes each cell's distance into a table.
function shortestCellPath(grid, sr, sc, tr, tc) {
  const distance = grid.map((row) => row.map(() => -1));
  const queue = [[sr, sc]];
  distance[sr][sc] = 0;
  for (const [r, c] of queue) {
    for (const [nr, nc] of [[r + 1, c], [r - 1, c], [r, c + 1], [r, c - 1]]) {
      if (grid[nr]?.[nc] === 1 && distance[nr][nc] < 0) {
        distance[nr][nc] = distance[r][c] + 1;
        queue.push([nr, nc]);
      }
    }
  }
  return distance[tr][tc];
}
