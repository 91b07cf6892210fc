#include "judge/python.h"

enum {
    LARGEST_SOURCE = 1 << 20,
    MOST_IMPORTED = 300,
    MOST_LOADERS = 12,
    DEEPEST = 6, /* Those below are in no order. */
};

const char *cp_source_text(cp_machine *machine, cp_arena *scratch, const char *path) {
    cp_input input;
    if (!cp_disk_open(machine, path, &input))
        return NULL;
    size_t size = input.size < LARGEST_SOURCE ? (size_t)input.size : LARGEST_SOURCE;
    char *text = cp_alloc_bytes(scratch, size + 1);
    bool is_read = text && cp_input_read(&input, 0, text, size);
    cp_input_close(&input);
    if (is_read)
        text[size] = '\0';
    return is_read ? text : NULL;
}

static cp_python_source source_at(cp_machine *machine, const char *path, bool only_for_loads) {
    cp_arena scratch = {0};
    const char *text = cp_source_text(machine, &scratch, path);
    cp_python_source source = cp_python_source_read(
        machine->arena, text && (!only_for_loads || cp_may_load_libraries(text)) ? text : "");
    cp_arena_end_scratch(&scratch, machine->arena);
    return source;
}

/* ---- Its sources ---- */

static int depth_of(const char *path) {
    int depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

static bool is_own_source(const char *listed) {
    return cp_ends_with(listed, ".py") && !strstr(listed, "test") && !strstr(listed, "example") &&
           !strstr(listed, "third_party/") && !strstr(listed, "3rdparty/");
}

const cp_vector *cp_python_sources_of(cp_machine *machine, cp_distribution *distribution) {
    static const cp_vector none = {0};
    cp_vector *paths = cp_map_get(cp_memory(machine, "sources of packages"), distribution->info);
    if (paths || !(paths = CP_NEW(machine->arena, cp_vector)))
        return paths ? paths : &none;
    const char *dir = cp_import_dir(machine, distribution);
    cp_vector rows = cp_files_named(machine, distribution, ".py", NULL),
              by_depth[DEEPEST + 1] = {0};
    CP_EACH(const cp_record_row, row, &rows) {
        const char *within = cp_after(row->path, dir);
        int depth = within && is_own_source(within) ? depth_of(within) : 0;
        if (depth)
            cp_push(machine->arena, &by_depth[depth < DEEPEST ? depth : DEEPEST], row->path);
    }
    for (size_t depth = 0; depth <= DEEPEST; depth++)
        cp_extend(machine->arena, paths, by_depth[depth]);
    cp_map_add(machine->arena, cp_memory(machine, "sources of packages"), distribution->info,
               paths);
    return paths;
}

cp_vector cp_sources_named(cp_machine *machine, cp_distribution *distribution, const char *words,
                           size_t most) {
    size_t start = strlen(cp_import_dir(machine, distribution));
    cp_vector wanted = {0}, named = {0};
    CP_EACH_WORD(machine->arena, word, words) {
        cp_push(machine->arena, &wanted, word);
    }
    CP_EACH(const char, path, cp_python_sources_of(machine, distribution)) {
        const char *within = path + start, *name = cp_basename(path);
        bool has_word = false;
        CP_EACH(const char, word, &wanted) {
            has_word |= strstr(name, word) != NULL;
        }
        if (cp_equal(name, "__init__.py")
                ? depth_of(within) <= 3 && cp_contains(&wanted, "__init__")
                : has_word)
            cp_push(machine->arena, &named, path);
        if (named.count == most)
            break;
    }
    return named;
}

cp_vector cp_loads_in_python(cp_machine *machine, cp_distribution *distribution) {
    cp_vector loads = {0};
    cp_vector paths =
        cp_sources_named(machine, distribution, "cu nv load lib ctypes ffi", MOST_LOADERS);
    cp_extend(machine->arena, &paths,
              cp_sources_named(machine, distribution, "__init__", MOST_LOADERS));
    CP_EACH(const char, path, &paths) {
        cp_vector own = source_at(machine, path, true).loads;
        CP_EACH(cp_python_load, load, &own) {
            load->source = path;
            cp_push(machine->arena, &loads, load);
        }
    }
    return loads;
}

/* ---- What its import reaches ---- */

/* A module, by its path without a suffix. */
typedef struct reached {
    const char *stem;
    cp_when when;
} reached;

typedef struct walk {
    cp_machine *machine;
    const char *dir; /* The one that holds its top-level modules. */
    cp_map *by_stem;
    cp_vector pending;
} walk;

/* Importing a module imports each package around it, from `base` down. */
static void reach(walk *state, const char *base, const char *dotted, cp_when when) {
    cp_arena *arena = state->machine->arena;
    const char *stem = base;
    CP_EACH_FIELD(arena, name, dotted, ".*") {
        stem = cp_join(arena, stem, name);
        reached *module = cp_map_get(state->by_stem, stem);
        if (module && module->when <= when)
            continue;
        if (!module && (module = CP_MAKE(arena, reached, .stem = stem)) != NULL)
            cp_map_add(arena, state->by_stem, stem, module);
        if (module)
            module->when = when;
        cp_push(arena, &state->pending, module);
    }
}

static void follow_imports(walk *state, const char *path, cp_when when) {
    cp_arena *arena = state->machine->arena;
    cp_vector imports = source_at(state->machine, path, false).imports;
    CP_EACH(const cp_python_import, import, &imports) {
        const char *name = import->name, *base = *name == '.' ? path : state->dir;
        for (; *name == '.'; name++)
            base = cp_parent(arena, base);
        reach(state, base, name, import->when > when ? import->when : when);
    }
}

/* The source of each module, by its stem. */
static cp_map sources_by_stem(cp_machine *machine, cp_distribution *distribution) {
    cp_map sources = {0};
    CP_EACH(const char, path, cp_python_sources_of(machine, distribution)) {
        const char *suffix = cp_equal(cp_basename(path), "__init__.py") ? "/__init__.py" : ".py";
        cp_map_add(machine->arena, &sources,
                   cp_copy_n(machine->arena, path, strlen(path) - strlen(suffix)), path);
    }
    return sources;
}

static void walk_imports(cp_machine *machine, cp_distribution *distribution, cp_map *by_stem) {
    cp_arena *arena = machine->arena;
    walk state = {machine, cp_import_dir(machine, distribution), .by_stem = by_stem};
    cp_map sources = sources_by_stem(machine, distribution);
    size_t start = strlen(state.dir) + 1, count = 0;
    /* A user imports a top-level module, or else the outermost package in a namespace. */
    CP_EACH(const char, path, cp_python_sources_of(machine, distribution)) {
        const char *within = path + start, *top = cp_copy_n(arena, within, strcspn(within, "/."));
        bool is_package = cp_equal(cp_basename(path), "__init__.py");
        if (!strchr(within, '/') || (is_package && depth_of(within) == 1))
            reach(&state, state.dir, top, CP_RUNS_ALWAYS);
        else if (is_package && depth_of(within) == 2 &&
                 !cp_map_get(&sources, cp_join(arena, state.dir, top)))
            reach(&state, state.dir, cp_replace_char(arena, cp_parent(arena, within), '/', '.'),
                  CP_RUNS_ALWAYS);
    }
    CP_EACH(const reached, module, &state.pending) {
        const char *path = cp_map_get(&sources, module->stem);
        if (path && module->when < CP_RUNS_MAYBE && count++ < MOST_IMPORTED)
            follow_imports(&state, path, module->when);
    }
}

static cp_when when_reached(cp_machine *machine, cp_distribution *distribution, const char *stem) {
    cp_arena *arena = machine->arena;
    cp_map *by_stem = cp_map_get(cp_memory(machine, "imported"), distribution->info);
    if (!by_stem && (by_stem = CP_NEW(arena, cp_map)) != NULL) {
        cp_map_add(arena, cp_memory(machine, "imported"), distribution->info, by_stem);
        walk_imports(machine, distribution, by_stem);
    }
    const reached *found = by_stem ? cp_map_get(by_stem, stem) : NULL;
    return found ? found->when : CP_RUNS_UNSEEN;
}

cp_when cp_when_imported(cp_machine *machine, cp_distribution *distribution, const char *file) {
    const char *name = cp_basename(file);
    size_t length = (size_t)(name - file) + strcspn(name, ".");
    return when_reached(machine, distribution,
                        cp_after(name, "__init__.") ? cp_parent(machine->arena, file)
                                                    : cp_copy_n(machine->arena, file, length));
}

cp_when cp_when_it_imports(cp_machine *machine, cp_distribution *distribution, const char *dotted) {
    return when_reached(machine, distribution,
                        cp_join(machine->arena, cp_import_dir(machine, distribution),
                                cp_replace_char(machine->arena, dotted, '.', '/')));
}
