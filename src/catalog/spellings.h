/* The other ways in which people write a kind or a component. */
#ifndef CP_SPELLINGS_H
#define CP_SPELLINGS_H

#include "catalog/catalog.h"

/* Whether `word` is a name for `kind`, as "library" is for lib. */
bool cp_spells_kind(const char *word, cupath_kind kind);

/* The component that goes by this name, by the name of its file, or by what a linker takes, as in
 * -lcudart. NULL if there is none. A library's file name with ".so" is not looked up here. */
const cp_component *cp_component_spelt(cp_arena *arena, cupath_kind kind, const char *name);

/* The headers that a file such as cublas_v2.h or cub/cub.cuh would be among, or NULL. */
const cp_component *cp_headers_with_file(cp_arena *arena, const char *file);

#endif
