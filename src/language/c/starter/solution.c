#include <limits.h>
#include <stdio.h>

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    long long best = LLONG_MIN, ending_here = 0;
    for (int i = 0; i < n; i++) {
        long long value;
        if (scanf("%lld", &value) != 1) return 1;
        ending_here = ending_here > 0 ? ending_here + value : value;
        if (ending_here > best) best = ending_here;
    }
    printf("%lld\n", best);
}
