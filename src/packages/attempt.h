/* What loading.c and bindings.c share. */
#ifndef CP_ATTEMPT_H
#define CP_ATTEMPT_H

#include "packages/judging.h"

/* One entry point's load. It becomes the package's only if that variant is the one used. */
typedef struct cp_attempt {
    cp_judged *package;
    cp_link_map map;
    cp_vector faults, libraries, binaries;
    const char *doubt;
    bool is_at_import;
    bool is_plugin; /* Python does not import it, so the order of loading is unknown. */
} cp_attempt;

/* ---- loading.c ---- */

/* The file that the package or its host has loaded under this name before, or NULL. */
cp_inspection *cp_already_loaded(const cp_judged *package, const char *name);

/* ---- bindings.c ---- */

bool cp_has_fault_for(const cp_vector *faults, const char *soname);
/* A library has one fault, however many files ask for it. */
void cp_add_to_attempt(cp_attempt *load, cp_fault fault);
void cp_add_unloadable(cp_attempt *load, const cp_inspection *file);
void cp_check_binding(cp_attempt *load, const cp_binding *binding);

#endif
