/* The snapshot lane: one process serves every input, and its memory is put back in between.
 *
 *   start -- set-up -- first look at stdin --+-- run -- exit --+
 *                        (the snapshot)      `---- restore ----'
 *
 * Nothing before that first look depends on the input, so it is done once. From the start, a
 * seccomp filter turns each system call into a signal, and calls.h answers it from memory or ends
 * the lane: the program can put no state into the kernel that a restore would miss. */

#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "state.h"

#include "restore.h"

#include "pages.h"

/* Saves the registers that a call preserves, with the rounding modes, and changes stacks. */
HIDDEN void dissent_switch(void **save, void *load);
HIDDEN void dissent_start(void **save, void *stack_top, void (*function)(void));
HIDDEN void dissent_after_syscall(void), dissent_return_from_signal(void);
__asm__(".pushsection .text\n"
        ".macro dissent_save\n"
        "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "  sub $8, %rsp; stmxcsr (%rsp); fnstcw 4(%rsp)\n"
        "  mov %rsp, (%rdi); mov %rsi, %rsp\n"
        ".endm\n"
        "dissent_switch: dissent_save\n"
        "  ldmxcsr (%rsp); fldcw 4(%rsp); add $8, %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret\n"
        "dissent_start: dissent_save\n"
        "  call *%rdx\n"
        "dissent_return_from_signal: mov $15, %eax; jmp dissent_syscall\n"
        ".popsection");

static uint64_t now_nanos(void) {
    struct timespec time;
    kernel_clock(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000ull + time.tv_nsec;
}

static _Noreturn void end_run(uint32_t status) {
    if (!lane->snapshot_taken) give_up();
    lane->status = status;
    void *abandoned;
    dissent_switch(&abandoned, lane->server_stack_pointer);
    __builtin_unreachable();
}

static void serve_snapshots(void) {
    enum { FLUSH_NANOS = 20000000, MEASURED_NANOS = 1000000 };
    const struct process initial = lane->process;
    memcpy(lane->early_output, lane->output, initial.printed);
    /* If the first look came through a signal or shortcut, its frames are part of where the program resumes. */
    char *resume = lane->program_stack_pointer, *frames_end = lane->signal_stack + STACK_SIZE;
    size_t frames = resume >= lane->signal_stack && resume < frames_end ? frames_end - resume : 0;
    memcpy(lane->saved_frames, resume, frames);
    protect_pages();
    for (uint64_t runs = 0;;) {
        uint32_t count = receive_batch(lane->batch);
        const char *cursor = lane->batch;
        size_t pending = 0;
        uint64_t flushed = lane->run_started = now_nanos();
        while (count-- > 0) {
            take_call(&cursor);
            lane->process = initial;
            lane->output = lane->replies + pending + sizeof(struct record);
            if (initial.printed) memcpy(lane->output, lane->early_output, initial.printed);
            if (frames) memcpy(resume, lane->saved_frames, frames);
            dissent_switch(&lane->server_stack_pointer, resume);

            uint64_t ended = now_nanos(), elapsed = ended - lane->run_started;
            struct record record = {lane->status | run_flags(),
                                    charged_micros(lane->setup_nanos / 1000, elapsed / 1000), 0, 0};
            if (elapsed > MEASURED_NANOS || runs == 0) {
                struct rusage usage;
                CALL(SYS_getrusage, RUSAGE_SELF, &usage);
                record.peak_kib = usage.ru_maxrss;
            }
            if (lane->status == CLEAN) {
                record.length = lane->process.printed;
            } else {
                count = 0;
                __asm__ volatile("fninit"); /* A crash can leave values on the x87 stack. */
            }
            memcpy(lane->replies + pending, &record, sizeof record);
            pending += sizeof record + record.length;
            if (count == 0 || pending >= REPLY_BUFFER || ended - flushed > FLUSH_NANOS) {
                transfer(SYS_write, REPLIES, lane->replies, pending);
                pending = 0;
                flushed = ended = now_nanos();
            }
            lane->run_started = ended;
            for (int fd = 0; lane->process.has_opened_real_file && fd < MAX_FILES; fd++) {
                const struct file *file = &lane->process.files[fd];
                if (file->kind == REAL) CALL(SYS_close, file->real);
            }
            restore_pages(++runs);
        }
    }
}

/* Call before anything that depends on the input. Returns once for each input. */
static void need_input(void) {
    if (!lane || lane->snapshot_taken) return;
    if (lane->expects_timed_set_up && lane->process.early_clock_reads < POLLING_READS) give_up();
    CALL(SYS_prctl, PR_SET_TSC, PR_TSC_ENABLE);
    lane->process.has_opened_real_file = false;
    for (int fd = 0; fd < MAX_FILES; fd++) {
        if (lane->process.files[fd].kind == REAL) give_up();
    }
    struct rusage usage;
    CALL(SYS_getrusage, RUSAGE_SELF, &usage);
    lane->setup_nanos = cpu_micros(&usage) * 1000;
    lane->snapshot_taken = true;
    dissent_start(&lane->program_stack_pointer, lane->server_stack + STACK_SIZE, serve_snapshots);
}

#include "files.h"

#include "calls.h"

/* RDTSC and RDTSCP are made to fault until the snapshot, as they are clocks too. */
static bool reads_cycle_counter(const siginfo_t *info, uintptr_t instruction) {
    const unsigned char *code = (const unsigned char *)instruction;
    return info->si_code == SI_KERNEL && code[0] == 0x0f && (code[1] == 0x31 || code[1] == 0x01);
}

static void on_signal(int signal, siginfo_t *info, void *context) {
    greg_t *r = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (signal == SIGSYS) {
        r[REG_RAX] = answer_call(info->si_syscall, r[REG_RDI], r[REG_RSI], r[REG_RDX], r[REG_R10],
                                 r[REG_R8], r[REG_R9]);
    } else if (signal == SIGSEGV && !lane->snapshot_taken && reads_cycle_counter(info, r[REG_RIP])) {
        dissent_draw_luck();
    } else if (signal != SIGSEGV || !track_page((uintptr_t)info->si_addr)) {
        end_by_signal(signal);
    }
}

/* A signal costs more than a whole small run, so libc's wrappers of the common calls are made to
 * jump here. One that is missing or cannot be patched still arrives as a signal. */
#define SHORTCUTS(X) \
    X(read, "__read") X(write, "__write") X(writev, "writev") X(lseek, "lseek64") \
    X(fstat, "fstat64") X(exit_group, "_exit") X(getrandom, "getrandom") X(ioctl, "ioctl") \
    X(sigaltstack, "sigaltstack") X(munmap, "munmap") X(close, "__close") X(open, "__open64") \
    X(close_at_once, "__close_nocancel")

/* This is the `close` of `fclose`. */
#define SYS_close_at_once SYS_close

#define QUOTED(text) #text
#define EXPANDED(text) QUOTED(text)
#define DEFINE_SHORTCUT(call, symbol) \
    extern char libc_##call[] __asm__(symbol) __attribute__((weak)); \
    HIDDEN void dissent_##call##_shortcut(void); \
    __asm__(".pushsection .text\n" \
            "dissent_" #call "_shortcut: mov $" EXPANDED(SYS_##call) ", %ecx; jmp dissent_shortcut\n" \
            ".popsection");
SHORTCUTS(DEFINE_SHORTCUT)

__attribute__((used)) static char *dissent_shortcut_stack;

__attribute__((used)) static long dissent_answer_shortcut(long a, long b, long c, long number) {
    /* malloc's own request never comes this way. */
    if (number == SYS_getrandom) dissent_draw_luck();
    return as_libc_result(answer_call(number, a, b, c, 0, 0, 0));
}

/* Like the system call, it keeps the program's registers and leaves nothing on its stack. */
__asm__(".pushsection .text\n"
        "dissent_shortcut:\n"
        "  mov %rsp, %rax; mov dissent_shortcut_stack(%rip), %rsp\n"
        "  push %rax; push %rdi; push %rsi; push %rdx; push %r8; push %r9; push %r10; push %rax\n"
        "  call dissent_answer_shortcut\n"
        "  pop %rcx; pop %r10; pop %r9; pop %r8; pop %rdx; pop %rsi; pop %rdi; pop %rsp; ret\n"
        ".popsection");

/* A testlib checker maps six buffers of 2 MB and touches a page or two of each, which in the kernel
 * costs thirty times the rest of its run. So a tool's blocks come from memory that is put back like
 * the heap. A solution's do not, as a use after `free` must still crash it. */
static long map_for_tool(long hint, size_t length, int protection, int flags, int fd, long offset) {
    size_t *used = &lane->process.arena_used, span = page_ceiling(length);
    bool is_block = !hint && protection == (PROT_READ | PROT_WRITE) && flags == (MAP_PRIVATE | MAP_ANONYMOUS);
    if (!lane->snapshot_taken || !is_block || !span || span > TOOL_ARENA - *used) {
        return as_libc_result(answer_call(SYS_mmap, hint, length, protection, flags, fd, offset));
    }
    *used += span;
    return lane->arena + *used - span;
}

static int find_no_terminal(void) { return as_libc_result(-ENOTTY); }

static void install_tool_shortcuts(void) {
    extern char libc_mmap[] __asm__("__mmap") __attribute__((weak));
    extern char libc_tcgetattr[] __asm__("tcgetattr") __attribute__((weak));
    lane->arena = (uintptr_t)reserve(0, TOOL_ARENA, MAP_PRIVATE);
    redirect(libc_mmap, (uintptr_t)map_for_tool);
    redirect(libc_tcgetattr, (uintptr_t)find_no_terminal);
}

static void catch_signals(void) {
    enum { HAS_RESTORER = 0x04000000 };
    stack_t stack = {.ss_sp = lane->signal_stack, .ss_size = STACK_SIZE};
    struct {
        void (*handler)(int, siginfo_t *, void *);
        unsigned long flags;
        void (*restorer)(void);
        uint64_t mask;
    } action = {on_signal, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | HAS_RESTORER,
                dissent_return_from_signal, 0};
    static const int caught[] = {SIGSYS, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    if (CALL(SYS_sigaltstack, &stack)) give_up();
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) {
        if (CALL(SYS_rt_sigaction, caught[i], &action, NULL, sizeof action.mask)) give_up();
    }
}

static void trap_system_calls(void) {
    uintptr_t ours = (uintptr_t)dissent_after_syscall;
    uint32_t place = offsetof(struct seccomp_data, instruction_pointer);
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, place),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)ours, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, place + 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(ours >> 32), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    CALL(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1);
    if (CALL(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program)) give_up();
}

static void arm_snapshot(void) {
    /* Far from the program's own memory, where no stray index reaches. */
    lane = reserve(0x200000000000, sizeof *lane, MAP_PRIVATE);
    call = &lane->call;
    luck = &lane->process.luck;
    dissent_shortcut_stack = lane->signal_stack + STACK_SIZE;
    lane->output = lane->replies;
    lane->process.files[STDIN_FILENO].kind = INPUT;
    lane->process.files[STDOUT_FILENO].kind = OUTPUT;
    lane->process.files[STDERR_FILENO].kind = DISCARDED;
    lane->run_started = now_nanos();
    (void)*(volatile int *)&errno; /* Binds the symbol while binding is still possible. */
    lane->has_avx = has_avx();
    lane->expects_timed_set_up = setting("DISSENT_TIMED_SET_UP=");
    reserve_heap_and_stack();
    catch_signals();
#define INSTALL_SHORTCUT(call, symbol) redirect(libc_##call, (uintptr_t)dissent_##call##_shortcut);
    SHORTCUTS(INSTALL_SHORTCUT)
    if (tool.flag && watched_clocks == ALL_CLOCKS) install_tool_shortcuts();
    if (watched_clocks == ALL_CLOCKS) CALL(SYS_prctl, PR_SET_TSC, PR_TSC_SIGSEGV);
    trap_system_calls();
}
