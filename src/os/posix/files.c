#include "base/text.h"
#include "os/os.h"
#include "os/posix/errors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

int64_t cp_os_now_ns(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

static cp_file_info info_of(const struct stat *status) {
    return (cp_file_info){
        .type = S_ISREG(status->st_mode)   ? CP_FILE_REGULAR
                : S_ISDIR(status->st_mode) ? CP_FILE_DIRECTORY
                : S_ISLNK(status->st_mode) ? CP_FILE_LINK
                                           : CP_FILE_OTHER,
        .size = (uint64_t)status->st_size,
        .device = status->st_dev,
        .inode = status->st_ino,
        .modified_ns = nanoseconds(status->st_mtim),
        .changed_ns = nanoseconds(status->st_ctim),
    };
}

static cp_file_info examine(cp_arena *arena, const char *path, bool follows) {
    struct stat status;
    if (arena->fault)
        return (cp_file_info){0};
    if (TEMP_FAILURE_RETRY(follows ? stat(path, &status) : lstat(path, &status)) != 0)
        return (cp_file_info){.type = cp_posix_absence(arena, "examine", path)};
    return info_of(&status);
}

cp_file_info cp_os_stat(cp_arena *arena, const char *path) {
    return examine(arena, path, true);
}

cp_file_info cp_os_lstat(cp_arena *arena, const char *path) {
    return examine(arena, path, false);
}

bool cp_os_open(cp_arena *arena, const char *path, const cp_file_info *known, cp_file *file) {
    *file = (cp_file){.path = path, .handle = -1, .info = known ? *known : cp_os_stat(arena, path)};
    if (file->info.type != CP_FILE_REGULAR || arena->fault)
        return false;
    /* O_NONBLOCK: the file may have become a pipe since it was examined. */
    file->handle = TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
    if (file->handle < 0)
        file->info.type = cp_posix_absence(arena, "open", path);

    return file->handle >= 0;
}

size_t cp_os_read(cp_arena *arena, const cp_file *file, uint64_t offset, void *buffer,
                  size_t size) {
    size_t done = 0;
    while (done < size && !arena->fault) {
        long count = TEMP_FAILURE_RETRY(
            pread((int)file->handle, (char *)buffer + done, size - done, (off_t)(offset + done)));
        /* A pipe or a directory that took the name meanwhile reads as an empty file. */
        if (count < 0 && errno != ESPIPE && errno != EISDIR)
            cp_posix_fail(arena, "read", file->path);
        if (count <= 0)
            break;
        done += (size_t)count;
    }
    return done;
}

void cp_os_close(cp_file *file) {
    if (file->handle >= 0)
        close((int)file->handle);
    file->handle = -1;
}

const void *cp_os_map(cp_arena *arena, cp_file *file) {
    /* The name may have passed to a shorter file since it was examined. */
    off_t size = lseek((int)file->handle, 0, SEEK_END);
    if (size <= 0)
        return NULL;
    file->info.size = (uint64_t)size;
    void *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, (int)file->handle, 0);
    if (bytes != MAP_FAILED)
        return bytes;
    cp_posix_fail(arena, "read", file->path);
    return NULL;
}

void cp_os_unmap(const void *bytes, uint64_t size) {
    munmap((void *)bytes, (size_t)size);
}

cp_file_type cp_os_list(cp_arena *arena, const char *path, cp_vector *names) {
    if (arena->fault)
        return CP_FILE_ABSENT;
    DIR *dir = opendir(path);
    if (!dir)
        return cp_posix_absence(arena, "list", path);
    for (const struct dirent *entry; errno = 0, (entry = readdir(dir)) != NULL;) {
        if (entry->d_name[0] != '.' ||
            (!cp_equal(entry->d_name, ".") && !cp_equal(entry->d_name, "..")))
            cp_push(arena, names, cp_copy(arena, entry->d_name));
    }
    if (errno)
        cp_posix_fail(arena, "list", path);
    closedir(dir);
    return CP_FILE_DIRECTORY;
}

const char *cp_os_read_link(cp_arena *arena, const char *path) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length < 0 && errno != EINVAL)
        cp_posix_absence(arena, "examine", path);
    return length > 0 ? cp_copy_n(arena, target, (size_t)length) : NULL;
}

const char *cp_os_real_path(cp_arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return cp_copy(arena, resolved);
    cp_posix_absence(arena, "resolve", path);
    return NULL;
}

bool cp_os_is_denied(const char *path, bool to_write) {
    return access(path, to_write ? W_OK : R_OK) != 0 &&
           (errno == EACCES || errno == EPERM || errno == EROFS);
}

bool cp_os_is_executable(cp_arena *arena, const char *path) {
    if (access(path, X_OK) == 0)
        return true;
    cp_posix_absence(arena, "examine", path);
    return false;
}
