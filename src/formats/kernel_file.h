/* Files that may hold GPU code and that no loader maps: objects, static libraries, cubins, fatbins
 * and PTX. */
#ifndef CP_KERNEL_FILE_H
#define CP_KERNEL_FILE_H

#include "formats/gpu_code.h"

typedef struct cp_kernel_file {
    cp_form form; /* CP_FORM_OTHER if it is none of those. */
    cp_gpu_code code;
    int major; /* Of the CUDA that compiled its machine code, or 0 if that does not show. */
} cp_kernel_file;

cp_kernel_file cp_read_kernel_file(cp_input *input);

#endif
