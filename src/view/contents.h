/* What goes into a view. Nothing here writes. */
#ifndef CP_VIEW_CONTENTS_H
#define CP_VIEW_CONTENTS_H

#include "resolve/resolver.h"
#include "view/tree.h"

/* What a program that is to run on the view asks of it. */
typedef struct cp_program_needs {
    int major;          /* 0 for no preference. */
    cp_vector sonames;  /* The NVIDIA libraries that it names. */
    const char *python; /* The program itself, if it is an interpreter with NVIDIA's wheels. */
} cp_program_needs;

typedef struct cp_contents {
    cp_resolver *resolver;
    cp_candidate **chosen; /* For each row of the catalog, the copy in the view or NULL. */
    cp_candidate *nvcc;
    cp_tree tree;
    cp_vector notes;
} cp_contents;

/* ---- contents.c ---- */

/* Fills and seals `contents`. With `needs` the view is for running programs on this machine, and
 * the resolver has the configuration from cp_config_for(). Returns false, without a fault, if there
 * is nothing to put in it. */
bool cp_contents_gather(cp_contents *contents, cp_resolver *resolver,
                        const cp_program_needs *needs);

cp_candidate *cp_chosen(const cp_contents *contents, cupath_kind kind, const char *name);

/* ---- running.c ---- */

/* The configuration as it was before any cached view was selected. */
cp_config cp_config_outside_views(cp_arena *arena, const cp_config *config);

/* `program` is absolute or NULL. */
cp_program_needs cp_needs_of_program(cp_resolver *resolver, const char *program);
cp_config cp_config_for(const cp_config *config, const cp_program_needs *needs);

/* The target of each file name in the directory that `run` puts first on the loader's path. */
cp_map cp_view_libraries(cp_arena *arena, const cp_config *outside, const cp_program_needs *needs);

typedef struct cp_variable {
    const char *name, *value;
} cp_variable;

/* Appends each cp_variable that selects the view at `path`. `config` is from outside views. */
void cp_view_variables(cp_arena *arena, const cp_config *config, const char *path,
                       cp_vector *variables);

/* ---- script.c ---- */

const char *cp_script_for(cp_arena *arena, const char *shell, const cp_vector *variables);

/* ---- compiler.c ---- */

/* Swaps in nvcc's own components, or takes nvcc out where it cannot build for this set. */
void cp_fit_compiler(cp_contents *contents);
void cp_add_tools(cp_contents *contents);

/* ---- libraries.c, driver.c, headers.c ---- */

extern const char cp_view_library_dir[];
#define CP_VIEW_ARCHIVE_DIR CP_PER_OS("lib64", "lib/" CP_WINDOWS_ARCH)

void cp_add_libraries(cp_contents *contents, const cp_program_needs *needs);
void cp_add_companions(cp_contents *contents, const cp_candidate *library);
void cp_add_link_stubs(cp_contents *contents);
void cp_mend_driver(cp_contents *contents);
void cp_add_headers(cp_contents *contents);

#endif
