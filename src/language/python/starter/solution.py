def main() -> None:
    input()
    a = [int(word) for word in input().split()]

    best, ending_here = a[0], 0
    for value in a:
        ending_here = max(value, ending_here + value)
        best = max(best, ending_here)
    print(best)


main()
