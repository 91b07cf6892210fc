/* The files that go with a component and have no name of their own in the catalog. Installations
 * keep many products in one directory, and a view must take each file from its own product's. */
#ifndef CP_COMPANIONS_H
#define CP_COMPANIONS_H

#include "base/vector.h"
#include "catalog/catalog.h"

/* For cp_owner_of_header(): which entries of an include directory each header component has. */
cp_vector cp_header_claims(cp_arena *arena);

/* The component that an entry of an include directory belongs to, or NULL. */
const cp_component *cp_owner_of_header(const cp_vector *claims, const char *entry);

/* The list of patterns for the files beside a library that it opens or that builds take with it. */
const char *cp_companion_patterns(cp_arena *arena, const cp_component *library);

extern const char cp_compiler_neighbours[]; /* What nvcc looks for beside itself. */
extern const char cp_cccl_packages[];       /* CCCL's CMake packages. */
extern const char cp_cccl_package_dirs[]; /* Where they are, from the include directory's parent. */

#endif
