/* The places to search, in order. A source has one or more stages, each worked out on first use. */
#ifndef CP_PLACES_H
#define CP_PLACES_H

#include "catalog/layouts.h"
#include "machine/disk.h"

typedef struct cp_place {
    cupath_source source;
    cp_layout layout;
    const char *root;
    const char *variable;      /* The one that named it, or NULL. */
    const cp_product *product; /* The only product that it holds, or NULL. */
    bool is_unreachable;       /* The user named it for CUDA, and it does not answer. */
} cp_place;

/* A stage while it is being filled. `variable` and `product` go into each place that is added. */
typedef struct cp_stage {
    cp_machine *machine;
    cupath_source source;
    cp_vector places;
    const char *variable;
    const cp_product *product;

    const char *wheel_dirs; /* For the wheel source: the list of top directories that count. */
} cp_stage;

void cp_add_place(cp_stage *stage, cp_layout layout, const char *root);

/* Adds the toolkit at `root`, with its sister directories where it is part of the HPC SDK. */
void cp_add_toolkit(cp_stage *stage, const char *root);

/* Adds the toolkits of one release of the HPC SDK. */
void cp_add_sdk(cp_stage *stage, const char *release);

/* Appends the installations that a value of CUDA_HOME or its like stands for: the literal value if
 * that is one, and what was meant by a list, quotes or a path inside one. */
void cp_homes_meant(cp_machine *machine, const char *value, cp_vector *roots);

void cp_wheel_places(cp_stage *stage);
void cp_active_conda_places(cp_stage *stage);
void cp_own_conda_places(cp_stage *stage);
void cp_library_path_places(cp_stage *stage);
void cp_product_home_places(cp_stage *stage);
void cp_cuda_path_places(cp_stage *stage);
void cp_cuda_home_places(cp_stage *stage);
void cp_loader_cache_places(cp_stage *stage);
void cp_default_dir_places(cp_stage *stage);
void cp_driver_places(cp_stage *stage);
void cp_standard_places(cp_stage *stage);

#endif
