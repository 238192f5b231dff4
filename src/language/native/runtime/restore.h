/* Putting one page back. A run changes a few bytes of each page that it touches, and most of the
 * rest is zero. Reading a page costs less than writing it, and its zeros need no copy to be read. */

#include <cpuid.h>

enum { BLOCK = 256, BLOCKS = PAGE / BLOCK };
typedef long long chunk __attribute__((vector_size(32), may_alias));

static bool has_avx(void) {
    enum { SAVES_AVX_REGISTERS = 6 };
    unsigned a, b, features, d;
    __cpuid(1, a, b, features, d);
    if (!(features & bit_AVX) || !(features & bit_OSXSAVE)) return false;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & SAVES_AVX_REGISTERS) == SAVES_AVX_REGISTERS;
}

/* A bit for each block of `page` that is not all zeros. */
static uint16_t used_blocks(const char *page) {
    uint16_t used = 0;
    for (size_t at = 0; at < PAGE / sizeof(long long); at++) {
        used |= (((const long long *)page)[at] != 0) << at * sizeof(long long) / BLOCK;
    }
    return used;
}

#define EACH_CHUNK(STEP) STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7)

__attribute__((target("avx"))) static void restore_changes(char *page, const char *saved, unsigned used) {
    for (int block = 0; block < BLOCKS; block++) {
        chunk *now = (chunk *)(page + block * BLOCK), changes = {0};
        const chunk *was = (const chunk *)(saved + block * BLOCK);
        if (used >> block & 1) {
#define ADD_DIFFERENCE(i) changes |= now[i] ^ was[i];
            EACH_CHUNK(ADD_DIFFERENCE)
        } else {
#define ADD_BITS(i) changes |= now[i];
            EACH_CHUNK(ADD_BITS)
        }
        if (__builtin_ia32_ptestz256(changes, changes)) continue;
#define PUT_BACK(i) now[i] = was[i];
        EACH_CHUNK(PUT_BACK)
    }
}
