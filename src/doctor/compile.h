/* Whether CUDA code can be compiled here, by what the shell gives. Nothing is run. */
#ifndef CP_COMPILE_H
#define CP_COMPILE_H

#include "doctor/doctor.h"
#include "fix/toolchain.h"

/* Indexes into cp_compile_codes. */
typedef enum cp_compile_code {
    CP_NEW_HOST_COMPILER,
    CP_NEW_GLIBC,
    CP_NVCC_FRAMEWORK,
    CP_CONDA_HOME,
    CP_STALE_VIEW,
    CP_NO_PLAIN_DRIVER,
    CP_COMPILE_CODE_COUNT
} cp_compile_code;

extern const cp_code cp_compile_codes[];

/* ---- compile_codes.c ---- */

void cp_flag_compile(cp_doctor *doctor, cp_compile_code code, cupath_severity severity,
                     const char *message, const char *path, const cp_fix *fix);

/* ---- ptxas.c ---- */

void cp_check_ptxas(cp_doctor *doctor);

/* ---- host_compiler.c ---- */

/* Holds the host compiler and its glibc against the headers in `include`. Names the compiler, as in
 * "gcc 12", in `*name`. Returns the first thing that stops it, as a phrase, or NULL. */
const char *cp_check_host_compiler(cp_doctor *doctor, cp_candidate *nvcc, const char *include,
                                   cupath_severity severity, const char **name);

/* ---- build_variables.c ---- */

void cp_check_build_variables(cp_doctor *doctor);

/* ---- compilers.c ---- */

typedef struct cp_compile_state {
    bool is_ready;
    const char *reason; /* What compiles, or what stops it. */
    const cp_fix *fix;  /* Where there is no nvcc, and so no finding to hold the fix. */
} cp_compile_state;

/* What cp_check_compilers() concluded. */
cp_compile_state cp_compile_state_of(cp_doctor *doctor);

/* The tool of this name that the shell runs, or that lies in `dir` if that is not NULL. */
cp_candidate *cp_tool_at(cp_doctor *doctor, const char *name, const char *dir);

#endif
