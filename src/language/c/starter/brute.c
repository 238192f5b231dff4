// Tries every run: slow, but plainly right.
#include <stdio.h>

int main(void) {
    int n;
    if (scanf("%d", &n) != 1 || n < 1) return 1;
    long long a[n];
    for (int i = 0; i < n; i++)
        if (scanf("%lld", &a[i]) != 1) return 1;

    long long best = a[0];
    for (int first = 0; first < n; first++) {
        long long sum = 0;
        for (int last = first; last < n; last++) {
            sum += a[last];
            if (sum > best) best = sum;
        }
    }
    printf("%lld\n", best);
}
