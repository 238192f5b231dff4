/* Each run has its own clock and random bytes. The first use of either counts as a look at the
 * input, so that no seed is drawn before the snapshot and then shared by all runs. */

/* An interpreter reads some clocks for itself; lane_chance.py tells when the program does. */
enum watched_clocks { NO_CLOCKS, ALL_BUT_MONOTONIC, ALL_CLOCKS };

static enum watched_clocks watched_clocks;
/* Random bits of the current run, which the server can see. Zero until the run uses chance. */
static uint64_t *luck;

static void need_input(void);

EXPORTED uint64_t dissent_draw_luck(void) {
    need_input();
    while (!*luck) {
        if (failed(CALL(SYS_getrandom, luck, sizeof *luck, 0))) give_up();
    }
    return *luck;
}

static uint32_t run_flags(void) { return tool.flag | (*luck ? USED_CHANCE : 0); }

#ifdef HAS_SNAPSHOTS
#include "patch.h"

extern char libc_getrandom[] __asm__("getrandom") __attribute__((weak));

static int (*kernel_clock)(clockid_t, struct timespec *);
static bool read_cpu_clock(struct timespec *time);
static bool is_snapshot_lane(void);
static bool is_timing_set_up(void);

/* A fast lane makes thousands of runs within a second, and `time(0)` must seed each anew. So each
 * run lies up to 194 days in the past. A monotonic clock can move only where nothing waits on it. */
static int read_clock(clockid_t clock, struct timespec *time) {
    bool is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
    bool counts_cpu = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    bool is_watched = watched_clocks >= (is_calendar || counts_cpu ? ALL_BUT_MONOTONIC : ALL_CLOCKS);
    if (counts_cpu && is_timing_set_up()) return CALL(SYS_clock_gettime, clock, time);
    if (is_watched) dissent_draw_luck();
    if (counts_cpu && read_cpu_clock(time)) return 0;
    struct timespec now;
    int error = kernel_clock(clock, &now);
    if (error) return error;
    time_t shift = *luck & 0xffffff;
    now.tv_sec += is_calendar ? -shift : is_watched && is_snapshot_lane() ? shift : 0;
    *time = now;
    return 0;
}

static time_t read_seconds(time_t *seconds) {
    struct timespec now = {0, 0};
    read_clock(CLOCK_REALTIME, &now);
    if (seconds) *seconds = now.tv_sec;
    return now.tv_sec;
}

static int read_time_of_day(struct timeval *time, int *zone) {
    struct timespec now = {0, 0};
    read_clock(CLOCK_REALTIME, &now);
    if (time) *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    if (zone) zone[0] = zone[1] = 0;
    return 0;
}

/* The fork lane does not see system calls; the snapshot lane puts its own shortcut over this. */
static long draw_bytes(void *bytes, size_t length, unsigned flags) {
    dissent_draw_luck();
    return as_libc_result(CALL(SYS_getrandom, bytes, length, flags));
}

/* std::random_device would ask the processor, unseen. */
static unsigned draw_from_device(void) {
    unsigned bits = 0;
    draw_bytes(&bits, sizeof bits, 0);
    return bits;
}

static int call_for_clock(clockid_t clock, struct timespec *time) {
    return CALL(SYS_clock_gettime, clock, time);
}

static void watch_chance(enum watched_clocks watched) {
    extern char device_value[] __asm__("_ZNSt13random_device9_M_getvalEv") __attribute__((weak));
    watched_clocks = watched;
    struct replacement clocks[] = {
        {vdso_function("__vdso_clock_gettime"), (uintptr_t)read_clock},
        {vdso_function("__vdso_time"), (uintptr_t)read_seconds},
        {vdso_function("__vdso_gettimeofday"), (uintptr_t)read_time_of_day},
        {0, 0},
    };
    replace_pointers(clocks);
    kernel_clock = clocks[0].old ? (int (*)(clockid_t, struct timespec *))clocks[0].old : call_for_clock;
    redirect(libc_getrandom, (uintptr_t)draw_bytes);
    redirect(device_value, (uintptr_t)draw_from_device);
}
#else
static void watch_chance(enum watched_clocks watched) { watched_clocks = watched; }
#endif
