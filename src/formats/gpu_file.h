/* Files that may hold GPU code and that no loader maps: objects, static libraries, cubins, fatbins
 * and PTX. */
#ifndef CP_GPU_FILE_H
#define CP_GPU_FILE_H

#include "formats/gpu_code.h"

typedef struct cp_gpu_file {
    cp_form form; /* CP_FORM_OTHER if it is none of those. */
    cp_gpu_code code;
    int major; /* Of the CUDA that compiled its machine code, or 0 if that does not show. */
} cp_gpu_file;

cp_gpu_file cp_read_gpu_file(cp_input *input);

#endif
