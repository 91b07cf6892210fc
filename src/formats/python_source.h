/* What a module of Python's does as it is imported, read line by line. Nothing is evaluated. */
#ifndef CP_PYTHON_SOURCE_H
#define CP_PYTHON_SOURCE_H

#include "base/vector.h"

/* When a statement runs, the surest first. */
typedef enum cp_when {
    CP_RUNS_ALWAYS,
    CP_RUNS_GUARDED, /* In a `try` whose handlers let the import go on. */
    CP_RUNS_MAYBE,   /* Under a condition, or in a function. */
    CP_RUNS_UNSEEN,  /* For callers: no such statement was found. */
} cp_when;

typedef struct cp_python_import {
    const char *name; /* Dotted, with its leading dots. It may end in what is no module. */
    cp_when when;
} cp_python_import;

/* A call such as CDLL("libx.so") or load_library("x"), which has a literal as its first argument.
 */
typedef struct cp_python_load {
    const char *name;
    bool asks_loader; /* The name goes to the system's loader as it is. */
    cp_when when;
    const char *source; /* The reader leaves this to its caller. */
} cp_python_load;

typedef struct cp_python_source {
    cp_vector imports, loads;
} cp_python_source;

/* False only where it has no cp_python_load. This takes far less time than reading it. */
bool cp_may_load_libraries(const char *text);

cp_python_source cp_python_source_read(cp_arena *arena, const char *text);

#endif
