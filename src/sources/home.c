/* CUDA_PATH, CUDA_HOME and the products' own variables, as people really type them. */
#include "sources/places.h"

static bool is_installation(cp_machine *machine, const char *dir) {
    if (!cp_disk_is_dir(machine, dir))
        return false;
    CP_EACH_WORD(machine->arena, inner, "include lib64 lib bin targets nvvm build math_libs") {
        if (cp_disk_is_dir(machine, cp_join(machine->arena, dir, inner)))
            return true;
    }
    return false;
}

/* The installation that `path` lies inside, going by the names of toolkit directories. */
static const char *installation_around(cp_machine *machine, const char *path) {
    static const char inner_dirs[] =
        "targets/*/*/* targets/*/* targets/* targets extras/CUPTI/* extras/CUPTI extras "
        "nvvm/*/* nvvm/* nvvm lib64/stubs/* lib/stubs/* bin bin/* include include/* lib64 lib64/* "
        "lib lib/* compat";
    CP_EACH_WORD(machine->arena, inner, inner_dirs) {
        const char *root = cp_strip_elements(machine->arena, path, inner);
        if (root && !cp_equal(root, "/") && is_installation(machine, root))
            return root;
    }
    return NULL;
}

static bool add_meaning(cp_machine *machine, const char *value, cp_vector *roots) {
    cp_arena *arena = machine->arena;
    if (!cp_is_absolute(value))
        return false;
    const char *path = cp_disk_tidy(machine, value);
    bool is_literal = is_installation(machine, path);
    if (cp_disk_unreachable(machine, path))
        return false;
    if (is_literal)
        cp_push_unique(arena, roots, path);
    /* These have `include` and `lib` of their own, yet are only part of a toolkit. Debian's
     * /usr/lib/cuda is a skeleton whose files are in /usr. */
    bool is_part =
        cp_strip_elements(arena, path, "targets/*") || cp_strip_elements(arena, path, "nvvm") ||
        cp_strip_elements(arena, path, "extras/CUPTI") || cp_equal(path, "/usr/lib/cuda") ||
        cp_equal(path, "/usr/lib/nvidia-cuda-toolkit");
    bool exists = cp_disk_info(machine, path).type != CP_FILE_ABSENT;
    const char *outer = NULL;
    /* A toolkit that was removed from /usr/lib does not mean /usr. */
    if (is_literal ? is_part
                   : exists || cp_strip_elements(arena, path, "lib64") ||
                         cp_strip_elements(arena, path, "bin/nvcc"))
        outer = installation_around(machine, path);
    cp_push_unique(arena, roots, outer);
    return is_literal || outer;
}

void cp_homes_meant(cp_machine *machine, const char *value, cp_vector *roots) {
    if (!value || add_meaning(machine, value, roots) ||
        add_meaning(machine, cp_unwrap_value(machine, value), roots))
        return;
    CP_EACH_FIELD(machine->arena, entry, value, CP_PATH_LIST_SEPARATOR ";\n") {
        if (add_meaning(machine, cp_unwrap_value(machine, entry), roots))
            continue;
        CP_EACH_FIELD(machine->arena, word, entry, ", ") {
            add_meaning(machine, cp_unwrap_value(machine, word), roots);
        }
    }
}

static void add_homes(cp_stage *stage, const char *variable) {
    cp_vector roots = {0};
    cp_homes_meant(stage->machine, cp_getenv(stage->machine, variable), &roots);
    stage->variable = variable;
    const char *named = roots.count ? NULL : cp_getenv_path(stage->machine, variable);
    if (named && cp_disk_unreachable(stage->machine, named))
        cp_push(stage->machine->arena, &stage->places,
                CP_MAKE(stage->machine->arena, cp_place, stage->source, CP_LAYOUT_PRODUCT, named,
                        variable, stage->product, true));
    CP_EACH(const char, root, &roots) {
        if (stage->product)
            cp_add_place(stage, CP_LAYOUT_PRODUCT, root);
        else
            cp_add_toolkit(stage, root);
    }
}

void cp_cuda_path_places(cp_stage *stage) {
    add_homes(stage, "CUDA_PATH");
}

void cp_cuda_home_places(cp_stage *stage) {
    add_homes(stage, "CUDA_HOME");
}

void cp_product_home_places(cp_stage *stage) {
    cp_vector seen = {0};
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_product *product = cp_components[index].product;
        bool is_new = product->home_variables != NULL;
        for (size_t earlier = 0; is_new && earlier < seen.count; earlier++)
            is_new = seen.items[earlier] != product;
        if (!is_new)
            continue;
        cp_push(stage->machine->arena, &seen, product);
        stage->product = product;
        CP_EACH_WORD(stage->machine->arena, variable, product->home_variables) {
            add_homes(stage, variable);
        }
    }
}
