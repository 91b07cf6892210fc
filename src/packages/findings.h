/* A package's fault as a finding, for doctor and for check. */
#ifndef CP_PACKAGE_FINDINGS_H
#define CP_PACKAGE_FINDINGS_H

#include "check/check.h"
#include "packages/packages.h"

/* That of its first fault, whatever other packages there are. */
cupath_severity cp_severity_of_package(const cp_judged *package);

/* Reports the first fault of one of `packages`, with its remedy. */
void cp_report_package(cupath_report *report, const cp_judged *package, const cp_vector *packages,
                       cupath_severity severity);

/* A framework's own source shows what its binaries do not: the libraries that it preloads, and the
 * names that it puts together at run time. So one that check is given by name gets doctor's verdict
 * as its unit's `framework`. Comes before the files' findings. */
void cp_judge_named_frameworks(cp_check *check);

#endif
