/* The program's descriptors: standard input and output and a tool's files, served from memory,
 * and real files that it opens for reading, such as the modules that Python imports. */

static void look_at_input(void) {
    need_input();
    lane->process.has_seen_input = true;
}

static struct file *file_at(int fd) {
    static struct file closed;
    return fd >= 0 && fd < MAX_FILES ? &lane->process.files[fd] : &closed;
}

static struct text content_of(const struct file *file) {
    look_at_input();
    return lane->call.contents[file->source];
}

/* The file of a tool's call that `path` names, or a closed one. */
static struct file given_file(int folder, const char *path) {
    if (tool.flag && folder == AT_FDCWD && path[0] != '/') {
        look_at_input();
        while (starts_with(path, "./")) path += 2;
        for (uint32_t i = 0; i < lane->call.file_count; i++) {
            struct text name = lane->call.names[i];
            if (starts_with(path, name.bytes) && !path[name.length - 1]) {
                return (struct file){.kind = INPUT, .source = 1 + i};
            }
        }
    }
    return (struct file){.kind = CLOSED};
}

static bool is_random_device(const char *path) {
    return starts_with(path, "/dev/urandom") || starts_with(path, "/dev/random");
}

/* Under /dev and /proc the program would find the lane's descriptors in place of its own. */
static void check_path(int folder, const char *path) {
    bool harmless = is_random_device(path) || starts_with(path, "/proc/self/maps");
    bool special = starts_with(path, "/dev/") || starts_with(path, "/proc/");
    if ((folder != AT_FDCWD && path[0] != '/') || (special && !harmless)) end_run(UNSUPPORTED);
}

static long open_file(int folder, const char *path, int flags) {
    int fd = 0;
    while (fd < MAX_FILES && file_at(fd)->kind != CLOSED) fd++;
    if (fd == MAX_FILES) end_run(UNSUPPORTED);
    check_path(folder, starts_with(path, "/dev/stdin") ? "/" : path);
    struct file file = given_file(folder, path);
    if (starts_with(path, "/dev/stdin")) file.kind = INPUT;
    if (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) {
        /* A tool's message is of use only after a rejection, which a fresh process repeats. */
        bool is_message = tool.flag && path[0] != '/' && file.kind == CLOSED;
        if (!is_message || (flags & O_ACCMODE) != O_WRONLY) end_run(UNSUPPORTED);
        file.kind = DISCARDED;
    }
    if (file.kind != CLOSED) {
        *file_at(fd) = file;
        return fd;
    }
    if (is_random_device(path)) dissent_draw_luck();
    long real = CALL(SYS_openat, AT_FDCWD, path, flags);
    if (failed(real)) return real;
    lane->process.has_opened_real_file = true;
    *file_at(fd) = (struct file){.kind = REAL, .real = real};
    return fd;
}

static long close_file(struct file *file) {
    if (file->kind == CLOSED) return -EBADF;
    if (file->kind == REAL) CALL(SYS_close, file->real);
    file->kind = CLOSED;
    return 0;
}

static long read_file(struct file *file, char *buffer, size_t wanted) {
    if (file->kind == REAL) {
        make_writable((long)buffer, wanted);
        return CALL(SYS_read, file->real, buffer, wanted);
    }
    if (file->kind != INPUT) end_run(UNSUPPORTED);
    struct text content = content_of(file);
    size_t left = file->offset < content.length ? content.length - file->offset : 0;
    size_t count = wanted < left ? wanted : left;
    memcpy(buffer, content.bytes + file->offset, count);
    file->offset += count;
    return count;
}

static long write_file(struct file *file, const char *bytes, size_t count) {
    if (file->kind == CLOSED) return -EBADF;
    if (file->kind == DISCARDED) return count;
    if (file->kind != OUTPUT) end_run(UNSUPPORTED);
    if (count > MAX_OUTPUT - lane->process.printed) end_run(UNSURE);
    memcpy(lane->output + lane->process.printed, bytes, count);
    lane->process.printed += count;
    return count;
}

static long write_pieces(struct file *file, const struct iovec *pieces, int count) {
    long total = 0;
    for (int i = 0; i < count; i++) {
        long written = write_file(file, pieces[i].iov_base, pieces[i].iov_len);
        if (failed(written)) return written;
        total += written;
    }
    return total;
}

static long seek_file(struct file *file, long offset, int whence) {
    if (file->kind == REAL) return CALL(SYS_lseek, file->real, offset, whence);
    if (file->kind == DISCARDED) return -ESPIPE;
    if (file->kind == OUTPUT && whence == SEEK_CUR && offset == 0) return lane->process.printed;
    if (file->kind != INPUT || whence > SEEK_END) end_run(UNSUPPORTED);
    uint32_t length = content_of(file).length;
    offset += whence == SEEK_CUR ? file->offset : whence == SEEK_END ? length : 0;
    if (offset > MAX_REQUEST) end_run(UNSUPPORTED);
    return offset < 0 ? -EINVAL : (long)(file->offset = offset);
}

static long stat_file(struct file *file, struct stat *status) {
    if (file->kind == CLOSED) return -EBADF;
    *status = (struct stat){.st_mode = S_IFREG | 0777, .st_blksize = PAGE};
    if (file->kind == REAL) return CALL(SYS_fstat, file->real, status);
    if (file->kind == INPUT) status->st_size = content_of(file).length;
    if (file->kind == OUTPUT) status->st_size = lane->process.printed;
    if (file->kind == DISCARDED) status->st_mode = S_IFIFO | 0600;
    return 0;
}

static long map_file(long hint, size_t length, int protection, int flags, struct file *file, long offset) {
    bool replaces = flags & MAP_FIXED && lane->snapshot_taken;
    if (replaces && !own_mapping(hint, length)) end_run(UNSUPPORTED);
    if (flags & MAP_ANONYMOUS || file->kind == REAL) {
        long address = CALL(SYS_mmap, hint, length, protection, flags, file->real, offset);
        return replaces ? address : note_mapping(address, length);
    }
    if (file->kind != INPUT || offset != 0 || flags & MAP_FIXED) end_run(UNSUPPORTED);
    struct text content = content_of(file);
    /* Past the last page of a file, a fresh process would crash. */
    size_t filled = page_ceiling(content.length), span = page_ceiling(length);
    long address = CALL(SYS_mmap, 0, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (failed(address)) return address;
    memcpy((void *)address, content.bytes, length < content.length ? length : content.length);
    CALL(SYS_mprotect, address, span, protection);
    if (filled < span) CALL(SYS_mprotect, address + filled, span - filled, PROT_NONE);
    return note_mapping(address, length);
}
