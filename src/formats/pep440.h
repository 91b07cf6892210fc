/* Python packages' versions and version specifiers, as the packaging specifications define them. */
#ifndef CP_PEP440_H
#define CP_PEP440_H

#include "base/vector.h"

#include <stdint.h>

enum {
    CP_RELEASE_PARTS = 12
};

/* As in 1!2.5.1rc2.post3.dev4+cu124. An absent `pre`, `post` or `dev` is -1. */
typedef struct cp_pep440 {
    int64_t epoch;
    int count;
    int64_t release[CP_RELEASE_PARTS];
    int phase; /* Of `pre`: 0 for alpha, 1 for beta, 2 for a release candidate. */
    int64_t pre, post, dev;
    const char *local; /* Into the text that was parsed, or NULL. */
} cp_pep440;

/* False unless all of `text` is a version. Numbers may have up to 18 digits. */
bool cp_pep440_parse(const char *text, cp_pep440 *version);
int cp_pep440_compare(const cp_pep440 *a, const cp_pep440 *b);

/* One clause of a specifier, as in ">=9.8" or "==12.*". */
typedef struct cp_clause {
    const char *relation, *version;
} cp_clause;

/* Appends the cp_clause of each item of a list such as ">=9.8, <10". False if one is malformed. */
bool cp_specifier_parse(cp_arena *arena, const char *text, cp_vector *clauses);

/* The same for a specifier of cupath's own, which is sound. */
cp_vector cp_clauses_of(cp_arena *arena, const char *specifier);

/* Whether an installed version meets every clause. A pre-release counts, as it does for pip. */
bool cp_specifier_allows(cp_arena *arena, const cp_vector *clauses, const char *version);

const char *cp_specifier_text(cp_arena *arena, const cp_vector *clauses);

/* Whether some version could meet the clauses of both. Where that is unsure, true. */
bool cp_specifiers_overlap(cp_arena *arena, const cp_vector *a, const cp_vector *b);

#endif
