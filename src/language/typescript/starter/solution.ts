import { readFileSync } from "fs";

const [, ...a]: number[] = readFileSync(0, "utf8").trim().split(/\s+/).map(Number);

let best = a[0];
let endingHere = 0;
for (const value of a) {
  endingHere = Math.max(value, endingHere + value);
  best = Math.max(best, endingHere);
}
console.log(best);
