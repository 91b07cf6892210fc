/* The shared libraries, with all that the loader and the linker will ask for beside them. */
#include "catalog/companions.h"
#include "resolve/choice.h"
#include "resolve/plan.h"
#include "view/contents.h"

const char cp_view_library_dir[] = CP_PER_OS("lib64", "bin");

/* One directory holds one file for each soname. */
typedef struct binding {
    const char *soname;
    cp_candidate *library;
    bool is_for_linking; /* It gets the unversioned name too. */
    bool is_needed;      /* Another library was planned with this very file. */
} binding;

typedef struct bindings {
    cp_contents *contents;
    cp_vector all;
    cp_map by_soname;

} bindings;

static bool is_driver(const cp_component *component) {
    return component->product->flags & CP_DRIVER;
}

/* CUDA 12 and 13 share sonames, and the loader would bind across them without a word. */
static bool conflicts(bindings *bound, cp_candidate *library, const cp_vector *steps) {
    cp_resolver *resolver = bound->contents->resolver;
    CP_EACH(const cp_step, step, steps) {
        const binding *taken = cp_map_get(&bound->by_soname, step->soname);
        if (!taken || step->is_optional ||
            cp_majors_agree(resolver->machine, taken->library, step->library))
            continue;
        cp_push(resolver->arena, &bound->contents->notes,
                cp_phrase(resolver->arena,
                          "left out %s (%s): it needs the %s of CUDA %d, not of %d",
                          cp_label_of(resolver->machine, library), library->path, step->soname,
                          step->library->major, taken->library->major));
        return true;
    }
    return false;
}

static void bind_plan(bindings *bound, cp_candidate *library, bool is_for_linking) {
    cp_resolver *resolver = bound->contents->resolver;
    cp_vector steps = {0};
    cp_list_steps(resolver->arena, cp_plan(resolver, library), &steps);
    if (conflicts(bound, library, &steps))
        return;
    CP_EACH(const cp_step, step, &steps) {
        if (is_driver(step->library->component) || strchr(step->soname, '/'))
            continue;
        binding *slot = cp_map_get(&bound->by_soname, step->soname);
        if (!slot && (slot = CP_NEW(resolver->arena, binding)) != NULL) {
            *slot = (binding){.soname = step->soname, .library = step->library};
            cp_map_add(resolver->arena, &bound->by_soname, step->soname, slot);
            cp_push(resolver->arena, &bound->all, slot);
        }
        if (!slot)
            return;
        /* A plan departs from the chosen copy only where that cannot serve it. */
        if (step_index && !step->is_optional && !slot->is_needed) {
            slot->library = step->library;
            slot->is_needed = true;
        }
        slot->is_for_linking |= is_for_linking && (!step_index || step->library->whole == library);
    }
}

static void bind_chosen(bindings *bound, bool of_other_majors) {
    cp_resolver *resolver = bound->contents->resolver;
    int preferred = cp_evidence_of(resolver)->major;
    for (size_t row = 0; row < cp_component_count; row++) {
        cp_candidate *library = bound->contents->chosen[row];
        if (!library || library->component->kind != CUPATH_LIB || is_driver(library->component))
            continue;
        int major = cp_major_of(resolver->machine, library);
        if ((major && major != preferred) == of_other_majors)
            bind_plan(bound, library, true);
    }
}

/* A program may name what the set lacks, such as an older cuDNN. */
static void bind_needed(bindings *bound, const cp_vector *sonames) {
    cp_resolver *resolver = bound->contents->resolver;
    CP_EACH(const char, soname, sonames) {
        cp_search *search = cp_map_get(&bound->by_soname, soname)
                                ? NULL
                                : cp_search_for_request(resolver, CUPATH_LIB, soname, NULL);
        cp_candidate *library = cp_choose(resolver, search);
        if (library && !is_driver(library->component))
            bind_plan(bound, library, false);
    }
}

static bool is_catalogued(const char *name) {
    for (size_t row = 0; row < cp_component_count; row++) {
        if (cp_components[row].file && cp_equal(cp_components[row].file, name))
            return true;
    }
    return cp_library_of_file(name) != NULL;
}

void cp_add_companions(cp_contents *contents, const cp_candidate *library) {
    cp_resolver *resolver = contents->resolver;
    cp_arena *arena = resolver->arena;
    const char *dir = cp_parent(arena, cp_disk_link_target(resolver->machine, library->path));
    CP_EACH_WORD(arena, pattern, cp_companion_patterns(arena, library->component)) {
        CP_EACH(const char, name, cp_disk_list(resolver->machine, dir)) {
            if (!cp_match(pattern, name) || is_catalogued(name) || cp_after(name, "libnvidia-ml."))
                continue;
            const char *path = cp_join(arena, dir, name);
            if (!strstr(name, CP_PER_OS(".so", ".dll")) ||
                !cp_inspect(resolver->machine, CUPATH_LIB, path)->flaw)
                cp_tree_link(&contents->tree, cp_view_library_dir, name, path);
        }
    }
}

/* Whether the loader finds a copy that serves when the user's $ORIGIN leads nowhere. */
static bool is_met_from_view(const cp_link_map *map, const cp_binding *need) {
    cp_importer moved = {.binary = &need->user->file->binary,
                         .loaded_by = map->root->importer.loaded_by};
    cp_inspection *file = cp_loader_pick(&map->loader, &moved, need->name).file;
    return file && !cp_refusal(file) &&
           !cp_missing_version(map->loader.machine, moved.binary, need->name, file);
}

/* Through a link, a library's $ORIGIN is the view. What it found from its real place, such as
 * conda's libstdc++, has to come along, but only where the system's copy will not do. */
static void add_foreign_dependencies(cp_contents *contents, const char *path) {
    cp_machine *machine = contents->resolver->machine;
    cp_link_map map = {.loader = {.machine = machine}};
    cp_map linked = {0};
    cp_map_file(&map, cp_inspect(machine, CUPATH_LIB, path));
    cp_map_add(machine->arena, &linked, path, path);
    CP_EACH(const cp_binding, need, &map.bindings) {
        const char *name = need->name, *detail;
        if (!need->provider || need->provider->file->flaw ||
            !cp_map_get(&linked, need->user->file->path) ||
            !cp_contains(&need->user->file->binary.needed, name) || cp_is_glibc_library(name) ||
            strchr(name, '/') || cp_library_of_file(name) || is_met_from_view(&map, need) ||
            cp_link_error_of(&map, need, false, &detail))
            continue;
        cp_tree_link(&contents->tree, cp_view_library_dir, name, need->provider->file->path);
        cp_map_add(machine->arena, &linked, need->provider->file->path, name);
    }
}

void cp_add_libraries(cp_contents *contents, const cp_program_needs *needs) {
    cp_arena *arena = contents->resolver->arena;
    bindings bound = {.contents = contents};
    bind_chosen(&bound, false);
    if (needs)
        bind_needed(&bound, &needs->sonames);
    bind_chosen(&bound, true);
    CP_EACH(const binding, slot, &bound.all) {
        const char *path = slot->library->path, *suffix = strstr(slot->soname, ".so.");
        cp_tree_link(&contents->tree, cp_view_library_dir, slot->soname, path);
        if (slot->is_for_linking && suffix)
            cp_tree_link(&contents->tree, cp_view_library_dir,
                         cp_copy_n(arena, slot->soname, (size_t)(suffix - slot->soname) + 3), path);
    }
    CP_EACH(const binding, slot, &bound.all) {
        if (cp_is_listed(slot->library->component))
            cp_add_companions(contents, slot->library);
        add_foreign_dependencies(contents, slot->library->path);
    }
}
