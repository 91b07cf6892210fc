/* The linker takes an import library for each DLL, and the loader finds the driver in System32. */
#include "view/contents.h"

static void add_import_library(cp_contents *contents, const char *name, cp_candidate *sibling) {
    cp_resolver *resolver = contents->resolver;
    cp_arena *arena = resolver->arena;
    const char *root = sibling ? cp_root_of(resolver->machine, sibling) : NULL;
    if (!root)
        return;
    const char *file = cp_concat(arena, name, ".lib", "");
    int major = cp_major_of(resolver->machine, sibling);
    cp_vector dirs = {0};
    CP_EACH_WORD(
        arena, pattern,
        cp_for_processor(resolver->machine, cp_layout_dirs(CP_LAYOUT_PRODUCT, CUPATH_STATIC_LIB))) {
        cp_disk_glob(resolver->machine, root, pattern, &dirs);
    }
    CP_EACH(const char, dir, &dirs) {
        /* cuDNN has one in lib/X.Y for each CUDA release. */
        int named = cp_version_parse(cp_after(dir + strlen(root), "/lib/")).number[0];
        const char *path = cp_join(arena, dir, file);
        if ((!named || !major || named == major) && cp_disk_has_entry(resolver->machine, path))
            cp_tree_link(&contents->tree, CP_VIEW_ARCHIVE_DIR, file, path);
    }
}

void cp_add_link_stubs(cp_contents *contents) {
    cp_candidate *runtime = cp_chosen(contents, CUPATH_STATIC_LIB, "cudart_static");
    runtime = runtime ? runtime : cp_chosen(contents, CUPATH_LIB, "cudart");
    /* nvcc links the runtime of its own release, which its static library shows. */
    CP_EACH_WORD(contents->resolver->arena, name, "cudart cuda nvml") {
        add_import_library(contents, name, runtime);
    }
    add_import_library(contents, "nvml", cp_chosen(contents, CUPATH_HEADER, "nvml"));
    for (size_t row = 0; row < cp_component_count; row++) {
        const cp_component *library = &cp_components[row];
        if (library->kind == CUPATH_LIB && !(library->product->flags & CP_DRIVER))
            add_import_library(contents, library->name, contents->chosen[row]);
    }
}

/* Old drivers kept NVML in Program Files. */
void cp_repair_driver(const cp_contents *contents, cp_tree *tree) {
    CP_EACH_WORD(contents->resolver->arena, name, "cuda nvml") {
        const cp_candidate *driver = cp_chosen(contents, CUPATH_LIB, name);
        if (driver && driver->source != CUPATH_SOURCE_SYSTEM &&
            driver->source != CUPATH_SOURCE_LOADED)
            cp_tree_link(tree, cp_view_library_dir, driver->component->file, driver->path);
    }
}
