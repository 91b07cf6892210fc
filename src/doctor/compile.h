/* Whether CUDA code can be compiled here, by what the shell gives. Nothing is run. */
#ifndef CP_COMPILE_H
#define CP_COMPILE_H

#include "doctor/doctor.h"
#include "fix/toolchain.h"

/* ---- ptxas.c ---- */

void cp_check_ptxas(cp_doctor *doctor);

/* ---- host_compiler.c ---- */

/* Holds the host compiler and its glibc against the headers in `include`. Names the compiler, as in
 * "gcc 12", in `*name`. Returns the first thing that stops it, as a phrase, or NULL. */
const char *cp_check_host_compiler(cp_doctor *doctor, cp_candidate *nvcc, const char *include,
                                   cupath_severity severity, const char **name);

/* ---- build_variables.c ---- */

void cp_check_build_variables(cp_doctor *doctor);

#endif
