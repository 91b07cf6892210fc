/* What the dynamic loader has loaded, and where it would look. */
#ifndef CP_SOURCES_LOADER_H
#define CP_SOURCES_LOADER_H

#include "sources/machine.h"

#define CP_LIBRARY_PATH CP_PER_OS("LD_LIBRARY_PATH", "PATH")

/* Each cp_module of this process, the program first. */
const cp_vector *cp_modules(cp_machine *machine);

/* The loaded library that owns this soname, or NULL. */
const cp_module *cp_module_named(cp_machine *machine, const char *soname);
const char *cp_module_path(cp_machine *machine, const cp_module *module);

const cp_vector *cp_library_path(cp_machine *machine);

/* Appends the loader's default directories, without a look at the disk. */
void cp_name_default_dirs(cp_machine *machine, cp_vector *dirs);

/* Those of them that exist, each under its first name. */
const cp_vector *cp_default_dirs(cp_machine *machine);

const cp_ldcache *cp_loader_cache(cp_machine *machine);

extern const char cp_loader_cache_path[]; /* Empty where the loader has no cache. */

/* Appends the directories of the run path of the file at `owner`. Returns false if it had to leave
 * one out because only the loader knows what it means. */
bool cp_run_path_dirs(cp_machine *machine, const char *run_path, const char *owner,
                      cp_vector *dirs);

/* The same for the running program's RPATH or RUNPATH. */
bool cp_program_dirs(cp_machine *machine, const char *run_path, cp_vector *dirs);

#endif
