/* The machine's files. Each is examined once in a public call, and every path is the machine's own.
 */
#ifndef CP_DISK_H
#define CP_DISK_H

#include "formats/input.h"
#include "machine/machine.h"

/* The outermost path that fails for a reason of its own, such as a dead mount. The loader and
 * Python skip such a place, and all below it looks absent here too. */
typedef struct cp_unreachable {
    const char *path, *reason;
} cp_unreachable;

/* The place that keeps `path` from being examined, or NULL. */
const cp_unreachable *cp_disk_unreachable(cp_machine *machine, const char *path);
/* Makes that the call's fault, for a file that cannot be done without. */
void cp_disk_require_reach(cp_machine *machine, const char *path);

/* What the call has learnt about one of the machine's `paths_read`. */
typedef struct cp_reading {
    cp_file_info info;
    bool is_link;
    bool is_only_on_the_way; /* A directory that counts only through what was looked for in it. */
    bool has_content_read;   /* It was opened, listed or tried for running. */
} cp_reading;

cp_reading cp_disk_reading(cp_machine *machine, const char *path);

cp_file_info cp_disk_info(cp_machine *machine, const char *path);
bool cp_disk_is_dir(cp_machine *machine, const char *path);
bool cp_disk_is_file(cp_machine *machine, const char *path);
/* Equal for two names of one file. */
const char *cp_file_key(cp_arena *arena, cp_file_info info);
/* Whether two paths, either of which may be NULL, are names of one file. */
bool cp_disk_is_same(cp_machine *machine, const char *a, const char *b);

/* Whether `path` is one of `paths`, under any name. */
bool cp_disk_is_among(cp_machine *machine, const cp_vector *paths, const char *path);

/* Appends `dir` if it is a directory, and none of `dirs` under another name. */
void cp_push_new_dir(cp_machine *machine, cp_vector *dirs, const char *dir);

/* Whether there is an entry of that name, even a link to nothing. */
bool cp_disk_has_entry(cp_machine *machine, const char *path);

/* What was read in a file, under a topic. The context's later searches get it back while the file
 * is unchanged, and NULL otherwise. */
void cp_disk_remember(cp_machine *machine, const char *topic, const char *path, const void *value);
void *cp_disk_recall(cp_machine *machine, const char *topic, const char *path);

/* A process keeps its driver and GPUs, so a context looks at the kernel's files for them once. */
bool cp_is_kernel_file(const char *path);

bool cp_disk_is_executable(cp_machine *machine, const char *path);
/* As cp_os_is_denied(). Nothing in an archive is. */
bool cp_disk_is_denied(cp_machine *machine, const char *path, bool to_write);
/* True for a regular file that this user may read. `input` must then be closed. */
bool cp_disk_open(cp_machine *machine, const char *path, cp_input *input);
/* Why a file that the user named, and that is of this type, could not be read. */
const char *cp_why_unread(cp_file_type type);
/* The loader's cache, mapped until the next call of this. No other file may be: see cp_os_map(). */
cp_mapping cp_disk_map(cp_machine *machine, const char *path);
/* What the link holds, or NULL if `path` is not a link. */
const char *cp_disk_read_link(cp_machine *machine, const char *path);

typedef struct cp_listing {
    cp_file_type type; /* CP_FILE_DIRECTORY if it could be listed. */
    cp_vector names;   /* In no order. */
} cp_listing;

const cp_listing *cp_disk_listing(cp_machine *machine, const char *dir);

/* The names in `dir` whose first `length` letters are those of `name`, in any case. A large
 * directory is thus sifted once for many similar names. */
const cp_vector *cp_disk_list_like(cp_machine *machine, const char *dir, const char *name,
                                   size_t length);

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

/* False, and a fault, for a file over `limit`, which is a count of whole MiB. */
bool cp_disk_is_within(cp_machine *machine, const char *path, size_t limit);

/* All of it, or NULL. One over `limit`, a count of whole MiB, is a fault: a part could mislead. */
const char *cp_disk_whole_text(cp_machine *machine, const char *path, size_t limit);

#endif
