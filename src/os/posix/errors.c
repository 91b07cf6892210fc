#include "os/posix/errors.h"

#include "base/message.h"

#include <errno.h>

void cp_posix_fail(cp_arena *arena, const char *action, const char *path) {
    int error = errno;
    /* glibc and musl return constant text for every error that a system call gives. */
    const char *reason = strerror(error); /* NOLINT(concurrency-mt-unsafe) */
    if (!arena->fault && error != ENOMEM && error != EMFILE && error != ENFILE)
        arena->fault_of_place = reason;
    cp_fail(arena, error == ENOMEM ? CUPATH_NO_MEMORY : CUPATH_IO_ERROR,
            cp_phrase(arena, "cannot %s %s: %s", action, path, reason));
}

cp_file_type cp_posix_absence(cp_arena *arena, const char *action, const char *path) {
    switch (errno) {
    case EACCES:
    case EPERM:
        return CP_FILE_FORBIDDEN;
    case ENOENT:
    case ENOTDIR:
    case ELOOP:
    case ENAMETOOLONG:
        return CP_FILE_ABSENT;
    default:
        cp_posix_fail(arena, action, path);
        return CP_FILE_ABSENT;
    }
}
