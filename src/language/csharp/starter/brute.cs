// Tries every run: slow, but plainly right.
using System;
using System.Linq;

int n = int.Parse(Console.ReadLine());
long[] a = Console.ReadLine().Trim().Split().Select(long.Parse).ToArray();

long best = a[0];
for (int first = 0; first < n; first++)
{
    for (int end = first + 1; end <= n; end++)
    {
        best = Math.Max(best, a[first..end].Sum());
    }
}
Console.WriteLine(best);
