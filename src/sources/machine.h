/* One look at the machine: the options, the environment and a memory of the disk.
 *
 * It lasts for one public call. So no directory is touched twice within a call, and nothing that
 * was read can go stale between calls. */
#ifndef CP_MACHINE_H
#define CP_MACHINE_H

#include "base/map.h"
#include "base/path.h"
#include "formats/ldcache.h"

#define CP_ALL_SOURCES ((1U << (CUPATH_SOURCE_STANDARD + 1)) - 1)

/* A context's options after parsing. They never change. */
typedef struct cp_config {
    int cuda;
    const char *cuda_origin; /* For messages: "--cuda" or "CUPATH_CUDA". */
    unsigned sources;        /* A bit for each cupath_source. */
    bool debug, has_overrides;
    cp_vector environment; /* NAME=value */
    const char *python;    /* Absolute, or NULL. */
    bool hosted;           /* Python is the host, and gave the next three. */
    cp_vector python_path;
    const char *python_prefix, *python_executable;
    /* Where to note the name of each variable that is read. NULL in a context. */
    cp_vector *variables_read;
    cp_arena *variables_arena;
} cp_config;

/* Start from {.arena = ..., .config = ...}. The rest fills on first use. */
typedef struct cp_machine {
    cp_arena *arena;
    const cp_config *config;
    cp_map paths, listings;
    cp_vector touched; /* Each path that was asked about: all that an answer rests on. */
    cp_vector modules;
    cp_map modules_by_soname;
    cp_ldcache loader_cache;
    bool has_loader_cache;
    const void *mapping; /* Of the loader cache. */
    uint64_t mapping_size;
    cp_vector toolkits; /* The roots that the stages have added so far. */
    cp_vector *library_path, *default_dirs;
    struct cp_python *python;
    struct cp_gpus *gpus;
} cp_machine;

/* Lets go of what it holds outside its arena. */
void cp_machine_end(cp_machine *machine);

/* NULL if unset or empty. */
const char *cp_getenv(const cp_config *config, const char *name);

/* A value without the white space and quotes that people leave around it, and with `~` expanded. */
const char *cp_unwrap_value(cp_machine *machine, const char *value);

/* Appends the absolute entries of a list of directories, tidied and without repeats. */
void cp_absolute_entries(cp_machine *machine, const char *list, const char *separators,
                         cp_vector *dirs);

/* The first program of that name on PATH, or NULL. */
const char *cp_which(cp_machine *machine, const char *name);

/* ---- The disk ---- */

cp_file_info cp_disk_info(cp_machine *machine, const char *path);
bool cp_disk_is_dir(cp_machine *machine, const char *path);
bool cp_disk_is_file(cp_machine *machine, const char *path);
bool cp_same_file(cp_file_info a, cp_file_info b);
/* Whether two paths, either of which may be NULL, are names of one file. */
bool cp_disk_is_same(cp_machine *machine, const char *a, const char *b);

/* Whether `path` is one of `paths`, under any name. */
bool cp_disk_is_among(cp_machine *machine, const cp_vector *paths, const char *path);

/* Appends `dir` if it is a directory, and none of `dirs` under another name. */
void cp_push_new_dir(cp_machine *machine, cp_vector *dirs, const char *dir);

/* Whether there is an entry of that name, even a link to nothing. */
bool cp_disk_has_entry(cp_machine *machine, const char *path);

bool cp_disk_is_executable(cp_machine *machine, const char *path);
/* True for a regular file that this user may read. `input` must then be closed. */
bool cp_disk_open(cp_machine *machine, const char *path, cp_input *input);
/* What the link holds, or NULL if `path` is not a link. */
const char *cp_disk_read_link(cp_machine *machine, const char *path);

typedef struct cp_listing {
    cp_file_type type; /* CP_FILE_DIRECTORY if it could be listed. */
    cp_vector names;   /* In no order. */
} cp_listing;

const cp_listing *cp_disk_listing(cp_machine *machine, const char *dir);

static inline const cp_vector *cp_disk_list(cp_machine *machine, const char *dir) {
    return &cp_disk_listing(machine, dir)->names;
}

/* `path` with every link resolved, or itself if it is absent. */
const char *cp_disk_real_path(cp_machine *machine, const char *path);

/* `path` after following its last element's links only, which costs less. */
const char *cp_disk_link_target(cp_machine *machine, const char *path);

/* Normalized, and resolved as far as its last `..`. */
const char *cp_disk_tidy(cp_machine *machine, const char *path);

/* Appends the paths below `base` that match `pattern`, highest numbers first. Plain elements are
 * not checked, so a result may be absent. An absolute pattern ignores `base`. */
void cp_disk_glob(cp_machine *machine, const char *base, const char *pattern, cp_vector *paths);

/* The first `limit` bytes of a text file, or NULL. */
const char *cp_disk_text(cp_machine *machine, const char *path, size_t limit);

/* All of it, or NULL. One over `limit`, a count of whole MiB, is a fault: a part could mislead. */
const char *cp_disk_whole_text(cp_machine *machine, const char *path, size_t limit);

#endif
