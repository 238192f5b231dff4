// Dynamic programming over (cell, path length). A path cannot be longer than the number of
// candies, and it costs one move for each empty cell on it.
"use strict";

function fewestMoves(rows) {
  const cost = rows.map((row) => Array.from(row, (cell) => Number(cell === ".")));
  const candies = cost.flat().filter((moves) => moves === 0).length;

  let best = cost.map((row) => row.map(() => Infinity));
  best[0][0] = cost[0][0];
  const at = (r, c) => best[r]?.[c] ?? Infinity;
  const extended = (r, c) =>
    cost[r][c] + Math.min(at(r - 1, c), at(r + 1, c), at(r, c - 1), at(r, c + 1));
  for (let length = 2; length <= candies; length++) {
    best = best.map((row, r) => row.map((moves, c) => Math.min(moves, extended(r, c))));
  }
  const moves = best.at(-1).at(-1);
  return moves < Infinity ? moves : -1;
}

const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
console.log(fewestMoves(words.slice(2)));
