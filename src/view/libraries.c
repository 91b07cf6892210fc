/* The shared libraries, with all that the loader and the linker will ask for beside them. */
#include "catalog/companions.h"
#include "resolve/choice.h"
#include "resolve/plan.h"
#include "view/contents.h"

const char cp_view_library_dir[] = CP_PER_OS("lib64", "bin");

static bool is_driver(const cp_component *component) {
    return component->product->flags & CP_DRIVER;
}

/* CUDA 12 and 13 share sonames, and the loader would bind across them without a word. */
static bool conflicts(cp_contents *contents, cp_candidate *library, const cp_vector *steps) {
    cp_resolver *resolver = contents->resolver;
    CP_EACH(const cp_step, step, steps) {
        const cp_view_library *taken = cp_map_get(&contents->by_soname, step->soname);
        if (!taken || step->is_optional ||
            cp_majors_agree(resolver->machine, taken->library, step->library))
            continue;
        cp_leave_out(contents, library,
                     cp_format(resolver->arena, "it needs the %s of CUDA %d, not of %d",
                               step->soname, step->library->major, taken->library->major));
        return true;
    }
    return false;
}

static void bind_plan(cp_contents *contents, cp_candidate *library, bool is_for_linking) {
    cp_resolver *resolver = contents->resolver;
    cp_vector steps = {0};
    cp_list_steps(resolver->arena, cp_plan(resolver, library), &steps);
    if (conflicts(contents, library, &steps))
        return;
    CP_EACH(const cp_step, step, &steps) {
        if (is_driver(step->library->component) || strchr(step->soname, '/'))
            continue;
        cp_view_library *slot = cp_map_get(&contents->by_soname, step->soname);
        if (!slot && (slot = CP_NEW(resolver->arena, cp_view_library)) != NULL) {
            *slot = (cp_view_library){.soname = step->soname, .library = step->library};
            cp_map_add(resolver->arena, &contents->by_soname, step->soname, slot);
            cp_push(resolver->arena, &contents->libraries, slot);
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

static void bind_chosen(cp_contents *contents, bool of_other_majors) {
    cp_resolver *resolver = contents->resolver;
    int preferred = cp_evidence_of(resolver)->major;
    for (size_t row = 0; row < cp_component_count; row++) {
        cp_candidate *library = contents->chosen[row];
        if (!library || library->component->kind != CUPATH_LIB || is_driver(library->component))
            continue;
        int major = cp_major_of(resolver->machine, library);
        if ((major && major != preferred) == of_other_majors)
            bind_plan(contents, library, true);
    }
}

/* A program may name what the set lacks, such as an older cuDNN. */
void cp_bind_needed(cp_contents *contents, const cp_vector *sonames) {
    cp_resolver *resolver = contents->resolver;
    CP_EACH(const char, soname, sonames) {
        cp_search *search = cp_map_get(&contents->by_soname, soname)
                                ? NULL
                                : cp_search_for_request(resolver, CUPATH_LIB, soname, NULL);
        cp_candidate *library = cp_choose(resolver, search);
        if (library && !is_driver(library->component))
            bind_plan(contents, library, false);
    }
}

static bool is_catalogued(const char *name) {
    for (size_t row = 0; row < cp_component_count; row++) {
        if (cp_components[row].file && cp_equal(cp_components[row].file, name))
            return true;
    }
    return cp_library_of_file(name) != NULL;
}

void cp_add_companions(cp_tree *tree, const cp_candidate *library) {
    cp_machine *machine = tree->machine;
    cp_arena *arena = machine->arena;
    const char *dir = cp_parent(arena, cp_disk_link_target(machine, library->path));
    CP_EACH_WORD(arena, pattern, cp_companion_patterns(arena, library->component)) {
        CP_EACH(const char, name, cp_disk_list(machine, dir)) {
            if (!cp_match(pattern, name) || is_catalogued(name) || cp_after(name, "libnvidia-ml."))
                continue;
            const char *path = cp_join(arena, dir, name);
            if (!strstr(name, CP_PER_OS(".so", ".dll")) ||
                !cp_inspect(machine, CUPATH_LIB, path)->flaw)
                cp_tree_link(tree, cp_view_library_dir, name, path);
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
static void add_foreign_dependencies(cp_tree *tree, const char *path) {
    cp_machine *machine = tree->machine;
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
        cp_tree_link(tree, cp_view_library_dir, name, need->provider->file->path);
        cp_map_add(machine->arena, &linked, need->provider->file->path, name);
    }
}

void cp_bind_libraries(cp_contents *contents) {
    bind_chosen(contents, false);
    bind_chosen(contents, true);
}

const char *cp_linker_name(cp_arena *arena, const char *soname) {
    const char *suffix = strstr(soname, ".so.");
    return suffix ? cp_copy_n(arena, soname, (size_t)(suffix - soname) + strlen(".so")) : NULL;
}

void cp_link_libraries(const cp_contents *contents, cp_tree *tree) {
    cp_arena *arena = tree->machine->arena;
    cp_vector linked = {0};
    CP_EACH(const cp_view_library, slot, &contents->libraries) {
        if (slot->rank == CP_RANK_LEFT_OUT)
            continue;
        const char *plain = slot->is_for_linking ? cp_linker_name(arena, slot->soname) : NULL;
        cp_tree_link(tree, cp_view_library_dir, slot->soname, slot->library->path);
        if (plain)
            cp_tree_link(tree, cp_view_library_dir, plain, slot->library->path);
        cp_push(arena, &linked, slot->library);
    }
    CP_EACH(const cp_candidate, library, &linked) {
        if (cp_is_listed(library->component))
            cp_add_companions(tree, library);
        add_foreign_dependencies(tree, library->path);
    }
}
