/**
 * LeetCode style. Fills each empty cell in turn from each cell that still has a stone to spare.
 * @param {number[][]} grid
 * @return {number}
 */
var minimumMoves = function (grid) {
  const stones = grid.flat();
  const row = (cell) => Math.floor(cell / 3);
  const fillFrom = (first) => {
    const empty = stones.indexOf(0, first);
    if (empty < 0) return 0;
    let best = Infinity;
    for (let source = 0; source < stones.length; source++) {
      if (stones[source] < 2) continue;
      const distance = Math.abs(row(source) - row(empty)) + Math.abs((source % 3) - (empty % 3));
      stones[source]--;
      best = Math.min(best, distance + fillFrom(empty + 1));
      stones[source]++;
    }
    return best;
  };
  return fillFrom(0);
};
