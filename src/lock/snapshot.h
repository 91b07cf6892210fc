/* This machine as a lock's entries. */
#ifndef CP_SNAPSHOT_H
#define CP_SNAPSHOT_H

#include "formats/lock.h"
#include "report/report.h"
#include "resolve/resolver.h"

/* Appends a cp_lock_entry for the driver and for everything that is chosen. A bad override is a
 * fault. */
void cp_snapshot(cp_resolver *resolver, cp_vector *entries);

/* What tells this build of a file from any other, or NULL. Part of the lock format: it must give
 * the same answer in every release. */
const char *cp_build_identity(cp_resolver *resolver, const cp_candidate *candidate);

/* Reports how this machine differs from a lock's entries. */
void cp_report_differences(cp_resolver *resolver, const cp_vector *locked, cupath_report *report);

extern const cp_code cp_lock_codes[];

#endif
