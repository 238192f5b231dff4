// A problem to replace with your own: print the largest sum of a non-empty run of neighbours.
// Each line describes a line of the input. Searches try whatever this allows.
n    : 1..1e5
a[n] : -1e9..1e9
