/* Which components of different products must agree. */
#ifndef CP_RELATIONS_H
#define CP_RELATIONS_H

#include "catalog/catalog.h"

typedef enum cp_rule {
    CP_NO_OLDER, /* The subject's X.Y is at least the anchor's. */
    CP_NO_NEWER, /* The subject's X.Y is at most the anchor's. */
    CP_SERVES,   /* The subject has every symbol that the anchor takes from it. */
    /* These two hold where the anchor, a tool, runs. They play no part in the choice. */
    CP_SAME_RELEASE, /* The subject's X.Y is the anchor's. */
    CP_COMES_WITH,   /* The anchor uses the subject of its own installation. */
} cp_rule;

/* An anchor that is a library is chosen first and the subject is then fitted to it. No anchor is
 * itself a subject, so choices never wait on each other. */
typedef struct cp_relation {
    cupath_kind subject_kind;
    const char *subject;
    cp_rule rule;
    const char *anchor;
} cp_relation;

extern const cp_relation cp_relations[];
extern const size_t cp_relation_count;

const cp_component *cp_subject_of(const cp_relation *relation);
/* Whether nvcc needs this component, like all of its product but the library, from its own release.
 */
bool cp_goes_with_nvcc(const cp_component *component);

/* Python packages that are built for one CUDA major, most telling first. In a name, `#` is that
 * major; without one, the package's version starts with it. */
extern const char cp_client_packages[];

/* List of conda's packages that hold nothing, and only bound the CUDA of others. */
extern const char cp_conda_bounds[];

#endif
