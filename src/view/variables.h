/* The environment of what runs on a cached view, and the way back from it. */
#ifndef CP_VIEW_VARIABLES_H
#define CP_VIEW_VARIABLES_H

#include "view/places.h"

typedef struct cp_variable {
    const char *name, *value;
} cp_variable;

/* Appends each cp_variable that selects the view. `config` is from outside views. */
void cp_view_variables(cp_arena *arena, const cp_config *config, const cp_view *view,
                       cp_vector *variables);

/* Appends only those that --gpu asks for. */
void cp_gpu_variables(cp_arena *arena, const cp_config *config, cp_vector *variables);

/* In script.c. */
const char *cp_script_for(cp_arena *arena, const char *shell, const cp_vector *variables);

#endif
