/* Sums all numbers after the first, as cheaply as it can, so that the harness is what is measured. */
#include <stdio.h>

int main(void) {
    long long total = 0, value = 0;
    int c;
    while ((c = getchar_unlocked()) != EOF && c != '\n') continue;
    while ((c = getchar_unlocked()) != EOF) {
        if (c >= '0') {
            value = value * 10 + c - '0';
        } else {
            total += value;
            value = 0;
        }
    }
    printf("%lld\n", total + value);
    return 0;
}
