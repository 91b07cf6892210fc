/* Among the usable candidates, prefers what fits together. The search order breaks ties.
 *
 * Each file here calls only those above it. */
#ifndef CP_CHOICE_H
#define CP_CHOICE_H

#include "catalog/relations.h"
#include "machine/gpus.h"
#include "resolve/verdict.h"

/* ---- driver.c ---- */

/* The search for libcuda in every source. */
cp_search *cp_driver_search(cp_resolver *resolver);
/* Why a usable library of the driver is not the one that works here, or NULL. */
const char *cp_driver_misfit(cp_resolver *resolver, cp_candidate *library);
/* The first copy of a driver's library that works here, else the first that is usable. */
cp_candidate *cp_choose_driver(cp_resolver *resolver, cp_search *search);
/* Why it cannot work on a kernel module of version `host`, or NULL. */
const char *cp_misfit_on_module(cp_machine *machine, cp_candidate *library, const char *host);
/* The compat driver that the loader would take ahead of a stated one, fit or not; or NULL. */
cp_candidate *cp_compat_over_stated(cp_resolver *resolver);
/* Whether the machine shows no GPU to the process: it has no device nodes and no driver library,
 * and no driver or GPU is stated. Nothing that only running would need is an error there. */
bool cp_is_builder(cp_resolver *resolver);
/* Each cp_gpu that a program would see, and so none on a builder. cp_visibility_of() says more. */
const cp_vector *cp_visible_gpus(cp_resolver *resolver);
/* That of the libcuda which programs get, else the stated one or the kernel module's. NULL if it
 * is unknown, and on a builder. */
const char *cp_driver_version(cp_resolver *resolver);
/* Its first number, or 0. */
int cp_driver_branch(cp_resolver *resolver);
/* The newest CUDA release whose features it has. Past the table that is what it says itself, or
 * unknown. */
cp_version cp_driver_release(cp_resolver *resolver);
/* Why it cannot run that CUDA major, or NULL. */
const char *cp_driver_cannot_run(cp_resolver *resolver, int major);
/* Why the driver, or every visible GPU, cannot run that CUDA major; or NULL. A builder runs any. */
const char *cp_cannot_run(cp_resolver *resolver, int major);
/* The same, but also where only some of the GPUs that may be the visible one cannot. */
const char *cp_may_not_run(cp_resolver *resolver, int major);
/* The newest major up to `newest` that can run, or 0. */
int cp_newest_runnable_major(cp_resolver *resolver, int newest);
/* Why the driver's branch does not run this GPU at all, or NULL. */
const char *cp_driver_cannot_drive(cp_resolver *resolver, const cp_gpu *gpu);
/* Where nothing is known to stand in the way: why the tables cannot promise that this major runs
 * on the driver and this GPU, or NULL. The major may be 0, and the GPU NULL. */
const char *cp_past_tables(cp_resolver *resolver, int major, const cp_gpu *gpu);

/* ---- evidence.c ---- */

const cp_evidence *cp_evidence_of(cp_resolver *resolver);
const char *cp_evidence_text(cp_resolver *resolver);
/* Appends a cp_package for each installed client package, with its CUDA major as its number. */
void cp_client_packages_of(cp_resolver *resolver, cp_vector *packages);
/* The major to install for: the preferred one, else the newest that can run. */
int cp_major_to_install(cp_resolver *resolver);

/* ---- fit.c: each appends a cp_misfit for every way in which a usable candidate falls short ----
 */

/* Why it does not suit the driver or the GPUs, or NULL. */
const char *cp_hardware_misfit(cp_resolver *resolver, cp_candidate *candidate);
/* Against the machine and the CUDA major. */
void cp_fit_alone(cp_resolver *resolver, cp_candidate *candidate, cp_vector *misfits);
/* Against its product's chosen library. */
void cp_fit_lead(cp_resolver *resolver, cp_candidate *candidate, cp_candidate *library,
                 const char *arch, cp_vector *misfits);
/* The subject of a relation against the chosen anchor. */
void cp_fit_anchor(cp_resolver *resolver, cp_rule rule, cp_candidate *subject, cp_candidate *anchor,
                   cp_vector *misfits);
bool cp_breaks_rule(cp_resolver *resolver, cp_rule rule, cp_candidate *subject,
                    cp_candidate *anchor);

/* ---- choice.c ---- */

/* The answer, or NULL. Looks no further than the first candidate without a misfit. */
cp_candidate *cp_choose(cp_resolver *resolver, cp_search *search);
cp_candidate *cp_choose_named(cp_resolver *resolver, cupath_kind kind, const char *name);
/* Each cp_misfit of a usable candidate of `search`. */
const cp_vector *cp_misfits_of(cp_resolver *resolver, const cp_search *search,
                               cp_candidate *candidate);
/* Why the choice, or the lack of one, cannot be trusted: a place that the user named and that comes
 * before it cannot be reached. Else NULL. */
const char *cp_hidden_choice(cp_resolver *resolver, const cp_search *search);
/* Carries a search on to its last source, so that every candidate has its verdict. */
void cp_judge_all(cp_resolver *resolver, cp_search *search);
/* After cp_judge_all(): why a candidate was chosen, shadowed or rejected. */
const char *cp_reason_for(cp_resolver *resolver, const cp_search *search, cp_candidate *candidate);

/* ---- programs.c ---- */

/* Whether a program that asks the loader for its name gets this copy. */
bool cp_is_loaders_pick(cp_machine *machine, const cp_candidate *library);

/* The CUDA major that the names of the libraries ask for, nearest the root first; 0 if none does.
 */
int cp_major_of_link_map(const cp_link_map *map);
/* The same for the program at an absolute path; 0 for anything that is not a sound binary. */
int cp_major_needed_by(cp_machine *machine, const char *path);

#endif
