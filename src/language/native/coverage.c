/* The hooks that -fsanitize-coverage=trace-pc,trace-cmp calls. They count edges and keep the
 * operands of comparisons, and print them as a trace when the program ends or has done the work
 * that DISSENT_WORK allows. src/search/feedback/trace.rs describes a trace.
 *
 * A program may define `write` or `getenv` as its own, so this names only `syscall` and reserved
 * symbols. The tables are small, as a lane puts them back after each run. */
#define _GNU_SOURCE
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EDGE_BITS = 12, SITE_BITS = 11, MAX_COMPARISONS = 512 };
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

struct header {
    char mark[16];
    uint64_t work;
    uint32_t is_cut, edge_count, comparison_count, unused;
};

struct edge {
    uint32_t id, count;
};

struct comparison {
    uint32_t site, orders;
    int64_t nearest[2], last[2];
};

static uint32_t edge_counts[1 << EDGE_BITS], previous_block;
/* For each site, one more than its place in `comparisons`. */
static uint16_t places[1 << SITE_BITS];
static struct comparison comparisons[MAX_COMPARISONS];
static uint32_t comparison_count;
static uint64_t work, allowed_work = UINT64_MAX;

static void print(const void *bytes, uint64_t length) {
    for (const char *next = bytes; length > 0;) {
        long count = syscall(SYS_write, STDOUT_FILENO, next, length);
        if (count <= 0) return;
        next += count;
        length -= count;
    }
}

__attribute__((destructor)) static void print_trace(void) {
    static struct {
        struct header header;
        struct edge edges[1 << EDGE_BITS];
    } out;
    uint32_t count = 0;
    for (uint32_t id = 0; id < 1 << EDGE_BITS; id++) {
        if (edge_counts[id]) out.edges[count++] = (struct edge){id, edge_counts[id]};
    }
    out.header = (struct header){"\036dissent-trace:", work, work >= allowed_work, count,
                                 comparison_count, 0};
    print(&out, sizeof out.header + count * sizeof *out.edges);
    print(comparisons, comparison_count * sizeof *comparisons);
}

__attribute__((constructor(102))) static void read_allowed_work(void) {
    static const char key[] = "DISSENT_WORK=";
    extern char **environ;
    for (char **entry = environ; entry && *entry; entry++) {
        unsigned same = 0;
        while (key[same] && (*entry)[same] == key[same]) same++;
        if (key[same]) continue;
        allowed_work = 0;
        for (const char *digit = *entry + same; *digit; digit++) {
            allowed_work = allowed_work * 10 + (*digit - '0');
        }
    }
}

/* The same for a place in the code wherever the program is loaded. */
static inline uint32_t id_of(const void *place, unsigned bits) {
    return (uint32_t)((uintptr_t)place - (uintptr_t)print_trace) * 0x9e3779b1u >> (32 - bits);
}

void __sanitizer_cov_trace_pc(void) {
    uint32_t block = id_of(__builtin_return_address(0), EDGE_BITS);
    edge_counts[block ^ previous_block]++;
    previous_block = block >> 1;
    if (++work == allowed_work) {
        print_trace();
        _exit(0);
    }
}

static inline uint64_t distance(int64_t a, int64_t b) {
    return a < b ? (uint64_t)b - a : (uint64_t)a - b;
}

static inline void note(const void *place, int64_t a, int64_t b) {
    uint32_t site = id_of(place, SITE_BITS);
    if (!places[site]) {
        if (comparison_count >= MAX_COMPARISONS) return;
        comparisons[comparison_count] = (struct comparison){site, 0, {a, b}, {a, b}};
        places[site] = ++comparison_count;
    }
    struct comparison *seen = &comparisons[places[site] - 1];
    seen->orders |= a < b ? LESS : a == b ? EQUAL : GREATER;
    /* A distance of 0 wraps round, so that any unequal pair is nearer than an equal one. */
    if (distance(a, b) - 1 < distance(seen->nearest[0], seen->nearest[1]) - 1) {
        seen->nearest[0] = a;
        seen->nearest[1] = b;
    }
    seen->last[0] = a;
    seen->last[1] = b;
}

#define HOOK(name, type) \
    void __sanitizer_cov_trace_##name(type a, type b) { note(__builtin_return_address(0), a, b); }
HOOK(cmp1, int8_t) HOOK(const_cmp1, int8_t)
HOOK(cmp2, int16_t) HOOK(const_cmp2, int16_t)
HOOK(cmp4, int32_t) HOOK(const_cmp4, int32_t)
HOOK(cmp8, int64_t) HOOK(const_cmp8, int64_t)

static int64_t whole_part(double value) { return value > -9e18 && value < 9e18 ? value : 0; }

#define REAL_HOOK(name, type) \
    void __sanitizer_cov_trace_##name(type a, type b) { \
        note(__builtin_return_address(0), whole_part(a), whole_part(b)); \
    }
REAL_HOOK(cmpf, float) REAL_HOOK(cmpd, double)

/* `cases` holds their number, their width and their values. */
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases) {
    const char *place = __builtin_return_address(0);
    for (uint64_t i = 0; i < cases[0] && i < 16; i++) note(place + i, value, cases[2 + i]);
}

void __sanitizer_cov_trace_pc_indir(const void *callee) { (void)callee; }
