/* The fork lane: each input gets a forked copy of the process, which makes real system calls on
 * real files. Descriptors 0 and 1 are files in memory, refilled and emptied between inputs. */

#ifdef __GLIBC__
extern pid_t __fork(void);
#else
#define __fork fork
#endif

/* Whether the working folder is empty, once a tool's files have been removed from it. */
static bool clear_folder(void) {
    enum { LENGTH_OFFSET = 16, NAME_OFFSET = 19, DOT_ENTRIES = 2 };
    char entries[1024];
    long folder = CALL(SYS_openat, AT_FDCWD, ".", O_RDONLY | O_DIRECTORY);
    long size = CALL(SYS_getdents64, folder, entries, sizeof entries), left = 0;
    uint16_t length;
    for (long at = 0; at < size; at += length) {
        memcpy(&length, entries + at + LENGTH_OFFSET, sizeof length);
        left += !tool.flag || CALL(SYS_unlinkat, folder, entries + at + NAME_OFFSET, 0);
    }
    bool has_more = CALL(SYS_getdents64, folder, entries, sizeof entries) != 0;
    CALL(SYS_close, folder);
    return left <= DOT_ENTRIES && !has_more;
}

static void refill(int fd, struct text text) {
    if (CALL(SYS_ftruncate, fd, 0) || CALL(SYS_lseek, fd, 0, SEEK_SET)) give_up();
    if (text.length && CALL(SYS_pwrite64, fd, text.bytes, text.length, 0) != text.length) give_up();
}

static void set_out_files(void) {
    refill(STDIN_FILENO, call->contents[0]);
    refill(STDOUT_FILENO, (struct text){NULL, 0});
    for (uint32_t i = 0; i < call->file_count; i++) {
        long fd = CALL(SYS_openat, AT_FDCWD, call->names[i].bytes, O_WRONLY | O_CREAT, 0600);
        refill(fd, call->contents[1 + i]);
        CALL(SYS_close, fd);
    }
}

static uint32_t status_of_child(int ending) {
    if (WIFEXITED(ending)) return status_of_exit(WEXITSTATUS(ending));
    /* These two come from limits, which are not those of a fresh process. */
    bool is_ours = WTERMSIG(ending) == SIGKILL || WTERMSIG(ending) == SIGXFSZ;
    return is_ours ? UNSURE : status_of_signal(WTERMSIG(ending));
}

static void serve_forks(void) {
    char *batch = reserve(0, MAX_REQUEST, MAP_PRIVATE);
    struct record *reply = reserve(0, sizeof *reply + MAX_OUTPUT, MAP_PRIVATE);
    call = reserve(0, sizeof *call, MAP_PRIVATE);
    luck = reserve(0, sizeof *luck, MAP_SHARED);
    struct rusage usage;
    CALL(SYS_getrusage, RUSAGE_SELF, &usage);
    uint64_t setup_micros = cpu_micros(&usage);
    CALL(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1);
    for (;;) {
        uint32_t count = receive_batch(batch);
        const char *cursor = batch;
        for (uint32_t status = CLEAN; count > 0 && status == CLEAN; count--) {
            take_call(&cursor);
            set_out_files();
            *luck = 0;
            pid_t child = __fork();
            if (child == 0) {
                CALL(SYS_close, REQUESTS);
                CALL(SYS_close, REPLIES);
                return;
            }
            int ending;
            if (child < 0 || CALL(SYS_wait4, child, &ending, 0, &usage) != child) give_up();
            /* A file or a process that one run leaves would be there for the next to find. */
            if (CALL(SYS_wait4, -1, NULL, WNOHANG, NULL) != -ECHILD || !clear_folder()) give_up();
            long printed = CALL(SYS_pread64, STDOUT_FILENO, reply + 1, MAX_OUTPUT, 0);
            status = printed >= 0 && printed < MAX_OUTPUT ? status_of_child(ending) : UNSURE;
            *reply = (struct record){status | run_flags(), charged_micros(setup_micros, cpu_micros(&usage)),
                                     usage.ru_maxrss, status == CLEAN ? printed : 0};
            transfer(SYS_write, REPLIES, reply, sizeof *reply + reply->length);
        }
    }
}
