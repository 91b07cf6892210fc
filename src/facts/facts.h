/* What a candidate is and where it belongs, read from files alone. Each file here uses only those
 * above it. */
#ifndef CP_FACTS_H
#define CP_FACTS_H

#include "facts/copies.h"

/* ---- installation.c ---- */

/* The installation around it, or NULL if its directory does not look like part of one. */
const char *cp_root_of(cp_machine *machine, const cp_candidate *candidate);

/* The same for the file that it links to; NULL if it is no link. */
const char *cp_root_behind_links(cp_machine *machine, const cp_candidate *candidate);

/* Whether it lies in a wheel or a conda environment, whose programs use it whatever else exists. */
static inline bool cp_is_packaged(const cp_candidate *candidate) {
    return candidate->source == CUPATH_SOURCE_WHEEL || candidate->source == CUPATH_SOURCE_CONDA;
}

/* The site-packages that holds it, or NULL. */
const char *cp_site_of(cp_machine *machine, const cp_candidate *candidate);

/* Whether it is named as Python's site directories are. */
bool cp_is_site_dir(const char *dir);

/* The prefix that a site directory of the usual layout belongs to, or NULL. */
const char *cp_prefix_of_site(cp_arena *arena, const char *site);

/* Whether `dir`, which may be NULL, is a conda environment. */
bool cp_is_conda_prefix(cp_machine *machine, const char *dir);

/* The directory that would hold conda-meta for the installation at `root`. */
const char *cp_conda_prefix_around(cp_arena *arena, const char *root);
/* The copies of another component in the installation around `candidate`. */
cp_vector cp_copies_around(cp_machine *machine, const cp_candidate *candidate, cp_query query);

/* ---- conda.c ---- */

/* The version of the first of a list of packages that the conda environment at `root` has. */
cp_version cp_conda_version(cp_machine *machine, const char *root, const char *names);

/* ---- own_names.c ---- */

/* The version that a library's real file name gives, or on Windows its resources; or NULL. */
const char *cp_named_version(cp_machine *machine, const cp_candidate *candidate);

/* ---- headers.c ---- */

/* The version that its product's headers state, where `include` is their directory. */
cp_version cp_header_version(cp_machine *machine, const cp_product *product, const char *include);

/* The same for the first such directory of a layout whose version does not differ from `expected`.
 */
cp_version cp_header_version_below(cp_machine *machine, const cp_product *product, cp_layout layout,
                                   const char *root, cp_version expected);

/* ---- evident_major.c ---- */

/* The CUDA major that the file and its path show, or 0. */
int cp_evident_major(cp_machine *machine, const cp_candidate *candidate);

/* The only CUDA major that has a library of this name, or 0. */
int cp_major_of_name(cp_arena *arena, const char *soname);

/* ---- neighbours.c ---- */

/* The toolkit release, X.Y or more, that its installation's other files show. */
cp_version cp_installation_release(cp_machine *machine, const cp_candidate *candidate);

/* ---- owners.c ---- */

typedef struct cp_package {
    const char *name;    /* As PyPI spells it. */
    const char *version; /* As recorded. */
    const char *record;  /* The dist-info directory. */
    int number;          /* What `#` matched in the name, or 0. */
} cp_package;

/* Appends a cp_package for each in `site` that matches one of a list of names. */
void cp_wheels_in(cp_machine *machine, const char *site, const char *names, cp_vector *packages);

/* The wheel whose file this is, or NULL. */
const cp_package *cp_wheel_of(cp_machine *machine, const cp_candidate *candidate);

/* ---- parts.c ---- */

/* The libraries beside it that it opens at run time, as candidates, usable or not. */
const cp_vector *cp_parts_of(cp_machine *machine, cp_candidate *library);
bool cp_is_required_part(cp_machine *machine, const cp_candidate *part);

/* For messages: the name of the first part that it cannot do without. */
const char *cp_required_part_name(cp_machine *machine, cp_candidate *library);

/* ---- versions.c ---- */

const char *cp_version_of(cp_machine *machine, cp_candidate *candidate); /* NULL if unknown. */

/* X.Y of a product that is released with the toolkit, by the cheapest means that is sure. */
cp_version cp_own_release(cp_machine *machine, cp_candidate *candidate);

/* For messages, as in "nvrtc 12.9.86". */
const char *cp_label_of(cp_machine *machine, cp_candidate *candidate);

/* As in "nvrtc 12.9.86 (PATH)". */
const char *cp_named_with_path(cp_machine *machine, cp_candidate *candidate);

/* ---- majors.c ---- */

/* The CUDA major that it was built for, or 0. */
int cp_major_of(cp_machine *machine, cp_candidate *candidate);

/* cp_own_release(), or else the major alone. */
cp_version cp_release_of(cp_machine *machine, cp_candidate *candidate);

#endif
