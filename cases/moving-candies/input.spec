// Moving candies
h w     : 2..20
t[h][w] : [.#]
call MovingCandies.minMoved(t) -> int
