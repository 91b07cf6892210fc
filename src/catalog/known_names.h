/* The file names that NVIDIA's libraries have gone by, for a directory that cannot be listed. */
#ifndef CP_KNOWN_NAMES_H
#define CP_KNOWN_NAMES_H

#include "base/vector.h"
#include "catalog/catalog.h"

/* Those of the library and of its run-time parts. Most never existed. */
cp_vector cp_known_file_names(cp_arena *arena, const cp_component *library);

#endif
