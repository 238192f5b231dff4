/* Everything that the snapshot lane keeps. It lives in a mapping of its own, which is never
 * restored. */

enum {
    STACK_SIZE = 128 << 10,
    REPLY_BUFFER = 32 << 10,
    HEAP_RESERVE = 256 << 20,
    TOOL_ARENA = 16 << 20,
    MAX_DIRTY_PAGES = (32 << 20) / PAGE,
    MAX_REGIONS = 1024,
    MAX_MAPPINGS = 256,
    MAX_FILES = 8,
    POLLING_READS = 1000,
};

struct span {
    uintptr_t start, end;
};

struct region {
    struct span span;
    int protection;
};

enum { CLOSED, INPUT, OUTPUT, DISCARDED, REAL };

struct file {
    uint16_t kind;
    uint16_t source; /* INPUT: its place in the call's contents */
    union {
        uint32_t offset; /* INPUT */
        int real;        /* REAL: a file that is open for reading only */
    };
};

/* What the kernel would keep for the program. Each run starts from a copy. */
struct process {
    struct file files[MAX_FILES];
    uintptr_t heap_end, heap_highest, arena_used;
    uint64_t luck, handled_signals;
    uint32_t printed, early_clock_reads;
    bool has_opened_real_file, has_seen_input;
};

static struct {
    char saved_pages[MAX_DIRTY_PAGES][PAGE];
    char signal_stack[STACK_SIZE], server_stack[STACK_SIZE], saved_frames[STACK_SIZE];
    char batch[MAX_REQUEST], replies[REPLY_BUFFER + MAX_OUTPUT + PAGE], early_output[MAX_OUTPUT];
    char maps_text[1 << 20];

    struct process process;
    bool snapshot_taken, has_avx, expects_timed_set_up;
    uint32_t status;
    void *server_stack_pointer, *program_stack_pointer;
    uint64_t setup_nanos, run_started;
    char *output;
    struct call call;

    struct span heap;        /* what `brk` can hand out */
    struct span unused_heap; /* the part of it that was not handed out at the snapshot */
    uintptr_t arena;         /* for a tool's large blocks, or zero */
    size_t region_count, dirty_count, mapping_count;
    char *dirty[MAX_DIRTY_PAGES];
    uint16_t used_blocks[MAX_DIRTY_PAGES];
    struct span mappings[MAX_MAPPINGS]; /* made by the current run */
    struct region regions[MAX_REGIONS]; /* writable at the snapshot */
} *lane;

static _Noreturn void end_run(uint32_t status);
