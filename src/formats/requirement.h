/* What one Python package asks of another, as in `jax[cuda12]>=0.4; python_version < "3.13"`. */
#ifndef CP_REQUIREMENT_H
#define CP_REQUIREMENT_H

#include "formats/pep440.h"

typedef struct cp_requirement {
    const char *name;   /* Canonical. */
    cp_vector extras;   /* Canonical names. */
    cp_vector clauses;  /* Of cp_clause. None for a URL. */
    const char *marker; /* Its text, or NULL. */
} cp_requirement;

/* As an index spells a package or an extra: lower case, and one dash for any run of -, _ and . */
const char *cp_canonical_name(cp_arena *arena, const char *name);

/* NULL if it is malformed. The marker is checked only when it is evaluated. */
cp_requirement *cp_requirement_parse(cp_arena *arena, const char *text);

/* Without its marker. */
const char *cp_requirement_text(cp_arena *arena, const cp_requirement *requirement);

#endif
