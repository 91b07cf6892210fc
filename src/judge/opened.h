/* The libraries of NVIDIA's that a file opens by name, and so misses only when it first uses them.
 */
#ifndef CP_OPENED_H
#define CP_OPENED_H

#include "loader/link_map.h"
#include "resolve/resolver.h"

/* A request that stands for more names, which are all missing: a library's other parts, or the
 * user's alternatives to it. */
typedef struct cp_name_list {
    const cp_binding *binding;
    cp_vector others;
    bool needs_all;
} cp_name_list;

/* Maps the parts that NVIDIA's libraries open at run time, and appends each cp_name_list. */
void cp_map_parts(cp_resolver *resolver, cp_link_map *map, cp_vector *lists);
/* The same, with all that the map's other files name among their strings. */
void cp_map_opened_names(cp_resolver *resolver, cp_link_map *map, cp_vector *lists);

/* That of the runtime within a file, or of NVIDIA's library. 0 if there is none. */
int cp_major_of_object(cp_machine *machine, const cp_object *object);
/* The CUDA major that the root of a map is for, by the libraries that are linked or else by a
 * static runtime or the libraries that are opened. 0 if nothing shows one. */
int cp_major_of_root(const cp_link_map *map);

/* False on a builder, and where a GPU is stated for a machine that has no driver of its own. */
bool cp_expects_driver(cp_resolver *resolver);

#endif
