#include "faults.h"

#include <dirent.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_armed;
long held;

/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations. */
#define DECLARE(type, name, parameters)                                                            \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

#define WRAP(kind, error, holds, type, failure, name, parameters, arguments)                       \
    DECLARE(type, name, parameters) {                                                              \
        if (is_armed && should_fail(kind)) {                                                       \
            errno = error;                                                                         \
            return failure;                                                                        \
        }                                                                                          \
        type result = __real_##name arguments;                                                     \
        held += holds && result != failure;                                                        \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define ALLOCATION(...) WRAP(MEMORY, ENOMEM, true, void *, NULL, __VA_ARGS__)
#define FILE_CALL(type, ...) WRAP(FILES, EIO, false, type, -1, __VA_ARGS__)

/* clang-format off */
ALLOCATION(malloc, (size_t size), (size))
ALLOCATION(calloc, (size_t count, size_t size), (count, size))

WRAP(FILES, EMFILE, true, int, -1, open64, (const char *path, int flags, int mode), (path, flags, mode))
WRAP(FILES, EMFILE, true, DIR *, NULL, opendir, (const char *path), (path))
WRAP(FILES, EIO, false, struct dirent *, NULL, readdir64, (DIR *dir), (dir))
WRAP(FILES, EIO, false, char *, NULL, realpath, (const char *path, char *out), (path, out))
/* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how MAP_FAILED is defined. */
WRAP(FILES, ENOMEM, true, void *, MAP_FAILED, mmap64,
     (void *at, size_t size, int rights, int flags, int file, off_t offset),
     (at, size, rights, flags, file, offset))

FILE_CALL(int, stat64, (const char *path, struct stat *out), (path, out))
FILE_CALL(int, lstat64, (const char *path, struct stat *out), (path, out))
FILE_CALL(int, fstat64, (int file, struct stat *out), (file, out))
FILE_CALL(int, access, (const char *path, int mode), (path, mode))
FILE_CALL(ssize_t, readlink, (const char *path, char *out, size_t size), (path, out, size))
FILE_CALL(ssize_t, pread64, (int file, void *out, size_t size, off_t at), (file, out, size, at))
FILE_CALL(int, mkdir, (const char *path, mode_t mode), (path, mode))
FILE_CALL(int, symlink, (const char *target, const char *path), (target, path))
FILE_CALL(int, rename, (const char *from, const char *to), (from, to))
FILE_CALL(ssize_t, write, (int file, const void *bytes, size_t size), (file, bytes, size))
FILE_CALL(int, ftruncate64, (int file, off_t size), (file, size))
FILE_CALL(int, flock, (int file, int operation), (file, operation))
/* clang-format on */

DECLARE(void, free, (void *block)) {
    held -= block != NULL;
    __real_free(block);
}

DECLARE(int, close, (int file)) {
    held--;
    return __real_close(file);
}

DECLARE(int, munmap, (void *at, size_t size)) {
    held--;
    return __real_munmap(at, size);
}

DECLARE(int, closedir, (DIR * dir)) {
    held--;
    return __real_closedir(dir);
}
