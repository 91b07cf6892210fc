/* The fields of a Python distribution's METADATA or PKG-INFO. */
#ifndef CP_METADATA_H
#define CP_METADATA_H

#include "base/map.h"
#include "formats/requirement.h"

typedef struct cp_metadata {
    const char *name, *version; /* As written, or NULL. */
    cp_vector requirements;     /* Of cp_requirement. Malformed ones are left out. */
    cp_vector extras;           /* Canonical names. */
    bool is_whole;              /* The empty line that ends the fields was seen. */
} cp_metadata;

/* `parsed` holds the requirements of earlier calls by their text, since many packages state the
 * same one. It may start empty. */
void cp_metadata_read(cp_arena *arena, const char *text, cp_map *parsed, cp_metadata *metadata);

/* Adds the requirements in an egg's requires.txt, which may be NULL. Older releases of setuptools
 * wrote them nowhere else. */
void cp_egg_requirements_read(cp_arena *arena, const char *text, cp_metadata *metadata);

#endif
