/* Where a package's own Python looks for libraries, besides the loader. */
#ifndef CP_PRELOADS_H
#define CP_PRELOADS_H

#include "judge/subject.h"

/* The copy that it loads by path in place of the loader's pick, or NULL. */
const char *cp_preloaded_copy(const cp_subject *package, const cp_component *library,
                              const char *soname, const cp_pick *pick);

/* A library that another binary of its own, or of a package that it requires, goes by; or NULL. */
const char *cp_copy_among_packages(const cp_subject *package, const char *name);

/* The directory in which NVIDIA's wheel for this major has, or would have, the library. */
const char *cp_wheel_dir_of(const cp_subject *package, const cp_component *library, int major);

/* Whether it would find that wheel's library with no help. */
bool cp_finds_wheel(const cp_subject *package, const cp_component *library, int major);

/* Whether its Python seems to add a toolkit's directory to Windows' search. */
bool cp_may_add_dll_directory(const cp_subject *package);

bool cp_uses_pathfinder(const cp_subject *package);

/* The nearest demand on a wheel of this library, by it or by a package that it requires; or NULL.
 */
const cp_demand *cp_demand_for_library(const cp_subject *package, const cp_component *library);

/* The oldest version that a demand, which may be NULL, allows. */
cp_version cp_least_version_of(const cp_demand *demand);

/* The resolver's own candidate for this file, with its verdict, or else a new one. */
cp_candidate *cp_copy_at(cp_resolver *resolver, const cp_component *library, const char *path);

/* Usable, or ruled out only by an option of cupath's, which no package heeds. */
bool cp_is_sound(cp_resolver *resolver, cp_candidate *copy);

#endif
