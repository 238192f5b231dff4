"""Tries every run: slow, but plainly right."""

n = int(input())
a = [int(word) for word in input().split()]
print(max(sum(a[i : j + 1]) for i in range(n) for j in range(i, n)))
