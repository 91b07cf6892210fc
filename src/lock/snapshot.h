/* This machine as a lock's entries. */
#ifndef CP_SNAPSHOT_H
#define CP_SNAPSHOT_H

#include "formats/lock.h"
#include "report/report.h"
#include "resolve/resolver.h"

/* Appends a cp_lock_entry for the driver, the packages and everything that is chosen. A bad
 * override is a fault. */
void cp_snapshot(cp_resolver *resolver, cp_vector *entries);

/* What tells this build of a file from any other, or NULL. Part of the lock format: it must give
 * the same answer in every release. */
const char *cp_build_identity(cp_resolver *resolver, const cp_candidate *candidate);
const char *cp_file_identity(cp_machine *machine, const cp_inspection *file);

/* Reports how this machine differs from a lock. */
void cp_report_differences(cp_resolver *resolver, const cp_lock *lock, cupath_report *report);

/* ---- file.c ---- */

/* Reads a lock that the user names. The path is this host's, whichever machine is judged. */
cp_lock cp_lock_from_file(cp_arena *arena, const char *path);

/* Appends an entry, unless its name cannot stand in a lock. */
void cp_add_lock_entry(cp_arena *arena, cp_lock_entry draft, cp_vector *entries);

/* ---- packages.c ---- */

void cp_snapshot_packages(cp_resolver *resolver, cp_vector *entries);

/* ---- hardware.c ---- */

/* Appends an entry for the driver, its kernel module and each model of GPU. */
void cp_snapshot_hardware(cp_resolver *resolver, cp_vector *entries);
/* The version of the lock's driver, or NULL. */
const char *cp_locked_driver(const cp_lock *lock);
/* A cp_gpu for each of the lock's models, with `bus` as its address. */
cp_vector cp_locked_gpus(cp_arena *arena, const cp_lock *lock, const char *bus);
/* Reports a model that only one of the two has. */
void cp_compare_gpus(cp_machine *machine, const cp_lock *lock, cupath_report *report);

enum {
#define CP_CODE(constant, ...) constant,
#include "lock/codes.h"
#undef CP_CODE
};

extern const cp_code cp_lock_codes[];

#endif
