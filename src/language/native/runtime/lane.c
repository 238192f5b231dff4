/* The fast lanes for native code. This is linked into each C, C++ and Rust program, where it lies
 * dormant unless DISSENT_LANE is set, and is loaded into Python as a shared library.
 *
 * A program may define `read`, `time` or `link` as its own globals, so this code names nothing
 * from libc but reserved symbols, `syscall` and the `mem*` functions, and exports one function.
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

#include "protocol.h"

#include "fork.h"

#if defined(__x86_64__) && defined(__GLIBC__)
#include "snapshot.h"
#else
static void arm_snapshot(void) { give_up(); }
#endif

/* Returns once for each input, as if the process had only now come this far. */
__attribute__((visibility("default"))) void dissent_enter_lane(const char *lane) {
    if (lane[0] == 's') {
        arm_snapshot();
    } else {
        serve_forks();
    }
}

__attribute__((constructor(101))) static void enter_lane_if_asked(void) {
    static const char key[] = "DISSENT_LANE=";
    extern char **__environ;
    for (char **entry = __environ; entry && *entry; entry++) {
        size_t same = 0;
        while (key[same] && (*entry)[same] == key[same]) same++;
        if (!key[same]) {
            **entry = '_'; /* A program that starts itself again must not serve twice. */
            dissent_enter_lane(*entry + same);
            return;
        }
    }
}
