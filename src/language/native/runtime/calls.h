/* Every system call that the snapshot lane can answer as the kernel would. Any other ends it. */

static long read_clock(int clock, struct timespec *time) {
    /* A fresh process's CPU clock would not count the runs before this one. */
    uint64_t nanos = lane->setup_nanos + now_nanos() - lane->run_started;
    *time = (struct timespec){nanos / 1000000000, nanos % 1000000000};
    bool counts_cpu = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    return counts_cpu ? 0 : CALL(SYS_clock_gettime, clock, time);
}

static long answer_call(long number, long a, long b, long c, long d, long e, long f) {
    enum { UNAME_SIZE = 390, SYSINFO_SIZE = 112 };
    struct file *file = file_at(a);
    switch (number) {
    case SYS_exit:
    case SYS_exit_group: end_run((a & 0xff) == 0 ? CLEAN : DOUBT);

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
        check_path(a, (const char *)b);
        make_writable(c, sizeof(struct stat));
        break;
    case SYS_stat:
    case SYS_lstat:
    case SYS_readlink:
    case SYS_access:
        check_path(AT_FDCWD, (const char *)a);
        if (number != SYS_access) make_writable(b, number == SYS_readlink ? (size_t)c : sizeof(struct stat));
        break;
    case SYS_statx: return -ENOSYS; /* Callers fall back to the older calls. */

    case SYS_brk: return move_heap_end(a);
    case SYS_mmap: return map_file(a, b, c, d, file_at(e), f);
    case SYS_munmap: return unmap(a, b);
    case SYS_mremap: return remap(a, b, c, d);
    case SYS_mprotect:
    case SYS_madvise:
        if (lane->snapshot_taken && !own_mapping(a, b)) end_run(UNSUPPORTED);
        break;

    /* Any signal ends the run in doubt, so handlers and masks need no effect. */
    case SYS_rt_sigaction:
    case SYS_rt_sigprocmask:
        if (c) memset((void *)c, 0, number == SYS_rt_sigaction ? 32 : 8);
        return 0;
    case SYS_sigaltstack:
        if (b) *(stack_t *)b = (stack_t){.ss_flags = SS_DISABLE};
        return 0;
    case SYS_kill:
    case SYS_tkill:
    case SYS_tgkill: end_run(DOUBT);
    case SYS_futex:
        if ((b & FUTEX_CMD_MASK) != FUTEX_WAKE) end_run(UNSUPPORTED);
        return 0;

    /* Questions, which change nothing. */
    case SYS_clock_gettime:
        if ((int)a != CLOCK_MONOTONIC) return read_clock(a, (struct timespec *)b);
        make_writable(b, sizeof(struct timespec));
        break;
    case SYS_gettimeofday: make_writable(a, sizeof(struct timeval)); break;
    case SYS_time: make_writable(a, sizeof(time_t)); break;
    case SYS_getrandom:
    case SYS_getcwd: make_writable(a, b); break;
    case SYS_sched_getaffinity: make_writable(c, b); break;
    case SYS_uname: make_writable(a, UNAME_SIZE); break;
    case SYS_sysinfo: make_writable(a, SYSINFO_SIZE); break;
    case SYS_prlimit64:
        if (c) end_run(UNSUPPORTED);
        make_writable(d, sizeof(struct rlimit));
        break;
    case SYS_getpid:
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
