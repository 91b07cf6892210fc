/* The findings that doctor and check share: those of the machine and of installed packages. */
#ifndef CP_PACKAGE_FINDINGS_H
#define CP_PACKAGE_FINDINGS_H

#include "judge/merge.h"

/* False, and no finding, where the problem is one file's. */
bool cp_report_merged(cupath_report *report, const cp_merged *merged);

#endif
