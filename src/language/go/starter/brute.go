// Tries every run: slow, but plainly right.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n int
	fmt.Fscan(in, &n)
	a := make([]int, n)
	for i := range a {
		fmt.Fscan(in, &a[i])
	}

	best := a[0]
	for first := range a {
		sum := 0
		for _, value := range a[first:] {
			if sum += value; sum > best {
				best = sum
			}
		}
	}
	fmt.Println(best)
}
