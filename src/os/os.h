/* Everything that differs between operating systems: files, the environment, the loader, locks.
 *
 * Paths are absolute and use `/`. A file that is missing or out of reach is simply absent. Any
 * other failure (no descriptors, an I/O error) is recorded as the arena's fault, so it can never
 * pass for "not there". */
#ifndef CP_OS_H
#define CP_OS_H

#include "base/arena.h"
#include "base/vector.h"

#include <stdint.h>

/* ---- Files ---- */

typedef enum cp_file_type {
    CP_FILE_ABSENT,
    CP_FILE_FORBIDDEN,   /* It may be there, but this user cannot reach or read it. */
    CP_FILE_UNREACHABLE, /* As on a dead network mount. Only from machine/disk.h. */
    CP_FILE_REGULAR,
    CP_FILE_DIRECTORY,
    CP_FILE_OTHER, /* A pipe, socket or device. */
    CP_FILE_LINK,  /* Only from cp_os_lstat(). */
} cp_file_type;

enum {
    CP_MOST_LINKS = 40 /* That Linux follows in one path. */
};

typedef struct cp_file_info {
    cp_file_type type;
    uint64_t size;
    uint64_t device, inode; /* Equal for two names of one file. */
    int64_t modified_ns;
    int64_t changed_ns; /* Also by chmod. 0 on Windows. */

} cp_file_info;

/* The time, as files' dates count it. */
int64_t cp_os_now_ns(void);

typedef struct cp_file {
    const char *path;
    intptr_t handle;
    cp_file_info info;
} cp_file;

/* Follows links. */
cp_file_info cp_os_stat(cp_arena *arena, const char *path);
/* Does not follow a link at the end of the path. */
cp_file_info cp_os_lstat(cp_arena *arena, const char *path);

/* True only for a regular file, which must then be closed; `file->info` is set either way. Never
 * blocks on a pipe and never opens a device. `known` is an earlier cp_os_stat() of it, or NULL. */
bool cp_os_open(cp_arena *arena, const char *path, const cp_file_info *known, cp_file *file);

/* Returns the count read, which is short only at the end of the file or after a fault. */
size_t cp_os_read(cp_arena *arena, const cp_file *file, uint64_t offset, void *buffer, size_t size);
void cp_os_close(cp_file *file);

/* The whole file, mapped until cp_os_unmap(), or NULL. Only for the loader's cache, which the
 * loader maps too and ldconfig only ever replaces: any other file might shrink meanwhile. */
const void *cp_os_map(cp_arena *arena, cp_file *file);
void cp_os_unmap(const void *bytes, uint64_t size);

/* Appends the entries' names, without `.` and `..`, and returns what `path` turned out to be. */
cp_file_type cp_os_list(cp_arena *arena, const char *path, cp_vector *names);

/* What the link holds, or NULL if `path` is not a link. */
const char *cp_os_read_link(cp_arena *arena, const char *path);

/* With every link resolved, or NULL if it is absent. */
const char *cp_os_real_path(cp_arena *arena, const char *path);
bool cp_os_is_executable(cp_arena *arena, const char *path);
/* Whether its mode or the process's cgroup forbids reading it, or else writing. Opens nothing. */
bool cp_os_is_denied(const char *path, bool to_write);

/* ---- The process ---- */

/* NULL-terminated NAME=value strings; none in a setuid process. */
const char *const *cp_os_environment(cp_arena *arena);
bool cp_os_is_privileged(void);
const char *cp_os_working_dir(cp_arena *arena);  /* NULL if it is gone. */
const char *cp_os_program_path(cp_arena *arena); /* NULL if unknown, or if setuid. */
/* This processor's level, as in x86-64-v3, where the loader cares; else 0. */
int cp_os_processor_level(void);
/* A clock for intervals. */
int64_t cp_os_ticks_ms(void);
void cp_os_write_debug(const char *line);

/* One lock for the few words that threads share. Never held across a file or loader call. */
void cp_os_lock(void);
void cp_os_unlock(void);

/* ---- The loader ---- */

typedef struct cp_module {
    const char *path;            /* Empty for the program itself. */
    const char *soname;          /* Its file name if it declares none. */
    const char *rpath, *runpath; /* The program's own, or NULL. */
    uintptr_t address;           /* Within its mapping, or 0. */
} cp_module;

/* Changes whenever a library is loaded or unloaded. */
uint64_t cp_os_loader_generation(void);

/* Appends a cp_module for the program and then for each loaded library. */
void cp_os_modules(cp_arena *arena, cp_vector *modules);

/* Whether the module's file was deleted or replaced after it was loaded. */
bool cp_os_is_replaced(cp_arena *arena, const cp_module *module);
/* The running glibc's version, or NULL if this program does not use the system's glibc. */
const char *cp_os_glibc_version(void);

enum cp_load_flag {
    CP_LOAD_DEEPBIND = 1U << 0,
    CP_LOAD_ONLY_PIN = 1U << 1, /* It is loaded already: take a reference and load nothing. */
    CP_LOAD_PRIVATE = 1U << 2,  /* No other library gets its symbols. */
};

/* Loads for good. On failure returns NULL and stores the loader's words in `reason`. */
void *cp_os_load(cp_arena *arena, const char *path, unsigned flags, const char **reason);

#endif
