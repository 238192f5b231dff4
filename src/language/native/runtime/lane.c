/* The fast lanes for native code. This is linked into each C, C++ and Rust program, where it lies
 * dormant unless DISSENT_LANE is set, and is loaded into Python as a shared library.
 *
 * A program may define `read`, `time` or `link` as its own globals, so this code names nothing
 * from libc but reserved symbols, `syscall`, `dl_iterate_phdr` and the `mem*` functions.
 * src/lane/protocol.rs describes the messages. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#if defined(__x86_64__) && defined(__GLIBC__)
#define HAS_SNAPSHOTS
#endif
#define EXPORTED __attribute__((visibility("default")))

#include "protocol.h"

#include "tool.h"

#include "chance.h"

#include "fork.h"

#ifdef HAS_SNAPSHOTS
#include "snapshot.h"
#else
static void arm_snapshot(void) { give_up(); }
static void need_input(void) {}
#endif

/* Returns once for each input, as if the process had only now come this far. */
EXPORTED void dissent_enter_lane(const char *lane, enum watched_clocks watched) {
    learn_tool();
    watch_chance(watched);
    if (lane[0] == 's') {
        arm_snapshot();
        if (tool.arguments_vary) need_input();
    } else {
        serve_forks();
    }
}

/* For a program that did not enter by itself: this run's argument, or NULL past the last. */
EXPORTED const char *dissent_argument(uint32_t index) {
    return tool.arguments_vary && index < call->argument_count ? call->arguments[index].bytes : NULL;
}

__attribute__((used)) static void dissent_enter_if_asked(int argc, const char **argv) {
    static const char key[] = "DISSENT_LANE=";
    char *lane = setting(key);
    if (!lane) return;
    lane[1 - (int)sizeof key] = '_'; /* A program that starts itself again must not serve twice. */
#ifndef __GLIBC__
    /* Only glibc passes a constructor the arguments. */
    if (setting("DISSENT_ARGUMENTS_VARY=")) give_up();
#endif
    dissent_enter_lane(lane, ALL_CLOCKS);
    for (uint32_t i = 0; dissent_argument(i); i++) argv[argc - call->argument_count + i] = dissent_argument(i);
}

#ifdef HAS_SNAPSHOTS
/* An uninitialised local holds what earlier calls left on the stack and in registers. So that it
 * holds the same in a lane as in a fresh process, this code leaves nothing there. */
__asm__(".local dissent_entry_stack\n"
        ".comm dissent_entry_stack, 32768, 16\n"
        ".pushsection .text\n"
        "dissent_constructor:\n"
        "  mov %rsp, %rax; lea dissent_entry_stack+32768(%rip), %rsp\n"
        "  push %rax; push %rdi; push %rsi; push %rdx; push %rcx\n"
        "  push %r8; push %r9; push %r10; push %r11; push %rax\n"
        "  call dissent_enter_if_asked\n"
        "  pop %rax; pop %r11; pop %r10; pop %r9; pop %r8\n"
        "  pop %rcx; pop %rdx; pop %rsi; pop %rdi; pop %rsp; ret\n"
        ".popsection\n"
        ".pushsection .init_array.00101, \"aw\", @init_array\n"
        ".balign 8\n"
        ".quad dissent_constructor\n"
        ".popsection");
#else
__attribute__((constructor(101))) static void construct(int argc, const char **argv) {
    dissent_enter_if_asked(argc, argv);
}
#endif
