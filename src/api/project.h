/* doctor and check only read, so they may take the environment of the working directory. */
#ifndef CP_API_PROJECT_H
#define CP_API_PROJECT_H

#include "report/report.h"
#include "resolve/resolver.h"
#include "sources/project.h"

/* Makes the call judge that environment, unless it runs code or the user has named or activated
 * another. It comes before any other work. Gives the project to report, or NULL. */
const cp_project *cp_enter_project(cp_resolver *call, bool runs_code);

/* The same for a requirement list, whose project needs no environment yet. `input` is what was
 * piped in, or NULL. */
void cp_enter_project_of_list(cp_resolver *call, const char *input, size_t size);

/* Says whether the call has judged that environment. */
void cp_report_project(cp_resolver *call, const cp_project *project, cupath_report *report);

#endif
