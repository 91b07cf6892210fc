/* Whether CUDA code can be compiled here, by what the shell gives. Nothing is run. */
#ifndef CP_COMPILE_H
#define CP_COMPILE_H

#include "doctor/doctor.h"
#include "fix/toolchain.h"

/* ---- ptxas.c ---- */

void cp_check_ptxas(cp_doctor *doctor);

/* ---- build_variables.c ---- */

void cp_check_build_variables(cp_doctor *doctor);

#endif
