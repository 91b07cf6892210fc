/* The search order, and the stages that rest on what an earlier one found. */
#include "resolve/facts.h"
#include "resolve/verdict.h"

/* Stages are filled through their first field, so these two can reach the survey. */
typedef struct surveyed_stage {
    cp_stage stage;
    cp_survey *survey;
} surveyed_stage;

static void process_places(cp_stage *stage) {
    cp_add_place(stage, CP_LAYOUT_PROCESS, NULL);
}

static void override_places(cp_stage *stage) {
    if (stage->machine->config->has_overrides)
        cp_add_place(stage, CP_LAYOUT_VARIABLES, NULL);
}

static void add_roots_of(cp_survey *survey, cp_stage *stage, cp_candidate *candidate,
                         cp_vector *seen) {
    const char *roots[] = {cp_root_of(survey, candidate), cp_root_behind_links(survey, candidate)};
    for (size_t index = 0; index < CP_COUNT(roots); index++) {
        if (roots[index] && !cp_contains(seen, roots[index])) {
            cp_push(survey->arena, seen, roots[index]);
            cp_add_toolkit(stage, roots[index]);
        }
    }
}

static void around_runtime_places(cp_stage *stage) {
    cp_survey *survey = ((surveyed_stage *)stage)->survey;
    cp_search runtime = {
        .component = cp_component_named(CUPATH_LIB, "cudart"),
        .sources = 1U << CUPATH_SOURCE_LIBRARY_PATH | 1U << CUPATH_SOURCE_SYSTEM,
    };
    cp_vector seen = {0};
    CP_EACH_CANDIDATE(survey, candidate, &runtime) {
        if (cp_is_usable(survey, candidate))
            add_roots_of(survey, stage, candidate, &seen);
    }
}

static void around_compiler_places(cp_stage *stage) {
    cp_survey *survey = ((surveyed_stage *)stage)->survey;
    const cp_component *nvcc = cp_component_named(CUPATH_TOOL, "nvcc");
    cp_vector dirs = {0}, seen = {0};
    cp_absolute_entries(survey->machine, cp_getenv(survey->config, "PATH"), CP_PATH_LIST_SEPARATOR,
                        &dirs);
    stage->variable = "PATH";
    CP_EACH(const char, dir, &dirs) {
        const char *path = cp_join(survey->arena, dir, nvcc->file);
        cp_candidate *candidate = cp_disk_has_entry(survey->machine, path)
                                      ? cp_candidate_new(survey, nvcc, path, stage->source)
                                      : NULL;
        if (candidate && cp_is_usable(survey, candidate)) {
            add_roots_of(survey, stage, candidate, &seen);
            return;
        }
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
    {CUPATH_SOURCE_INFERRED, FOR_PREFIX, around_runtime_places},
    {CUPATH_SOURCE_INFERRED, FOR_PREFIX, around_compiler_places},
    {CUPATH_SOURCE_STANDARD, DRIVERS, cp_driver_places},
    {CUPATH_SOURCE_STANDARD, FOR_PREFIX, cp_standard_places},
};
_Static_assert(CP_COUNT(order) <= CP_MOST_STAGES, "the survey has room for every stage");

static unsigned needs_of(const cp_component *component) {
    if (!component)
        return FOR_PREFIX;
    if (component->product->flags & CP_DRIVER)
        return DRIVERS;
    return (component->kind == CUPATH_LIB ? LIBRARIES : OTHER_KINDS) |
           (component->product->home_variables ? HOMED_PRODUCTS : 0);
}

const cp_stage *cp_stage_at(cp_survey *survey, size_t index, unsigned sources,
                            const cp_component *component) {
    static const cp_stage empty = {0};
    if (index >= CP_COUNT(order))
        return NULL;
    if (!(sources & 1U << order[index].source) || !(order[index].holds & needs_of(component)))
        return &empty;
    if (!survey->stages[index]) {
        surveyed_stage *fresh = CP_NEW(survey->arena, surveyed_stage);
        if (!fresh)
            return NULL;
        *fresh =
            (surveyed_stage){{.machine = survey->machine, .source = order[index].source}, survey};
        survey->stages[index] = &fresh->stage;
        order[index].fill(&fresh->stage);
    }
    return survey->stages[index];
}
