#include "view/contents.h"

#include "report/miss.h"

cp_candidate *cp_chosen(const cp_contents *contents, cupath_kind kind, const char *name) {
    const cp_component *row = cp_component_named(kind, name);
    return row ? contents->chosen[row - cp_components] : NULL;
}

/* A driver is enough to run on, as for a program that holds its own runtime. */
static bool choose_all(cp_contents *contents, bool is_for_running) {
    cp_resolver *resolver = contents->resolver;
    bool has_any = false;
    for (size_t row = 0; row < cp_component_count; row++) {
        cp_candidate *choice = contents->chosen[row] =
            cp_choose_for_set(resolver, cp_search_for(resolver, &cp_components[row]));
        has_any |= choice && ((is_for_running && !resolver->config->cuda) ||
                              !(choice->component->product->flags & (CP_DRIVER | CP_ANY_MAJOR)));
    }
    return has_any;
}

static void add_archives_and_bitcode(cp_contents *contents) {
    for (size_t row = 0; row < cp_component_count; row++) {
        const cp_candidate *file = contents->chosen[row];
        cupath_kind kind = cp_components[row].kind;
        if (file && (kind == CUPATH_STATIC_LIB || kind == CUPATH_BITCODE))
            cp_tree_link(&contents->tree,
                         cp_components[row].flags & CP_INSEPARABLE ? "nvvm/libdevice"
                                                                   : CP_VIEW_ARCHIVE_DIR,
                         cp_components[row].file, file->path);
    }
}

/* CMake knows a toolkit that has no nvcc by this file. */
static void add_version_file(cp_contents *contents) {
    cp_candidate *runtime = cp_chosen(contents, CUPATH_HEADER, "cudart");
    runtime = runtime ? runtime : cp_chosen(contents, CUPATH_LIB, "cudart");
    cp_arena *arena = contents->resolver->arena;
    cp_version version =
        cp_version_parse(runtime ? cp_version_of(contents->resolver->machine, runtime) : NULL);
    const char *text = version.count < 2 ? "unknown"
                                         : cp_format(arena, "%d.%d.%d", version.number[0],
                                                     version.number[1], version.number[2]);
    cp_tree_add(&contents->tree, CP_ENTRY_FILE, "version.txt",
                cp_concat(arena, "CUDA Version ", text, "\n"));
}

bool cp_contents_gather(cp_contents *contents, cp_resolver *resolver,
                        const cp_program_needs *needs) {
    cp_arena *arena = resolver->arena;
    *contents = (cp_contents){
        .resolver = resolver,
        .chosen = (cp_candidate **)cp_alloc(arena, cp_component_count * sizeof(cp_candidate *)),
        .tree = {.machine = resolver->machine},
    };
    if (!contents->chosen || !choose_all(contents, needs != NULL) || arena->fault)
        return false;
    /* Every view has the same entries at its top, so that one link can switch them all. */
    CP_EACH_WORD(arena, dir, CP_PER_OS("bin include lib64 nvvm", "bin include lib nvvm")) {
        cp_tree_add(&contents->tree, CP_ENTRY_DIR, dir, "");
    }
    if (!CP_IS_WINDOWS)
        cp_tree_add(&contents->tree, CP_ENTRY_LINK, "lib", cp_view_library_dir);
    cp_fit_compiler(contents);
    add_version_file(contents);
    cp_add_tools(contents);
    add_archives_and_bitcode(contents);
    cp_add_libraries(contents, needs);
    cp_add_link_stubs(contents);
    if (needs)
        cp_mend_driver(contents);
    cp_add_headers(contents);
    cp_tree_seal(&contents->tree);
    return !arena->fault;
}
