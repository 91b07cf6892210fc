/* What a file's own bytes say. Each path is read once in a survey. */
#ifndef CP_INSPECT_H
#define CP_INSPECT_H

#include "resolve/survey.h"

typedef struct cp_inspection {
    const char *path;
    cp_flaw flaw;
    const char *reason;
    cp_binary binary; /* Empty unless it is a library or a compiled program. */
    bool has_imports, has_exports, has_export_index, has_versions;
    cp_vector imports, exports, versions;
    cp_map export_index;
    struct cp_search_path *run_path; /* As this process would follow it, once that is known. */
} cp_inspection;

/* Judges the file as one of `kind`, apart from its surroundings. Never NULL. */
cp_inspection *cp_inspect(cp_survey *survey, cupath_kind kind, const char *path);

/* Reads a binary of this platform's format. */
void cp_read_native(cp_input *input, const char *path, cp_binary *binary);

/* Each cp_import, and each exported name. Empty if the tables cannot be read. */
const cp_vector *cp_imports_of(cp_survey *survey, cp_inspection *file);
const cp_vector *cp_exports_of(cp_survey *survey, cp_inspection *file);

/* False only on proof that the file does not define it. */
bool cp_may_export(cp_survey *survey, cp_inspection *file, const char *symbol);

/* A symbol version that `user` needs from `soname` and `provider` does not define, or NULL. */
const char *cp_missing_version(cp_survey *survey, const cp_binary *user, const char *soname,
                               cp_inspection *provider);

/* Whether this is a library of glibc itself. */
bool cp_is_glibc_library(const char *soname);

#endif
