#include "view/contents.h"

#include "report/miss.h"

/* A driver is enough to run on, as for a program that holds its own runtime. */
static bool choose_all(cp_contents *contents, bool is_for_running) {
    cp_resolver *resolver = contents->resolver;
    bool has_any = false;
    for (size_t row = 0; row < cp_component_count; row++) {
        cp_candidate *choice = contents->chosen[row] =
            cp_choose_for_set(resolver, cp_search_for(resolver, &cp_components[row]));
        has_any |=
            choice && ((is_for_running && !cp_cuda_asked_for(resolver->arena, resolver->config)) ||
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

bool cp_contents_choose(cp_contents *contents, cp_resolver *resolver, bool is_cached) {
    cp_arena *arena = resolver->arena;
    resolver->machine->reads_widely = true;
    *contents = (cp_contents){
        .resolver = resolver,
        .is_cached = is_cached,
        .chosen = (cp_candidate **)cp_alloc(arena, cp_component_count * sizeof(cp_candidate *)),
        .tree = {.machine = resolver->machine},
    };
    if (!contents->chosen || !choose_all(contents, is_cached) || arena->fault)
        return false;
    cp_fit_compiler(contents);
    cp_bind_libraries(contents);
    return !arena->fault;
}

void cp_contents_fill(cp_contents *contents) {
    cp_tree *tree = &contents->tree;
    /* Every view has the same entries at its top, so that one link can switch them all. */
    CP_EACH_WORD(tree->machine->arena, dir, CP_PER_OS("bin lib64 nvvm", "bin lib nvvm")) {
        cp_tree_add(tree, CP_ENTRY_DIR, dir, "");
    }
    cp_add_tools(contents);
    add_archives_and_bitcode(contents);
    cp_link_libraries(contents, tree);
    cp_add_link_stubs(contents);
    cp_add_headers(contents);
    cp_add_toolkit_files(contents);
    cp_tree_seal(tree);
}
