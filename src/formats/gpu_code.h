/* The GPU code that a program or library carries. */
#ifndef CP_GPU_CODE_H
#define CP_GPU_CODE_H

#include "formats/fatbin.h"
#include "formats/sections.h"

/* The fatbins of a file that were all built for the same targets. */
typedef struct cp_target_set {
    size_t fatbin_count;
    bool is_relocatable; /* From before the device link: the driver may link these anew. */
    size_t image_count;
    cp_image images[]; /* Cubins first, then by architecture. */
} cp_target_set;

/* All zeros is a file without GPU code. Fatbins that hold no kernel are left out. */
typedef struct cp_gpu_code {
    cp_vector sets;     /* Of cp_target_set. */
    bool is_incomplete; /* Some of it is damaged or past a limit, so an absence proves nothing. */
    bool is_zeroed;     /* Its section holds only zeros. It then has one image of unknown kind. */
} cp_gpu_code;

/* What the CUDA runtime would register. It takes one small read for each image. */
cp_gpu_code cp_read_gpu_code(cp_input *input, const cp_vector *sections);

/* Fatbins, cubins and PTX text among the file's other data, which it would hand to the driver by
 * itself. It takes a search of all that data. */
cp_gpu_code cp_search_gpu_code(cp_input *input, const cp_vector *sections);

/* The architecture and suffix of what follows "sm_", as in "90a". */
cp_image cp_target_named(const char *number);

/* The order of a set's images, for qsort(). */
int cp_compare_images(const void *a, const void *b);

#endif
