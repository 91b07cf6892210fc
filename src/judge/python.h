/* What a package's Python source shows. It is read sparingly, and each file once. */
#ifndef CP_JUDGE_PYTHON_H
#define CP_JUDGE_PYTHON_H

#include "facts/distribution.h"
#include "formats/python_source.h"

/* The path of each of its own modules in Python, the outermost first. Tests are left out. */
const cp_vector *cp_python_sources_of(cp_machine *machine, cp_distribution *distribution);

/* When importing the package imports the module in this file of its own. */
cp_when cp_when_imported(cp_machine *machine, cp_distribution *distribution, const char *file);

/* The same for anyone's module, by its dotted name. */
cp_when cp_when_it_imports(cp_machine *machine, cp_distribution *distribution, const char *dotted);

/* Each cp_python_load in the few sources that are likeliest to load libraries. */
cp_vector cp_loads_in_python(cp_machine *machine, cp_distribution *distribution);

/* The paths of at most `most` of its sources, the outermost first, whose names hold one of a list
 * of words. */
cp_vector cp_sources_named(cp_machine *machine, cp_distribution *distribution, const char *words,
                           size_t most);

/* The text of a source, in `scratch`, or NULL. */
const char *cp_source_text(cp_machine *machine, cp_arena *scratch, const char *path);

#endif
