/* The distributions that the interpreter has, and what they require of each other. */
#ifndef CP_INSTALLED_H
#define CP_INSTALLED_H

#include "facts/distribution.h"
#include "formats/marker.h"

/* ---- installed.c ---- */

/* Each cp_distribution, by name. Of those with one name, the first on sys.path. */
const cp_vector *cp_distributions(cp_machine *machine);

/* By its canonical name, or NULL. */
cp_distribution *cp_distribution_named(cp_machine *machine, const char *name);

/* Those whose name matches one of a list of patterns, in the order of the list. */
cp_vector cp_distributions_like(cp_machine *machine, const char *patterns);

/* Each cp_distribution that has a binary of this name, once for each such file. */
cp_vector cp_owners_of_binary(cp_machine *machine, const char *file_name);

/* The installed framework that is imported by this name, or NULL. */
cp_distribution *cp_framework_of_module(cp_machine *machine, const char *module);

/* The CUDA release, X or X.Y, that it was built for, as far as that shows without a binary. */
cp_version cp_stated_release(cp_machine *machine, const cp_distribution *distribution);

/* Each installed framework that has such a release, in the catalog's order. */
const cp_vector *cp_cuda_frameworks(cp_machine *machine);

/* ---- demands.c ---- */

/* For an interpreter of this X.Y, which may be unknown. */
cp_marker_values cp_marker_values_of(cp_machine *machine, cp_version python, bool is_pypy);

/* A requirement that applies to this interpreter. */
typedef struct cp_demand {
    cp_distribution *by; /* Also through the extra of a framework or a list of wheels. */
    /* `by`, or else the first distribution that asks for the extra of `by` that this is from. */
    cp_distribution *asker;
    const cp_requirement *requirement;
    /* It is from an extra of `by`. No installer records whether the user asked for that. */
    bool is_optional;
} cp_demand;

/* Each cp_demand of it with a list of its own extras, which may be NULL. */
cp_vector cp_demands_with(cp_machine *machine, cp_distribution *distribution, const char *extras);

/* Those of a framework's extras for this CUDA major that its release has, as a list. */
const char *cp_cuda_extras(cp_machine *machine, cp_distribution *distribution, int major);

/* Its demands with the extras that bring its CUDA. */
const cp_vector *cp_demands_of(cp_machine *machine, cp_distribution *distribution);

/* The demands of every distribution, or of the frameworks alone, on the one of this name. */
cp_vector cp_demands_on(cp_machine *machine, const char *name, bool only_frameworks);

/* The nearest demand on `name` by it, or by what it requires, to any depth. NULL if there is none.
 */
const cp_demand *cp_nearest_demand(cp_machine *machine, cp_distribution *distribution,
                                   const char *name);
/* Whether it has such a demand. That one walks once for each name and this once for each framework,
 * so neither grows with the square of the packages. */
bool cp_framework_requires(cp_machine *machine, cp_distribution *framework, const char *name);

bool cp_is_met(cp_machine *machine, const cp_requirement *requirement);

#endif
