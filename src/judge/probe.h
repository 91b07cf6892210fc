/* What really happened when a package was imported and used, and what that makes of its problems.
 */
#ifndef CP_PROBE_H
#define CP_PROBE_H

#include "judge/subject.h"

/* ---- probe_command.c ---- */

/* The words of the child that tries the package. None if it has no module or no interpreter. */
cp_vector cp_probe_command(const cp_subject *package);

/* ---- probe.c ---- */

/* Has the caller's child try a package whose needs are judged. Returns all of its problems as they
 * then stand, without their severity. Those that proved wrong go to the judge's `refuted`. */
cp_vector cp_problems_after_probe(cp_subject *package);

#endif
