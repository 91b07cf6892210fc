/* Which library names are NVIDIA's. A prefix is no proof: libcustom.so starts as libcusolver.so
 * does. Each function takes a file name or a path, and sees through the names that wheels give to
 * their own copies. */
#ifndef CP_NVIDIA_NAMES_H
#define CP_NVIDIA_NAMES_H

#include <stdbool.h>

/* The libraries that cuDNN opens at run time, as in "cudnn_graph", up to a NULL. */
extern const char *const cp_cudnn_parts[];

/* Whether NVIDIA is known to ship a library of this name. */
bool cp_is_nvidia_name(const char *name);

/* Whether programs that open this library of NVIDIA's at run time usually do without it. */
bool cp_is_optional_name(const char *name);

/* The file name of one of the driver's libraries for video and graphics, which have no row, by its
 * short name or the linker's. NULL for any other. */
const char *cp_driver_feature_named(const char *name);

#endif
