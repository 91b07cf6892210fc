/* Where the system's loader looks, and which file it would open for a name.
 *
 * The rules are those of ld.so(8) and of glibc's elf/dl-load.c, or those of Windows. */
#ifndef CP_LOADER_H
#define CP_LOADER_H

#include "facts/inspect.h"
#include "formats/ldcache.h"

#define CP_LIBRARY_PATH CP_PER_OS("LD_LIBRARY_PATH", "PATH")

#define CP_AUDITOR_NAME "cupath-auditor.so"

/* ---- search_path.c ---- */

/* What the entries of a search path are relative to. Either may be NULL. */
typedef struct cp_bases {
    const char *owner;       /* The file whose directory is $ORIGIN. */
    const char *working_dir; /* Without one, empty and relative entries are left out. */
} cp_bases;

/* One entry as an absolute path, or NULL if it is left out. Sets `*is_doubtful` where only the
 * loader knows what it means. */
const char *cp_expand_entry(cp_machine *machine, const char *entry, cp_bases bases,
                            bool *is_doubtful);
/* Appends every entry of `list`, which may be NULL. Returns false if one of them is doubtful. */
bool cp_expand_list(cp_machine *machine, const char *list, const char *separators, cp_bases bases,
                    cp_vector *dirs);
/* The directories of a binary's RPATH or RUNPATH. `owner` is its path. */
cp_vector cp_run_path_dirs(cp_machine *machine, const cp_binary *binary, const char *owner);
/* The absolute directories of CP_LIBRARY_PATH. */
const cp_vector *cp_library_path(cp_machine *machine);

/* ---- directories.c, one for each platform ---- */

/* The default directories that exist, each under its first name. */
const cp_vector *cp_default_dirs(cp_machine *machine);
/* What $LIB stands for, as in "lib64". */
const char *cp_lib_token(cp_machine *machine);
/* `dirs`, each after those of its glibc-hwcaps directories that the processor can use. */
cp_vector cp_with_hwcaps(cp_machine *machine, const cp_vector *dirs);
/* Empty where the loader has no cache. */
extern const char cp_loader_cache_path[];
/* Each cp_ldcache_entry whose name starts with `prefix`, which does not end in a digit. Of those
 * with one name, the loader's pick comes first. */
cp_vector cp_cached_libraries(cp_machine *machine, const char *prefix);

/* ---- search.c, one for each platform ---- */

/* The process whose loader is asked. Any field but the first may be zero. */
typedef struct cp_loader {
    cp_machine *machine;
    bool is_running; /* It is this process, with what that has loaded. Else it is a new one. */
    const char *working_dir; /* Without one, empty and relative entries are left out. */
    /* An imagined view, as paths by file name: what it puts first on the library path, and what it
     * lets each run path outrank. NULL for those of the configuration. */
    const cp_map *in_front, *fallbacks;
} cp_loader;

/* A file that asks for libraries. */
typedef struct cp_importer {
    const char *path; /* Its directory is $ORIGIN. NULL if unknown. */
    const cp_binary *binary;
    const struct cp_importer *loaded_by; /* NULL for the program, with which every chain ends. */
    bool is_opened_by_path;              /* And not found by the loader's search. */
} cp_importer;

typedef struct cp_pick {
    cp_inspection *file; /* NULL if it would find none. It may be one that it then refuses. */
    const char *route;   /* The rule that led to it, as in "RUNPATH". */
    bool is_imagined;    /* It is from the imagined view. */
    bool is_systems;     /* No search path led to it. */
    bool is_doubtful;
} cp_pick;

/* The file for a name that nothing loaded goes by. */
cp_pick cp_loader_pick(const cp_loader *loader, const cp_importer *user, const char *name);
/* Whether the loader can run the auditor of `cupath run` without slowing every program. */
bool cp_loader_suits_auditor(cp_machine *machine);
/* Whether a need for this name is met wherever the file runs, and is not worth following. */
bool cp_loader_takes_for_granted(cp_machine *machine, const char *name);
/* Appends the names that the loader takes up before any dependency of the program. */
void cp_loader_preloads(cp_machine *machine, cp_vector *names);
/* The end of a sentence about a name for which there is no file. */
const char *cp_why_not_found(const char *name);

/* ---- link_map.c ---- */

/* The file that a program with no run path gets when it asks for this name, or NULL. */
cp_inspection *cp_loader_gives(cp_machine *machine, const char *name);

#endif
