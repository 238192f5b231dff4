/* The fork lane: each input gets a forked copy of the process, which makes real system calls on
 * real files. Descriptors 0 and 1 are files in memory, refilled and emptied between inputs. */

#ifdef __GLIBC__
extern pid_t __fork(void);
#else
#define __fork fork
#endif

/* A file or a process that one run leaves would be there for the next to find. */
static bool left_something(void) {
    if (CALL(SYS_wait4, -1, NULL, WNOHANG, NULL) != -ECHILD) return true;
    enum { DOT_ENTRIES_SIZE = 48 };
    char entries[512];
    long folder = CALL(SYS_openat, AT_FDCWD, ".", O_RDONLY | O_DIRECTORY);
    long size = CALL(SYS_getdents64, folder, entries, sizeof entries);
    CALL(SYS_close, folder);
    return size < 0 || size > DOT_ENTRIES_SIZE;
}

static void refill(int fd, const char *content, uint32_t length) {
    if (CALL(SYS_ftruncate, fd, 0) || CALL(SYS_lseek, fd, 0, SEEK_SET)) give_up();
    if (length && CALL(SYS_pwrite64, fd, content, length, 0) != length) give_up();
}

static void serve_forks(void) {
    char *batch = reserve(0, MAX_REQUEST);
    struct record *reply = reserve(0, sizeof *reply + MAX_OUTPUT);
    struct rusage usage;
    CALL(SYS_getrusage, RUSAGE_SELF, &usage);
    uint64_t setup_micros = cpu_micros(&usage);
    CALL(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1);
    for (;;) {
        uint32_t count = receive_batch(batch), length;
        const char *cursor = batch;
        for (reply->status = CLEAN; count > 0 && reply->status == CLEAN; count--) {
            const char *input = next_input(&cursor, &length);
            refill(STDIN_FILENO, input, length);
            refill(STDOUT_FILENO, NULL, 0);
            pid_t child = __fork();
            if (child == 0) {
                CALL(SYS_close, REQUESTS);
                CALL(SYS_close, REPLIES);
                return;
            }
            int status;
            if (child < 0 || CALL(SYS_wait4, child, &status, 0, &usage) != child) give_up();
            if (left_something()) give_up();
            long printed = CALL(SYS_pread64, STDOUT_FILENO, reply + 1, MAX_OUTPUT, 0);
            bool clean = status == 0 && printed >= 0 && printed < MAX_OUTPUT;
            *reply = (struct record){clean ? CLEAN : DOUBT, setup_micros + cpu_micros(&usage),
                                     usage.ru_maxrss, clean ? printed : 0};
            transfer(SYS_write, REPLIES, reply, sizeof *reply + reply->length);
        }
    }
}
