/* What the files of a uv or Poetry project say of its packages. */
#ifndef CP_MANIFEST_H
#define CP_MANIFEST_H

#include "facts/distribution.h"
#include "formats/requirement.h"
#include "sources/project.h"

/* One list of requirements in a pyproject.toml. */
typedef struct cp_section {
    const char *dir;
    const char *option, *name; /* As in --group and dev. Both are NULL for the main list. */
} cp_section;

typedef struct cp_declaration {
    cp_section section;
    cp_requirement requirement;
    const char *text; /* As it is written, or NULL in Poetry's own syntax. */
} cp_declaration;

/* Each cp_declaration, in every member and section. */
cp_vector cp_declarations_of(cp_machine *machine, const cp_project *project);

/* Whether a marker, which may be NULL, may hold for the interpreter. */
bool cp_may_apply(cp_machine *machine, const char *marker);

/* An index or an address that a manifest takes one package from. */
typedef struct cp_package_source {
    const char *index, *marker; /* Either may be NULL. */
    bool is_of_section;         /* It holds only for one extra or group. */
} cp_package_source;

/* Each cp_package_source of a package. */
cp_vector cp_sources_of(cp_machine *machine, const char *dir, const char *name);

/* Whether a key is that of an index's address. */
bool cp_is_index_key(const char *key);
/* The manifest's name for the index at this address, or NULL. */
const char *cp_name_of_index(cp_machine *machine, const char *dir, const char *address);
bool cp_has_index_named(cp_machine *machine, const char *dir, const char *name);

/* The lock's packages. Each has the key NAME, and the key NAME==VERSION. */
const cp_map *cp_locked_packages(cp_machine *machine, const cp_project *project);

/* The uv or Poetry project whose sync decides what is in `site`, or NULL. A NULL site stands for
 * the interpreter's. */
const cp_project *cp_project_of_site(cp_machine *machine, const char *site);

/* Whether it is such a project, installed in its own environment. A fix may change what it
 * requires. */
bool cp_is_the_project(cp_machine *machine, const cp_distribution *distribution);

#endif
