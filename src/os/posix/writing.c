#include "os/writing.h"

#include "base/text.h"
#include "os/posix/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

const char cp_os_default_path[] = "/bin:/usr/bin";

cp_owner cp_os_owner(cp_arena *arena, const char *path) {
    struct stat status;
    if (TEMP_FAILURE_RETRY(lstat(path, &status)) != 0) {
        cp_posix_absence(arena, "examine", path);
        return CP_OWNER_NONE;
    }
    return status.st_uid == geteuid() ? CP_OWNER_USER
           : status.st_uid == 0       ? CP_OWNER_SYSTEM
                                      : CP_OWNER_OTHER;
}

/* A container with a read-only root still has the second. */
cp_vector cp_os_fallback_caches(cp_arena *arena) {
    const char *name = cp_format(arena, "/cupath-%lu", (unsigned long)geteuid());
    return CP_LIST(arena, cp_concat(arena, "/tmp", name, ""),
                   cp_concat(arena, "/dev/shm", name, ""));
}

bool cp_os_allows_code(const char *dir) {
    struct statvfs status;
    return statvfs(dir, &status) == 0 && !(status.f_flag & ST_NOEXEC);
}

static bool was_made(cp_arena *arena, int result, const char *path) {
    if (result < 0 && errno != EEXIST)
        cp_posix_fail(arena, "create", path);
    return result >= 0;
}

bool cp_os_make_dir(cp_arena *arena, const char *path, bool is_private) {
    return !arena->fault && was_made(arena, mkdir(path, is_private ? 0700 : 0777), path);
}

bool cp_os_make_link(cp_arena *arena, const char *path, const char *target) {
    return !arena->fault && was_made(arena, symlink(target, path), path);
}

bool cp_os_create(cp_arena *arena, const char *path, cp_file *file) {
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    *file = (cp_file){.path = path,
                      .handle = arena->fault ? -1 : TEMP_FAILURE_RETRY(open(path, flags, 0666))};
    return !arena->fault && was_made(arena, (int)file->handle, path);
}

void cp_os_append(cp_arena *arena, const cp_file *file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size && !arena->fault;) {
        long count =
            TEMP_FAILURE_RETRY(write((int)file->handle, (const char *)bytes + done, size - done));
        if (count <= 0)
            cp_posix_fail(arena, "write", file->path);
        else
            done += (size_t)count;
    }
}

void cp_os_finish(cp_arena *arena, cp_file *file) {
    /* NFS reports a full disk only here. */
    if (close((int)file->handle) != 0)
        cp_posix_fail(arena, "write", file->path);
    file->handle = -1;
}

static int open_to_write(cp_arena *arena, const char *path) {
    const int flags = O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    int file = arena->fault ? -1 : (int)TEMP_FAILURE_RETRY(open(path, flags, 0666));
    if (file < 0)
        cp_posix_fail(arena, "write", path);
    return file;
}

void cp_os_write_file(cp_arena *arena, const char *path, const void *bytes, size_t size) {
    cp_file file = {.path = path, .handle = open_to_write(arena, path)};
    if (file.handle < 0)
        return;
    cp_os_append(arena, &file, bytes, size);
    if (!arena->fault && ftruncate((int)file.handle, (off_t)size) != 0)
        cp_posix_fail(arena, "write", path);
    cp_os_finish(arena, &file);
}

void cp_os_make_private(cp_arena *arena, const char *path) {
    struct stat status;
    if (!arena->fault &&
        (stat(path, &status) != 0 || (status.st_mode & 077 && chmod(path, 0700) != 0)))
        cp_posix_fail(arena, "close to other users", path);
}

void cp_os_replace(cp_arena *arena, const char *from, const char *to) {
    if (!arena->fault && rename(from, to) != 0)
        cp_posix_fail(arena, "replace", to);
}

bool cp_os_remove(const char *path) {
    return remove(path) == 0 || errno == ENOENT;
}

bool cp_os_hold(cp_arena *arena, const char *path, cp_file *lock) {
    *lock = (cp_file){.path = path, .handle = open_to_write(arena, path)};
    if (lock->handle >= 0 && TEMP_FAILURE_RETRY(flock((int)lock->handle, LOCK_EX)) != 0) {
        cp_posix_fail(arena, "lock", path);
        cp_os_close(lock);
    }
    return lock->handle >= 0;
}

void cp_os_release(cp_file *lock) {
    /* Closing would not do: a child that another thread forked shares the hold. */
    if (lock->handle >= 0)
        flock((int)lock->handle, LOCK_UN);
    cp_os_close(lock);
}
