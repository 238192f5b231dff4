// Tries every run: slow, but plainly right.
import { readFileSync } from "fs";

const [n, ...a]: number[] = readFileSync(0, "utf8").trim().split(/\s+/).map(Number);

let best = a[0];
for (let first = 0; first < n; first++) {
  for (let end = first + 1; end <= n; end++) {
    best = Math.max(best, a.slice(first, end).reduce((sum, value) => sum + value));
  }
}
console.log(best);
