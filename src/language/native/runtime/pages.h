/* Putting memory back. At the snapshot every writable page is made read-only; the first write to
 * one saves it. So a restore costs what runs touch, however large the program's arrays are. */

static bool holds(struct span span, uintptr_t address) {
    return span.start <= address && address < span.end;
}

static void protect(struct span span, int protection) {
    if (CALL(SYS_mprotect, span.start, span.end - span.start, protection)) give_up();
}

static uintptr_t parse_hex(const char **text) {
    uintptr_t value = 0;
    for (char digit; (digit = *(*text)++) >= '0';) {
        value = value * 16 + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return value;
}

static void list_writable_regions(void) {
    long fd = CALL(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY), count;
    size_t length = 0;
    while ((count = CALL(SYS_read, fd, lane->maps_text + length, sizeof lane->maps_text - length)) > 0) {
        length += count;
    }
    CALL(SYS_close, fd);
    if (count < 0 || length == sizeof lane->maps_text) give_up();
    lane->region_count = 0;
    for (const char *text = lane->maps_text; text < lane->maps_text + length;) {
        struct span span;
        span.start = parse_hex(&text);
        span.end = parse_hex(&text);
        if (holds(span, (uintptr_t)lane)) {
            if (span.end - span.start != page_ceiling(sizeof *lane)) give_up();
        } else if (text[1] == 'w') {
            if (text[3] != 'p' || lane->region_count == MAX_REGIONS) give_up();
            int protection = PROT_READ | (text[2] == 'x' ? PROT_EXEC : 0);
            lane->regions[lane->region_count++] = (struct region){span, protection};
        }
        while (*text++ != '\n') continue;
    }
}

/* The kernel would grow both on demand, behind the tracker's back. */
static void reserve_heap_and_stack(void) {
    uintptr_t heap_end = CALL(SYS_brk, 0);
    lane->process.heap_end = lane->process.heap_highest = heap_end;
    lane->heap = (struct span){heap_end, CALL(SYS_brk, page_ceiling(heap_end) + HEAP_RESERVE)};

    extern void *__libc_stack_end;
    struct rlimit limit;
    if (CALL(SYS_prlimit64, 0, RLIMIT_STACK, NULL, &limit) || limit.rlim_cur == RLIM_INFINITY) give_up();
    list_writable_regions();
    for (size_t i = 0; i < lane->region_count; i++) {
        struct span stack = lane->regions[i].span;
        if (!holds(stack, (uintptr_t)__libc_stack_end)) continue;
        uintptr_t lowest = page_ceiling(stack.end - limit.rlim_cur);
        long mapped = CALL(SYS_mmap, lowest, stack.start - lowest, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1);
        if ((uintptr_t)mapped != lowest) give_up();
    }
}

static void protect_regions(void) {
    for (size_t i = 0; i < lane->region_count; i++) {
        protect(lane->regions[i].span, lane->regions[i].protection);
    }
    /* A read past the end of the heap must crash, as it would in a fresh process. */
    protect(lane->unused_heap, PROT_NONE);
    lane->dirty_count = 0;
}

static void protect_pages(void) {
    /* The kernel writes to a thread's restartable-sequence area, and kills it if it cannot. */
    extern const ptrdiff_t __rseq_offset __attribute__((weak));
    enum { RSEQ_CALL = 334, RSEQ_SIZE = 32, RSEQ_UNREGISTER = 1, RSEQ_SIGNATURE = 0x53053053 };
    if (&__rseq_offset) {
        char *thread;
        __asm__("mov %%fs:0, %0" : "=r"(thread));
        CALL(RSEQ_CALL, thread + __rseq_offset, RSEQ_SIZE, RSEQ_UNREGISTER, RSEQ_SIGNATURE);
    }
    lane->unused_heap = (struct span){page_ceiling(lane->process.heap_end), page_ceiling(lane->heap.end)};
    list_writable_regions();
    protect_regions();
}

static const struct region *region_of(uintptr_t address) {
    for (size_t i = 0; i < lane->region_count; i++) {
        if (holds(lane->regions[i].span, address)) return &lane->regions[i];
    }
    return NULL;
}

/* Handles a fault at `address`. False if the program would have crashed there by itself. */
static bool track_page(uintptr_t address) {
    const struct region *region = lane->snapshot_taken ? region_of(address) : NULL;
    char *page = (char *)page_floor(address);
    if (!region) return false;
    if (holds(lane->unused_heap, address) && (uintptr_t)page >= lane->process.heap_end) return false;
    /* The same fault twice running is not a write: it is a jump into data. */
    if (lane->dirty_count > 0 && lane->dirty[lane->dirty_count - 1] == page) return false;
    /* It has changed more than is worth putting back. */
    if (lane->dirty_count == MAX_DIRTY_PAGES) end_run(UNSURE);
    if (CALL(SYS_mprotect, page, PAGE, region->protection | PROT_WRITE)) end_run(UNSURE);
    memcpy(lane->saved_pages[lane->dirty_count], page, PAGE);
    lane->used_blocks[lane->dirty_count] = used_blocks(page);
    lane->dirty[lane->dirty_count++] = page;
    return true;
}

static void restore_pages(uint64_t runs) {
    for (size_t turn = 0; turn < lane->dirty_count; turn++) {
        /* The pages overflow the cache, which still has those that the last restore ended with. */
        size_t i = runs % 2 ? turn : lane->dirty_count - 1 - turn;
        if (lane->has_avx) {
            restore_changes(lane->dirty[i], lane->saved_pages[i], lane->used_blocks[i]);
        } else {
            memcpy(lane->dirty[i], lane->saved_pages[i], PAGE);
        }
    }
    while (lane->mapping_count > 0) {
        struct span span = lane->mappings[--lane->mapping_count];
        CALL(SYS_munmap, span.start, span.end - span.start);
    }
    /* Pages stay on the list, as a fault costs fifty copies; but one greedy run must not slow
     * all later ones. */
    enum { FEW_PAGES = 32, RUNS_PER_LIST = 2048 };
    bool stale = lane->dirty_count > FEW_PAGES && runs % RUNS_PER_LIST == 0;
    if (stale || lane->dirty_count == MAX_DIRTY_PAGES) protect_regions();
}

/* The kernel fails a call on a read-only page where the program would only fault. */
static void make_writable(long address, size_t length) {
    for (uintptr_t at = address; address && at < address + length; at = page_floor(at) + PAGE) {
        *(volatile char *)at = *(volatile char *)at;
    }
}

static long move_heap_end(uintptr_t wanted) {
    struct process *process = &lane->process;
    if (wanted < lane->heap.start || wanted > lane->heap.end) return process->heap_end;
    uintptr_t fresh = page_ceiling(process->heap_end);
    uintptr_t used = page_ceiling(wanted < process->heap_highest ? wanted : process->heap_highest);
    process->heap_end = wanted;
    /* Pages that were given back come zeroed again, and calloc counts on it. */
    if (fresh < used) memset((void *)fresh, 0, used - fresh);
    if (wanted > process->heap_highest) process->heap_highest = wanted;
    return wanted;
}

static struct span *own_mapping(uintptr_t start, size_t length) {
    for (size_t i = lane->mapping_count; i-- > 0;) {
        struct span *span = &lane->mappings[i];
        if (span->start <= start && start + length <= span->end) return span;
    }
    return NULL;
}

/* Notes a mapping that the restore has to remove. */
static long note_mapping(long address, size_t length) {
    if (lane->snapshot_taken && !failed(address)) {
        if (lane->mapping_count == MAX_MAPPINGS) give_up();
        lane->mappings[lane->mapping_count++] = (struct span){address, page_ceiling(address + length)};
    }
    return address;
}

static long unmap(uintptr_t start, size_t length) {
    struct span *span = own_mapping(start, length);
    /* Memory from before the snapshot is needed again by the next run. */
    if (lane->snapshot_taken && !span) return 0;
    if (span && span->start == start && span->end == page_ceiling(start + length)) {
        *span = lane->mappings[--lane->mapping_count];
    }
    return CALL(SYS_munmap, start, length);
}

static long remap(uintptr_t start, size_t length, size_t wanted, int flags) {
    struct span *span = own_mapping(start, length);
    if (flags & ~MREMAP_MAYMOVE) end_run(UNSUPPORTED);
    if (lane->snapshot_taken && !span) return -ENOMEM; /* realloc then copies */
    if (span && span->end - span->start != page_ceiling(length)) end_run(UNSUPPORTED);
    long moved = CALL(SYS_mremap, start, length, wanted, flags);
    if (span && !failed(moved)) *span = (struct span){moved, page_ceiling(moved + wanted)};
    return moved;
}
