package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n int
	fmt.Fscan(in, &n)
	best, endingHere := math.MinInt, 0
	for i := 0; i < n; i++ {
		var value int
		fmt.Fscan(in, &value)
		if endingHere < 0 {
			endingHere = 0
		}
		if endingHere += value; endingHere > best {
			best = endingHere
		}
	}
	fmt.Println(best)
}
