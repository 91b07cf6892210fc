/* What goes into a view. Nothing here writes. */
#ifndef CP_VIEW_CONTENTS_H
#define CP_VIEW_CONTENTS_H

#include "resolve/resolver.h"
#include "view/command.h"
#include "view/tree.h"

/* Where a command's loader comes to one of the view's libraries. */
typedef enum cp_rank {
    CP_RANK_FALLBACK, /* After its run paths and the user's library path, before the system's. */
    CP_RANK_FIRST,
    CP_RANK_LEFT_OUT,
} cp_rank;

/* One directory holds one file for each soname. */
typedef struct cp_view_library {
    const char *soname;
    cp_candidate *library;
    bool is_for_linking;  /* It gets the unversioned name too. */
    bool is_needed;       /* Another library was planned with this very file. */
    cp_vector own_copies; /* Paths, from cp_find_own_copies(). */
    cp_rank rank;
    bool is_settled; /* A program would fail with another rank. */
} cp_view_library;

typedef struct cp_contents {
    cp_resolver *resolver;
    bool is_cached;
    cp_candidate **chosen; /* For each row of the catalog, the copy in the view or NULL. */
    cp_candidate *nvcc;
    cp_vector libraries; /* Of cp_view_library. */
    cp_map by_soname;
    cp_tree tree;
    cp_vector notes;    /* On all that was left out. */
    cp_vector warnings; /* On what the command had before, and loses. */
} cp_contents;

static inline cp_candidate *cp_chosen(const cp_contents *contents, cupath_kind kind,
                                      const char *name) {
    const cp_component *row = cp_component_named(kind, name);
    return row ? contents->chosen[row - cp_components] : NULL;
}

/* ---- contents.c ---- */

/* Chooses every component and binds the libraries. Returns false, without a fault, if there is
 * nothing to put in a view. */
bool cp_contents_choose(cp_contents *contents, cp_resolver *resolver, bool is_cached);

/* Then fills and seals the tree. */
void cp_contents_fill(cp_contents *contents);

/* ---- notes.c ---- */

void cp_leave_out(cp_contents *contents, cp_candidate *copy, const char *reason);

/* Warns of the tools in the earlier CUDA_HOME that the filled view lacks. */
void cp_warn_of_lost_tools(cp_contents *contents);

/* ---- variables.c ---- */

/* The configuration as it was before any cached view was selected. */
cp_config cp_config_outside_views(cp_arena *arena, const cp_config *config);

/* ---- needs.c ---- */

/* What a command asks of a view. */
typedef struct cp_program_needs {
    int major;          /* 0 for no preference. */
    cp_vector sonames;  /* The NVIDIA libraries that its programs name. */
    const char *python; /* Its interpreter, if that has a CUDA of its own. */
} cp_program_needs;

cp_program_needs cp_needs_of_command(cp_machine *machine, const cp_command *command);

/* The same for one compiled program. `program` is absolute or NULL. */
cp_config cp_config_for(const cp_config *config, const cp_program_needs *needs);

/* The configuration that a process has under `cupath run -- PROGRAM`, or with NULL after `cupath
 * env`. `program` may be a Python interpreter. Nothing is written: the view's libraries are
 * imagined, and the installation of its nvcc stands in for it on PATH and as CUDA_HOME. */
cp_config cp_config_under_run(cp_machine *machine, const char *program);

/* ---- loader_path.c ---- */

/* The links in cp_view_library_dir that one command gets. */
typedef struct cp_loader_path {
    cp_tree all;
    cp_tree first; /* Those of them that are no fallbacks. Without the auditor, none is one. */
} cp_loader_path;

/* This needs no filled view. */
cp_loader_path cp_loader_path_for(cp_contents *contents, const cp_command *command,
                                  const cp_program_needs *needs, bool has_auditor);

/* All of them, where they have to come first. */
cp_tree cp_libraries_for(cp_contents *contents, const cp_command *command,
                         const cp_program_needs *needs);

/* ---- own_copies.c ---- */

/* Tells each library which copies of it the command may reach through a RUNPATH. */
void cp_find_own_copies(cp_contents *contents, const cp_command *command);

/* ---- auditor.c ---- */

bool cp_can_use_auditor(cp_machine *machine);

/* A sealed tree in which the loader finds the module as $PLATFORM/CP_AUDITOR_NAME. */
cp_tree cp_auditor_tree(cp_machine *machine);

/* ---- compiler.c ---- */

/* Swaps in nvcc's own components, or takes nvcc out where it cannot build for this set. */
void cp_fit_compiler(cp_contents *contents);
void cp_add_tools(cp_contents *contents);

/* ---- libraries.c ---- */

extern const char cp_view_library_dir[];
#define CP_VIEW_ARCHIVE_DIR CP_PER_OS("lib64", "lib/" CP_WINDOWS_ARCH)

void cp_bind_libraries(cp_contents *contents);
void cp_bind_needed(cp_contents *contents, const cp_vector *sonames);

/* Adds to `tree` each library that is not left out, with what it opens. */
void cp_link_libraries(const cp_contents *contents, cp_tree *tree);
void cp_add_companions(cp_tree *tree, const cp_candidate *library);

/* As in libcudart.so, or NULL for a name without a version. */
const char *cp_linker_name(cp_arena *arena, const char *soname);

/* ---- driver.c, one for each platform ---- */

void cp_add_link_stubs(cp_contents *contents);

/* Adds the driver's files that the loader would not find, or would take from a bad copy. */
void cp_repair_driver(const cp_contents *contents, cp_tree *tree);

/* ---- headers.c ---- */

void cp_add_headers(cp_contents *contents);

/* ---- toolkit.c ---- */

/* Paths in a cached view that only its variables name. */
#define CP_VIEW_DETOUR ".cupath-search/bin/.."
#define CP_VIEW_STUB_SONAMES ".cupath-search/sonames"

/* The directories and descriptions by which build systems know a toolkit. Comes last. */
void cp_add_toolkit_files(cp_contents *contents);

#endif
