/* Every system call that the snapshot lane can answer as the kernel would. Any other ends it. */

static bool is_snapshot_lane(void) { return lane; }

/* A program that keeps reading its CPU clock before it looks at the input is timing its set-up, and
 * draws no seed. It leaves the usual server for one that lets this come before the snapshot. */
static bool is_timing_set_up(void) {
    if (!lane || watched_clocks != ALL_CLOCKS || lane->process.has_seen_input) return false;
    lane->process.early_clock_reads += lane->process.early_clock_reads < POLLING_READS;
    if (lane->expects_timed_set_up) return !lane->snapshot_taken;
    if (lane->process.early_clock_reads == POLLING_READS) end_run(WANTS_NEXT);
    return false;
}

/* A fresh process's CPU clock would not count the runs before this one, and would differ by up to
 * a millisecond from one start to the next. */
static bool read_cpu_clock(struct timespec *time) {
    if (!lane) return false;
    uint64_t nanos = lane->setup_nanos + now_nanos() - lane->run_started + (*luck >> 44);
    *time = (struct timespec){nanos / 1000000000, nanos % 1000000000};
    return true;
}

/* The program's own handlers never run here, so what one would do is unknown. */
static _Noreturn void end_by_signal(int signal) {
    end_run(lane->process.handled_signals >> signal & 1 ? UNSURE : status_of_signal(signal));
}

static long stat_path(long number, long folder, long path, long status, long flags) {
    struct file given = given_file(folder, (const char *)path);
    if (given.kind == INPUT) return stat_file(&given, (struct stat *)status);
    check_path(folder, (const char *)path);
    make_writable(status, sizeof(struct stat));
    return CALL(SYS_newfstatat, folder, path, status, number == SYS_lstat ? AT_SYMLINK_NOFOLLOW : flags);
}

static long answer_call(long number, long a, long b, long c, long d, long e, long f) {
    enum { UNAME_SIZE = 390, SYSINFO_SIZE = 112 };
    struct file *file = file_at(a);
    switch (number) {
    case SYS_exit:
    case SYS_exit_group: end_run(status_of_exit(a));

    case SYS_read: return read_file(file, (char *)b, c);
    case SYS_write: return write_file(file, (const char *)b, c);
    case SYS_writev: return write_pieces(file, (const struct iovec *)b, c);
    case SYS_lseek: return seek_file(file, b, c);
    case SYS_fstat: return stat_file(file, (struct stat *)b);
    case SYS_open: return open_file(AT_FDCWD, (const char *)a, b);
    case SYS_openat: return open_file(a, (const char *)b, c);
    case SYS_close: return close_file(file);
    case SYS_ioctl:
        if ((unsigned)b == FIOCLEX) return 0;
        if ((unsigned)b == FIONREAD || _IOC_TYPE(b) != 'T') end_run(UNSUPPORTED);
        return -ENOTTY;
    case SYS_fcntl:
        if (file->kind == CLOSED) return -EBADF;
        if (b != F_GETFD && b != F_SETFD && b != F_GETFL) end_run(UNSUPPORTED);
        return b == F_GETFL ? O_RDWR : 0;
    case SYS_poll: /* Rust asks whether the standard descriptors are open. */
        for (struct pollfd *polled = (struct pollfd *)a; b-- > 0; polled++) {
            if (polled->events || c != 0) end_run(UNSUPPORTED);
            polled->revents = 0;
        }
        return 0;
    case SYS_pread64:
    case SYS_getdents64:
        if (file->kind != REAL) end_run(UNSUPPORTED);
        make_writable(b, c);
        a = file->real;
        break;
    case SYS_newfstatat:
        if (!*(const char *)b && d & AT_EMPTY_PATH) return stat_file(file, (struct stat *)c);
        return stat_path(number, a, b, c, d);
    case SYS_stat:
    case SYS_lstat: return stat_path(number, AT_FDCWD, a, b, 0);
    case SYS_readlink:
    case SYS_access:
        if (given_file(AT_FDCWD, (const char *)a).kind == INPUT) return number == SYS_access ? 0 : -EINVAL;
        check_path(AT_FDCWD, (const char *)a);
        if (number == SYS_readlink) make_writable(b, c);
        break;
    case SYS_statx: return -ENOSYS; /* Callers fall back to the older calls. */

    case SYS_brk: return move_heap_end(a);
    case SYS_mmap: return map_file(a, b, c, d, file_at(e), f);
    case SYS_munmap: return unmap(a, b);
    case SYS_mremap: return remap(a, b, c, d);
    case SYS_mbind: return 0;
    case SYS_mprotect:
    case SYS_madvise:
        if (number == SYS_madvise && c == MADV_HUGEPAGE) return 0;
        if (lane->snapshot_taken && !own_mapping(a, b)) end_run(UNSUPPORTED);
        break;

    /* Any signal ends the run, so handlers and masks need no effect. */
    case SYS_rt_sigaction:
    case SYS_rt_sigprocmask:
        if (number == SYS_rt_sigaction && b && *(void **)b) lane->process.handled_signals |= 1ull << (a & 63);
        if (c) memset((void *)c, 0, number == SYS_rt_sigaction ? 32 : 8);
        return 0;
    case SYS_sigaltstack:
        if (b) *(stack_t *)b = (stack_t){.ss_flags = SS_DISABLE};
        return 0;
    case SYS_kill:
    case SYS_tkill:
    case SYS_tgkill:
        if ((number == SYS_tgkill ? c : b) == SIGABRT) end_by_signal(SIGABRT);
        end_run(UNSURE);
    case SYS_futex:
        if ((b & FUTEX_CMD_MASK) != FUTEX_WAKE) end_run(UNSUPPORTED);
        return 0;

    /* libc asks for the time in chance.h. These come from there, or from the program's own code. */
    case SYS_clock_gettime:
    case SYS_gettimeofday:
    case SYS_time:
        if (watched_clocks == ALL_CLOCKS && a != CLOCK_MONOTONIC) dissent_draw_luck();
        make_writable(number == SYS_clock_gettime ? b : a, number == SYS_time ? 8 : 16);
        break;
    case SYS_getrandom:
        /* This is the key by which malloc marks freed blocks. */
        if (b != 8 || c != GRND_NONBLOCK) dissent_draw_luck();
        make_writable(a, b);
        break;
    case SYS_getpid: return 2 + (dissent_draw_luck() >> 24 & 0xfffff);

    /* Questions, which change nothing. */
    case SYS_getcwd: make_writable(a, b); break;
    case SYS_sched_getaffinity: make_writable(c, b); break;
    case SYS_uname: make_writable(a, UNAME_SIZE); break;
    case SYS_sysinfo: make_writable(a, SYSINFO_SIZE); break;
    case SYS_prlimit64:
        if (c) end_run(UNSUPPORTED);
        make_writable(d, sizeof(struct rlimit));
        break;
    case SYS_gettid:
    case SYS_getuid:
    case SYS_geteuid:
    case SYS_getgid:
    case SYS_getegid:
    case SYS_sched_yield: break;

    default: end_run(UNSUPPORTED);
    }
    return dissent_call(number, a, b, c, d, e, f);
}
