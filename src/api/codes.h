/* The stable codes of findings. Each feature keeps its own table and has a line below. */
#ifndef CP_CODES_H
#define CP_CODES_H

#include "check/check.h"
#include "doctor/codes.h"
#include "doctor/compile.h"
#include "doctor/gpu_fit.h"
#include "lock/snapshot.h"
#include "packages/packages.h"

/* X(doctor) stands for the array `cp_doctor_codes`. */
/* clang-format off */
#define CP_CODE_TABLES(X) \
    X(doctor)             \
    X(compile)            \
    X(gpu_fit)            \
    X(check)              \
    X(packages)           \
    X(lock)               \
    /* Add a table above. */
/* clang-format on */

#endif
