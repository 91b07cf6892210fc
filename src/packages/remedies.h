/* The ways to fix a package. Each gives an empty cp_remedy where it does not apply. */
#ifndef CP_REMEDIES_H
#define CP_REMEDIES_H

#include "judge/needs.h"
#include "judge/preloads.h"
#include "packages/nodes.h"
#include "packages/remedy.h"

static inline bool cp_can_be_run(const cp_fix *fix) {
    return fix && !fix->obstacle;
}

/* `problem` may be NULL. */
static inline bool cp_is_about_hardware(const cp_problem *problem) {
    return problem && (problem->package_code == CP_PACKAGE_OLD_DRIVER ||
                       problem->package_code == CP_PACKAGE_WRONG_GPU);
}

/* ---- installs.c ---- */

/* NAME[EXTRAS]VERSIONS, from a list of extras that may be NULL. */
const char *cp_requirement_for(cp_arena *arena, const char *name, const char *extras,
                               const char *versions);
/* The same for the version that is installed, with the extras that bring this major. */
const char *cp_same_version_for(const cp_subject *package, int major);

/* Installs into the package's environment. Every other package with pins of NVIDIA's wheels is
 * named too, so that the installer keeps those. */
const cp_fix *cp_install_beside(const cp_subject *package, const cp_vector *packages,
                                const char *options, cp_vector requirements);

const cp_fix *cp_reinstall(const cp_subject *package, const cp_distribution *distribution);

/* Whether the installed wheel of a library is not what the package requires. */
bool cp_is_unmet(const cp_subject *package, const cp_component *library);

/* The conda environment that the package came with, or NULL if it is a wheel. */
const char *cp_conda_home_of(const cp_subject *package);

/* Installs it anew in an environment of its own. */
cp_remedy cp_move_out(const cp_subject *package, const cp_distribution *other);

/* Whether a package does not suit the hardware, and so must change its build whatever else does. */
bool cp_must_change(const cp_vector *packages, const cp_distribution *distribution);

/* Whether it is a framework that stays as it is, and pins NVIDIA's wheels. */
bool cp_keeps_pins(const cp_subject *package, const cp_vector *packages);

/* The package that needs a distribution, other than this one; or NULL. */
const cp_distribution *cp_other_user_of(const cp_subject *package, const cp_distribution *needed);

/* ---- builds.c ---- */

/* An environment has one cuDNN, so the packages that need it must agree on the majors of both. Of
 * `packages`, those that must change their build do not count. */
bool cp_shares_cudnn(const cp_subject *package, const cp_vector *packages, int major,
                     const char *cudnn);
/* The Python of a site directory, as in "3.13t", or NULL. */
const char *cp_python_tag_of(cp_machine *machine, const char *site);
/* For any build of an installed package but the one that it is. */
cp_build_request cp_request_for(const cp_subject *package);
/* Each cp_build_choice but the installed one that suits the machine and leaves the others their
 * cuDNN, the best first. */
cp_vector cp_other_builds(const cp_subject *package, const cp_vector *packages);

/* ---- conda_build.c ---- */

cp_remedy cp_conda_build(const cp_subject *package, const cp_vector *packages, const char *prefix);

/* ---- reconcile.c ---- */

/* For two packages whose wheels overwrite each other: one major for both, or else an environment
 * for each. */
cp_remedy cp_reconcile(const cp_subject *package, const cp_vector *packages,
                       const cp_distribution *other);

/* ---- pins.c ---- */

/* For a package of a requirement list. */
cp_remedy cp_pins_for(const cp_subject *package);

/* ---- rebuild.c ---- */

/* What a build of an extension must be for to fit its host, and how to make one. */
cp_remedy cp_rebuild_extension(const cp_subject *package);

/* ---- other_build.c ---- */

/* Another build, for this driver and GPU. */
cp_remedy cp_other_build(const cp_subject *package, const cp_vector *packages);
/* The build of an extension for its host. */
cp_remedy cp_build_for_host(const cp_subject *package, const cp_vector *packages);
/* A newer release of the framework whose pin holds a library back. */
cp_remedy cp_newer_neighbour(const cp_subject *package, const cp_vector *packages,
                             const cp_problem *problem);

/* ---- other_libraries.c ---- */

cp_remedy cp_supply_other_libraries(const cp_subject *package);

/* ---- trial.c ---- */

/* A package whose verdict that library path would make worse, or NULL. With `must_fix`, this one
 * unless it then has all its libraries. */
const cp_subject *cp_who_would_suffer(const cp_subject *package, const char *library_path,
                                      bool must_fix);

/* ---- supplies.c ---- */

/* Installs the libraries that it lacks, and puts good copies where it looks. */
cp_remedy cp_supply_libraries(const cp_subject *package);
/* The same for what another of its builds will need. */
cp_remedy cp_supply_for_build(const cp_subject *package, int major);
cp_remedy cp_supply_headers(const cp_subject *package, const cp_problem *problem);
/* A requirement for each library whose newest release has dropped the GPU. */
cp_vector cp_bounds_for_gpu(const cp_subject *package, const char *libraries, int major);

#endif
