/* The driver belongs to the machine, so a view leaves it to the loader wherever that works. */
#include "loader/loader.h"
#include "view/contents.h"

static const char drivers[] = "cuda nvml";

static const char *linker_name(cp_arena *arena, const cp_component *driver) {
    return cp_copy_n(arena, driver->file, strlen(driver->file) - strlen(".1"));
}

static const char *stub_near(cp_resolver *resolver, const cp_candidate *file, const char *name) {
    cp_arena *arena = resolver->arena;
    const char *dir =
        file ? cp_parent(arena, cp_disk_link_target(resolver->machine, file->path)) : NULL;
    const char *path = dir ? cp_concat(arena, dir, "/stubs/", name) : NULL;
    cp_flaw flaw = path ? cp_inspect(resolver->machine, CUPATH_LIB, path)->flaw : CP_FLAW_MISSING;
    return !flaw || flaw == CP_FLAW_STUB ? path : NULL;
}

static const char *stub_for(cp_contents *contents, const char *name) {
    cp_resolver *resolver = contents->resolver;
    cp_candidate *runtime = cp_chosen(contents, CUPATH_LIB, "cudart");
    const char *stub =
        stub_near(resolver, cp_chosen(contents, CUPATH_STATIC_LIB, "cudart_static"), name);
    stub = stub ? stub : stub_near(resolver, runtime, name);
    CP_EACH_CANDIDATE(resolver, other,
                      runtime && !stub ? cp_search_for(resolver, runtime->component) : NULL) {
        if (!stub && cp_majors_agree(resolver->machine, runtime, other))
            stub = stub_near(resolver, other, name);
    }
    return stub;
}

void cp_add_link_stubs(cp_contents *contents) {
    cp_arena *arena = contents->resolver->arena;
    CP_EACH_WORD(arena, driver, drivers) {
        const char *name = linker_name(arena, cp_component_named(CUPATH_LIB, driver));
        const char *path = stub_for(contents, name);
        const cp_candidate *real = cp_chosen(contents, CUPATH_LIB, driver);
        /* Wheels have no stubs, and the driver itself serves the linker as well. */
        if (path || real)
            cp_tree_link(&contents->tree, "lib64/stubs", name, path ? path : real->path);
    }
}

/* Whether the loader, asked for this file name, would take another file than `driver`, or none. */
static bool is_passed_over(cp_resolver *resolver, const cp_candidate *driver, const char *name) {
    const cp_inspection *pick = cp_loader_gives(resolver->machine, name);
    if (pick)
        return !cp_disk_is_same(resolver->machine, pick->path, driver->file);
    /* Nothing needs the linker's name at run time; it only must not lead astray. */
    return cp_equal(name, driver->component->file);
}

void cp_mend_driver(cp_contents *contents) {
    cp_resolver *resolver = contents->resolver;
    CP_EACH_WORD(resolver->arena, name, drivers) {
        const cp_candidate *driver = cp_chosen(contents, CUPATH_LIB, name);
        if (!driver)
            continue;
        const char *bare = linker_name(resolver->arena, driver->component);
        if (is_passed_over(resolver, driver, bare))
            cp_tree_link(&contents->tree, cp_view_library_dir, bare, driver->path);
        if (is_passed_over(resolver, driver, driver->component->file)) {
            cp_tree_link(&contents->tree, cp_view_library_dir, driver->component->file,
                         driver->path);
            cp_add_companions(contents, driver);
        }
    }
}
