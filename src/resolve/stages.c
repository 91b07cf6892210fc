/* The search order, and the stages that rest on what an earlier one found. */
#include "resolve/resolver.h"

static void process_places(cp_stage *stage) {
    cp_add_place(stage, CP_LAYOUT_PROCESS, NULL);
}

static void override_places(cp_stage *stage) {
    if (stage->machine->config->has_overrides)
        cp_add_place(stage, CP_LAYOUT_VARIABLES, NULL);
}

static void own_places(cp_stage *stage) {
    CP_EACH(const char, dir, &stage->machine->config->directories) {
        cp_add_place(stage, CP_LAYOUT_LIBRARIES, dir);
        cp_add_place(stage, CP_LAYOUT_TOOLKIT, dir);
    }
}

/* Adds the toolkit around a copy that has no flaw of its own, and returns whether it has none. */
static bool add_toolkit_around(cp_stage *stage, cp_candidate *copy) {
    const char *reason;
    if (cp_own_flaw(stage->machine, copy, &reason))
        return false;
    const char *roots[] = {cp_root_of(stage->machine, copy),
                           cp_root_behind_links(stage->machine, copy)};
    for (size_t index = 0; index < CP_COUNT(roots); index++) {
        if (roots[index])
            cp_add_toolkit(stage, roots[index]);
    }
    return true;
}

static void add_around_runtimes(cp_stage *stage, void (*fill)(cp_stage *)) {
    cp_stage loaders = {.machine = stage->machine, .source = CUPATH_SOURCE_SYSTEM};
    fill(&loaders);
    CP_EACH(const cp_place, place, &loaders.places) {
        cp_vector copies =
            cp_scan(stage->machine,
                    (cp_query){.component = cp_component_named(CUPATH_LIB, "cudart")}, place);
        CP_EACH(cp_candidate, copy, &copies) {
            add_toolkit_around(stage, copy);
        }
    }
}

static void around_known_runtime_places(cp_stage *stage) {
    add_around_runtimes(stage, cp_library_path_places);
    add_around_runtimes(stage, cp_loader_cache_places);
}

static void around_default_runtime_places(cp_stage *stage) {
    add_around_runtimes(stage, cp_default_dir_places);
}

static void around_compiler_places(cp_stage *stage) {
    cp_machine *machine = stage->machine;
    cp_query nvcc = {.component = cp_component_named(CUPATH_TOOL, "nvcc")};
    cp_vector dirs = cp_command_dirs(machine);
    stage->variable = "PATH";
    CP_EACH(const char, dir, &dirs) {
        cp_vector copies = cp_copies_in(machine, nvcc, CP_LAYOUT_LIBRARIES, dir);
        if (copies.count && add_toolkit_around(stage, copies.items[0]))
            return;
    }
}

enum holds {
    DRIVERS = 1U << 0,
    LIBRARIES = 1U << 1,
    OTHER_KINDS = 1U << 2,
    HOMED_PRODUCTS = 1U << 3,
    FOR_LOADER = DRIVERS | LIBRARIES,
    FOR_PREFIX = LIBRARIES | OTHER_KINDS,
};

static const struct {
    cupath_source source;
    unsigned holds;
    void (*fill)(cp_stage *);
} order[] = {
    {CUPATH_SOURCE_LOADED, FOR_LOADER, process_places},
    {CUPATH_SOURCE_OVERRIDE, FOR_LOADER | FOR_PREFIX, override_places},
    {CUPATH_SOURCE_DIRECTORY, FOR_PREFIX, own_places},
    {CUPATH_SOURCE_WHEEL, FOR_PREFIX, cp_wheel_places},
    {CUPATH_SOURCE_CONDA, FOR_PREFIX, cp_active_conda_places},
    {CUPATH_SOURCE_CONDA, FOR_PREFIX, cp_own_conda_places},
    /* Windows' loader looks in System32, where the driver is, before PATH. */
    {CUPATH_SOURCE_LIBRARY_PATH, CP_PER_OS(FOR_LOADER, LIBRARIES), cp_library_path_places},
    {CUPATH_SOURCE_PRODUCT_HOME, HOMED_PRODUCTS, cp_product_home_places},
    {CUPATH_SOURCE_CUDA_HOME, FOR_PREFIX, cp_cuda_path_places},
    {CUPATH_SOURCE_CUDA_HOME, FOR_PREFIX, cp_cuda_home_places},
    {CUPATH_SOURCE_SYSTEM, FOR_LOADER, cp_loader_cache_places},
    {CUPATH_SOURCE_SYSTEM, FOR_LOADER, cp_default_dir_places},
    {CUPATH_SOURCE_INFERRED, FOR_PREFIX, around_known_runtime_places},
    {CUPATH_SOURCE_INFERRED, FOR_PREFIX, around_default_runtime_places},
    {CUPATH_SOURCE_INFERRED, FOR_PREFIX, around_compiler_places},
    {CUPATH_SOURCE_STANDARD, DRIVERS, cp_driver_places},
    {CUPATH_SOURCE_STANDARD, FOR_PREFIX, cp_standard_places},
};

static unsigned needs_of(const cp_component *component) {
    if (!component)
        return FOR_PREFIX;
    if (component->product->flags & CP_DRIVER)
        return DRIVERS;
    return (component->kind == CUPATH_LIB ? LIBRARIES : OTHER_KINDS) |
           (component->product->home_variables ? HOMED_PRODUCTS : 0);
}

/* The first element of each of the component's wheel roots. */
static const char *wheel_dirs_of(cp_arena *arena, const cp_component *component) {
    cp_vector dirs = {0};
    if (!component)
        return cp_toolkit_wheels_dir;
    CP_EACH_WORD(arena, root, component->product->wheel_roots) {
        cp_push_unique(arena, &dirs, cp_copy_n(arena, root, strcspn(root, "/")));
    }
    return cp_join_all(arena, &dirs, " ");
}

const cp_stage *cp_stage_at(cp_machine *machine, size_t index, unsigned sources,
                            const cp_component *component) {
    static const cp_stage empty = {0};
    if (index >= CP_COUNT(order))
        return NULL;
    if (!(sources & 1U << order[index].source) || !(order[index].holds & needs_of(component)))
        return &empty;
    const char *wheel_dirs =
        order[index].source == CUPATH_SOURCE_WHEEL ? wheel_dirs_of(machine->arena, component) : "";
    const char letter[] = {(char)('a' + index), '\0'};
    const char *key = *wheel_dirs ? wheel_dirs : letter;
    cp_stage *stage = cp_map_get(cp_memory(machine, "stages"), key);
    if (!stage &&
        (stage = CP_MAKE(machine->arena, cp_stage, .machine = machine,
                         .source = order[index].source, .wheel_dirs = wheel_dirs)) != NULL) {
        order[index].fill(stage);
        cp_map_add(machine->arena, cp_memory(machine, "stages"), cp_copy(machine->arena, key),
                   stage);
    }
    return stage;
}
