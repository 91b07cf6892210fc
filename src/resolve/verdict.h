/* Rejects what cannot work. Only proof rejects: what cannot be classified stays a candidate. */
#ifndef CP_VERDICT_H
#define CP_VERDICT_H

#include "loader/link_map.h"
#include "resolve/resolver.h"

/* ---- eligible.c ---- */

/* The next candidate from `*index` that may be the answer, or NULL: a usable loaded copy where
 * there is one, else the override where there is one, else any usable copy. */
cp_candidate *cp_next_eligible(cp_resolver *resolver, cp_search *search, size_t *index);

/* The usable copy of `component` in the installation of `library`, or NULL. */
cp_candidate *cp_own_copy(cp_resolver *resolver, cp_candidate *library,
                          const cp_component *component, const char *arch);

/* ---- dependencies.c ---- */

/* Whether it could work, whatever else is chosen. If not, its flaw and reason are set. */
bool cp_is_usable(cp_resolver *resolver, cp_candidate *candidate);

void cp_reject(cp_resolver *resolver, cp_candidate *candidate, cp_flaw flaw, const char *reason);

/* The component that a library means by `soname`, or NULL if that is not NVIDIA's. */
const cp_component *cp_dependency_named(cp_resolver *resolver, const cp_candidate *user,
                                        const char *soname);

/* Why `provider` cannot be the `soname` that `user` needs, or NULL if it can. */
const char *cp_cannot_serve(cp_resolver *resolver, cp_candidate *provider, cp_candidate *user,
                            const char *soname);

/* The loaded library that owns `soname`, or NULL. */
cp_candidate *cp_loaded_owner(cp_resolver *resolver, const cp_component *component,
                              const char *soname);

typedef struct cp_dependency {
    const cp_component *component;
    const char *soname;
    cp_vector users;         /* One file must serve them all. The first one's directory counts. */
    cp_candidate *favourite; /* Tried before the search order, or NULL. */
    bool ignores_symbols;
    const char *reason;          /* Set where nothing serves. */
    const char *lacking_foreign; /* That of the copy which `reason` is about. */
} cp_dependency;

/* A copy on disk, or in the search's own list of loaded ones, that meets the need; or NULL. */
cp_candidate *cp_provider_for(cp_resolver *resolver, cp_dependency *need);

/* What loading the library into this process would map, with NVIDIA's libraries from their usable
 * copies. */
cp_link_map cp_map_library(cp_resolver *resolver, cp_candidate *library);

/* ---- link_errors.c ---- */

/* Why the loader's pick for this binding cannot work, or NULL. */
const char *cp_why_not_bound(const cp_link_map *map, const cp_binding *binding);

/* Names a symbol of `user` that no library defines, or is NULL. cupath loads with RTLD_NOW, so each
 * must be defined, whichever library was meant. */
const char *cp_why_not_linked(const cp_link_map *map, const cp_object *user);

#endif
