/* What a package's name, records and Python show of a use of CUDA that no binary of its shows. */
#ifndef CP_SIGNS_H
#define CP_SIGNS_H

#include "formats/python_source.h"
#include "judge/entry_points.h"

/* The listed library that a load names, or NULL. */
const cp_component *cp_library_loaded_by(const cp_python_load *load);

/* Adds what it compiles with and what its Python opens to what its binaries show. */
void cp_add_signs(cp_machine *machine, cp_distribution *distribution,
                  cp_package_contents *contents);

#endif
