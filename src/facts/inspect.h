/* What a file's own bytes say. Each path is read once. */
#ifndef CP_INSPECT_H
#define CP_INSPECT_H

#include "catalog/lookup.h"
#include "formats/binary.h"
#include "machine/disk.h"

/* Why a file cannot work. Those from CP_FLAW_OTHER_LIBRARY on are found in resolve/. */
typedef enum cp_flaw {
    CP_FLAW_NONE,
    CP_FLAW_MISSING,
    CP_FLAW_NOT_A_FILE,
    CP_FLAW_UNREADABLE,
    CP_FLAW_EMPTY,
    CP_FLAW_TRUNCATED,
    CP_FLAW_FORMAT,
    CP_FLAW_PROCESSOR,
    CP_FLAW_GLIBC,
    CP_FLAW_STUB,
    CP_FLAW_NOT_EXECUTABLE,
    CP_FLAW_OTHER_LIBRARY,
    CP_FLAW_OLD_DRIVER,
    CP_FLAW_EXCLUDED, /* By --cuda or an override: nothing is wrong with the file. */
    CP_FLAW_PART,
    CP_FLAW_DEPENDENCY,
    CP_FLAW_HEADER_MAJOR,
} cp_flaw;

typedef struct cp_inspection {
    const char *path;
    cp_file_info info;
    cp_flaw flaw;
    const char *reason;
    cp_binary binary; /* Empty unless it is a library or a compiled program. */
    const cp_vector *imports, *exports, *versions; /* Each is read on first use. */
    cp_map export_index;
    size_t lookups; /* How many symbols were sought in it. */
} cp_inspection;

/* Judges the file as one of `kind`, apart from its surroundings. Never NULL. */
cp_inspection *cp_inspect(cp_machine *machine, cupath_kind kind, const char *path);

/* Whether it was inspected and has no flaw, or is a library whose bytes did not matter. */
bool cp_is_known_sound(cp_machine *machine, const char *path);

/* Stands for a library that is known to be sound, and whose needs are met. */
cp_inspection *cp_unread_library(cp_machine *machine, const char *path);

/* Each cp_import, and each exported name. Empty if the tables cannot be read. */
const cp_vector *cp_imports_of(cp_machine *machine, cp_inspection *file);
const cp_vector *cp_exports_of(cp_machine *machine, cp_inspection *file);

/* False also if its tables cannot be read. */
bool cp_exports(cp_machine *machine, cp_inspection *file, const char *symbol);
/* Each cp_import of the list that it does not export. */
cp_vector cp_not_defined_by(cp_machine *machine, cp_inspection *file, const cp_vector *imports);

/* The names of the symbol versions that it defines. */
const cp_vector *cp_versions_defined_by(cp_machine *machine, cp_inspection *file);
/* Whether the file, or the one that it links to, is in a directory named `stubs`. */
bool cp_lies_among_stubs(cp_machine *machine, const char *path);

/* Whether this is a library of glibc itself. */
bool cp_is_glibc_library(const char *soname);

#endif
