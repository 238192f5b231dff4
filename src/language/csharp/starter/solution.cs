using System;
using System.Linq;

Console.ReadLine();
long[] a = Console.ReadLine().Trim().Split().Select(long.Parse).ToArray();

long best = a[0], endingHere = 0;
foreach (long value in a)
{
    endingHere = Math.Max(value, endingHere + value);
    best = Math.Max(best, endingHere);
}
Console.WriteLine(best);
