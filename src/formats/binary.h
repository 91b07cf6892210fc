/* What a shared library or program says about itself, whatever its format. */
#ifndef CP_BINARY_H
#define CP_BINARY_H

#include "base/map.h"
#include "formats/input.h"

/* "FILE must define the symbol version NAME". */
typedef struct cp_version_need {
    const char *file, *name;
    unsigned index;
    bool weak;
} cp_version_need;

typedef struct cp_binary {
    cp_form form;        /* The rest is complete only where this is CP_FORM_SOUND. */
    const char *machine; /* For people, such as "64-bit Arm". */
    bool is_library;     /* The loader can load it into a process. */
    bool skips_default_dirs;
    const char *soname, *rpath, *runpath, *interpreter; /* Each may be NULL. */
    cp_vector needed;                                   /* Names of libraries. */
    cp_vector delayed;       /* Those that Windows loads on first call. */
    cp_vector version_needs; /* Of cp_version_need. */
    struct cp_elf_layout *elf;
    struct cp_pe_layout *pe;
} cp_binary;

static inline bool cp_is_binary(const cp_binary *binary) {
    return binary->elf || binary->pe;
}

/* A symbol, not weak, that must be defined elsewhere. `need` says where, if the file does. */
typedef struct cp_import {
    const char *name;
    const cp_version_need *need;
} cp_import;

#endif
