#include "base/text.h"
#include "os/os.h"
#include "os/posix/errors.h"

#include <limits.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

bool cp_os_is_privileged(void) {
    return getauxval(AT_SECURE) != 0;
}

const char *const *cp_os_environment(cp_arena *arena) {
    static const char *const nothing[] = {NULL};
    (void)arena;
    return environ && !cp_os_is_privileged() ? (const char *const *)environ : nothing;
}

const char *cp_os_working_dir(cp_arena *arena) {
    return cp_os_real_path(arena, ".");
}

const char *cp_os_program_path(cp_arena *arena) {
    /* A hard link can put a setuid program in anyone's directory, so the loader distrusts it too.
     */
    return cp_os_is_privileged() ? NULL : cp_os_read_link(arena, "/proc/self/exe");
}

int64_t cp_os_ticks_ms(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void cp_os_write_debug(const char *line) {
    (void)fprintf(stderr, "cupath: %s\n", line);
}
