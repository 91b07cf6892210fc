/* Which of the view's libraries a command gets on the loader's path.
 *
 * That path outranks a program's RUNPATH and the system's directories. So a library goes there only
 * if the command has no copy of it, would fail on the one that it has, or was told to use another.
 */
#include "resolve/choice.h"
#include "sources/python.h"
#include "view/contents.h"

typedef struct planner {
    cp_contents *contents;
    cp_machine *machine;
    const cp_command *command;
    int major; /* That the user or the programs ask for, or 0. */
    cp_map own_copies;
} planner;

static cp_candidate *copy_at(const planner *plan, const cp_view_library *slot, const char *path) {
    return cp_candidate_new(plan->machine, slot->library->component, path, CUPATH_SOURCE_SYSTEM);
}

static bool is_sound(const cp_inspection *file) {
    return file && !file->flaw;
}

static bool is_same_file(const planner *plan, const cp_view_library *slot, const char *path) {
    return cp_disk_is_same(plan->machine, slot->library->file, path);
}

/* Whether the user's options or the program's major rule `rival` out, even as a program's own. */
static bool is_ruled_out(const planner *plan, const cp_view_library *slot, cp_candidate *rival) {
    const cp_candidate *lead = slot->library->whole ? slot->library->whole : slot->library;
    int major = plan->major ? cp_major_of(plan->machine, rival) : 0;
    return lead->source == CUPATH_SOURCE_OVERRIDE ||
           (major && major != plan->major &&
            cp_major_of(plan->machine, slot->library) == plan->major);
}

/* Options that name where libraries are to come from. */
static bool is_asked_for(const planner *plan, const cp_view_library *slot) {
    const cp_config *config = plan->machine->config;
    return plan->command->prefers_set || config->sources != CP_ALL_SOURCES ||
           (config->names_python && slot->library->source == CUPATH_SOURCE_WHEEL);
}

static bool is_needed_by_a_package(const planner *plan, int major) {
    cp_vector clients = {0};
    cp_client_packages_of(plan->contents->resolver, &clients);
    CP_EACH(const cp_package, client, &clients) {
        if (client->number == major)
            return true;
    }
    return false;
}

/* Python's packages were installed for the environment's own copy, and an older one may lack what
 * they need. */
static bool serves_python_better(const planner *plan, const cp_view_library *slot,
                                 cp_candidate *rival) {
    cp_machine *machine = plan->machine;
    const cp_command *command = plan->command;
    cp_candidate *own = slot->library->whole ? slot->library->whole : slot->library;
    if ((own->source != CUPATH_SOURCE_WHEEL && own->source != CUPATH_SOURCE_CONDA) ||
        !(command->pythons.count ||
          (command->is_unknown && cp_has_other_packages(machine, cp_site_of(machine, own)))))
        return false;
    if (!cp_majors_agree(machine, own, rival))
        return !is_needed_by_a_package(plan, rival->major);
    return cp_version_older(cp_version_parse(cp_version_of(machine, rival)),
                            cp_version_parse(cp_version_of(machine, own)));
}

/* A product's libraries come from one place, so they are left or supplied together. */
static void set_product(const planner *plan, const cp_view_library *slot, bool is_left) {
    CP_EACH(cp_view_library, other, &plan->contents->libraries) {
        if (!other->is_settled &&
            (other == slot ||
             (cp_is_listed(slot->library->component) &&
              other->library->component->product == slot->library->component->product &&
              cp_majors_agree(plan->machine, other->library, slot->library))))
            other->is_left_to_loader = is_left;
    }
}

/* With the libraries that `rival` finds for itself, which may be newer than the view's. */
static void leave_to(const planner *plan, cp_view_library *slot, cp_inspection *rival) {
    cp_link_map map = {.loader = {.machine = plan->machine}};
    set_product(plan, slot, true);
    cp_map_file(&map, rival);
    CP_EACH(const cp_binding, need, &map.bindings) {
        cp_view_library *needed = cp_map_get(&plan->contents->by_soname, need->name);
        const cp_object *provider = need->provider;
        if (needed && provider && cp_equal(provider->route ? provider->route : "", "RUNPATH") &&
            is_sound(provider->file) && !is_same_file(plan, needed, provider->file->path))
            set_product(plan, needed, true);
    }
}

static void weigh_loaders_copy(const planner *plan, cp_view_library *slot) {
    cp_machine *machine = plan->machine;
    cp_inspection *file = cp_loader_gives(machine, slot->soname);
    cp_candidate *rival = is_sound(file) ? copy_at(plan, slot, file->path) : NULL;
    if (rival && (is_same_file(plan, slot, file->path) ||
                  !(is_ruled_out(plan, slot, rival) || is_asked_for(plan, slot) ||
                    machine->config->cuda || serves_python_better(plan, slot, rival))))
        leave_to(plan, slot, file);
}

static void weigh_own_copies(const planner *plan, cp_view_library *slot) {
    CP_EACH(const char, path, (const cp_vector *)cp_map_get(&plan->own_copies, slot->soname)) {
        cp_inspection *file =
            is_same_file(plan, slot, path) ? NULL : cp_inspect(plan->machine, CUPATH_LIB, path);
        cp_candidate *rival = is_sound(file) ? copy_at(plan, slot, path) : NULL;
        if (rival && !is_ruled_out(plan, slot, rival))
            leave_to(plan, slot, file);
    }
}

/* What a program finds without the view stays its own, whatever Python or --cuda would prefer. */
static void weigh_programs_copies(const planner *plan, const char *program) {
    cp_link_map map = {.loader = {.machine = plan->machine}};
    cp_map_file(&map, cp_inspect(plan->machine, CUPATH_LIB, program));
    CP_EACH(const cp_binding, need, &map.bindings) {
        cp_view_library *slot = cp_map_get(&plan->contents->by_soname, need->name);
        cp_inspection *file = slot && need->provider ? need->provider->file : NULL;
        cp_candidate *rival = is_sound(file) && !is_same_file(plan, slot, file->path)
                                  ? copy_at(plan, slot, file->path)
                                  : NULL;
        if (rival && !is_ruled_out(plan, slot, rival) && !is_asked_for(plan, slot))
            set_product(plan, slot, true);
    }
}

static bool switch_over(const planner *plan, cp_view_library *slot) {
    if (!slot || slot->is_settled)
        return false;
    set_product(plan, slot, !slot->is_left_to_loader);
    slot->is_settled = true;
    return true;
}

/* Finds the first request of the program that would fail, and switches the library that it is for,
 * or else the one that makes it. False if there is nothing more to switch. */
static bool fix_one_failure(const planner *plan, const char *program) {
    cp_machine *machine = plan->machine;
    const cp_map *by_soname = &plan->contents->by_soname;
    cp_map supplied = {0};
    CP_EACH(const cp_view_library, slot, &plan->contents->libraries) {
        if (!slot->is_left_to_loader)
            cp_map_add(machine->arena, &supplied, slot->soname, slot->library->path);
    }
    cp_loader plain = {.machine = machine};
    cp_link_map map = {.loader = {.machine = machine, .in_front = &supplied}};
    cp_map_file(&map, cp_inspect(machine, CUPATH_LIB, program));
    CP_EACH(const cp_binding, need, &map.bindings) {
        cp_view_library *slot = cp_map_get(by_soname, need->name);
        const char *detail;
        if (!slot || !(cp_link_error_of(&map, need, true, &detail) ||
                       (need->provider && need->provider->file->flaw == CP_FLAW_STUB)))
            continue;
        bool has_other = slot->is_left_to_loader ||
                         (slot->library->source != CUPATH_SOURCE_OVERRIDE &&
                          cp_loader_pick(&plain, &need->user->importer, need->name).file);
        const char *user = need->user->file->binary.soname;
        cp_view_library *users = user ? cp_map_get(by_soname, user) : NULL;
        if ((has_other && switch_over(plan, slot)) ||
            (users && users->is_left_to_loader && switch_over(plan, users)))
            return true;
    }
    return false;
}

static bool supplies_other_than_wheels(const planner *plan) {
    CP_EACH(const cp_view_library, slot, &plan->contents->libraries) {
        if (!slot->is_left_to_loader && !cp_site_of(plan->machine, slot->library))
            return true;
    }
    return false;
}

static void warn_of_replaced_copies(const planner *plan) {
    cp_machine *machine = plan->machine;
    cp_vector replaced = {0};
    CP_EACH(const cp_view_library, slot, &plan->contents->libraries) {
        const cp_inspection *file = slot->is_left_to_loader ||
                                            slot->library->source == CUPATH_SOURCE_OVERRIDE ||
                                            is_asked_for(plan, slot) || machine->config->cuda
                                        ? NULL
                                        : cp_loader_gives(machine, slot->soname);
        if (is_sound(file) && !is_same_file(plan, slot, file->path) &&
            cp_contains(cp_library_path(machine), cp_parent(machine->arena, file->path)))
            cp_push(machine->arena, &replaced,
                    cp_phrase(machine->arena,
                              "%s, on " CP_LIBRARY_PATH ", is too old for this command or of "
                              "another CUDA major, so it gets %s. To keep it, set %s to its path",
                              file->path, slot->library->path,
                              cp_override_variable(machine->arena, slot->library->component)));
    }
    if (replaced.count)
        cp_push(machine->arena, &plan->contents->warnings,
                replaced.count == 1
                    ? replaced.items[0]
                    : cp_format(machine->arena, "%s (and %zu more libraries)",
                                (const char *)replaced.items[0], replaced.count - 1));
}

static void decide(planner *plan) {
    CP_EACH(cp_view_library, slot, &plan->contents->libraries) {
        if (!slot->library->whole)
            weigh_loaders_copy(plan, slot);
    }
    plan->own_copies =
        cp_own_copies(plan->machine, plan->command, supplies_other_than_wheels(plan));
    CP_EACH(cp_view_library, slot, &plan->contents->libraries) {
        weigh_own_copies(plan, slot);
    }
    CP_EACH(const char, program, &plan->command->programs) {
        weigh_programs_copies(plan, program);
    }
    /* Each round settles one library, so this ends. */
    CP_EACH(const char, program, &plan->command->programs) {
        while (!plan->machine->arena->fault && fix_one_failure(plan, program))
            continue;
    }
    warn_of_replaced_copies(plan);
}

/* Whether a name that only comes along, such as libstdc++, the driver or an unversioned name,
 * would take the place of a copy that works. */
static bool would_shadow(const planner *plan, const cp_entry *entry) {
    cp_machine *machine = plan->machine;
    const char *name = cp_basename(entry->name);
    if (CP_IS_WINDOWS || cp_map_get(&plan->contents->by_soname, name))
        return false;
    cp_vector rivals = {0};
    const cp_vector *own = cp_map_get(&plan->own_copies, name);
    if (own)
        cp_extend(machine->arena, &rivals, *own);
    const cp_inspection *loaders = cp_ends_with(name, ".so") && !cp_is_driver_file_name(name) &&
                                           !plan->command->prefers_set && !plan->major
                                       ? cp_loader_gives(machine, name)
                                       : NULL;
    cp_push(machine->arena, &rivals, loaders ? loaders->path : NULL);
    CP_EACH(const char, path, &rivals) {
        const cp_inspection *file = cp_disk_is_same(machine, path, entry->text)
                                        ? NULL
                                        : cp_inspect(machine, CUPATH_LIB, path);
        /* Another copy of a soname that the view supplies has lost to it already. */
        const cp_view_library *winner =
            file && file->binary.soname
                ? cp_map_get(&plan->contents->by_soname, file->binary.soname)
                : NULL;
        if (is_sound(file) && (!winner || winner->is_left_to_loader) &&
            (!cp_library_of_file(name) || cp_ends_with(name, ".so") ||
             cp_is_driver_file_name(name)))
            return true;
    }
    return false;
}

static bool has_same(const cp_tree *tree, const cp_entry *entry) {
    const cp_entry *other = cp_map_get(&tree->by_name, entry->name);
    return other && cp_equal(other->text, entry->text);
}

cp_tree cp_libraries_for(cp_contents *contents, const cp_command *command,
                         const cp_program_needs *needs) {
    cp_machine *machine = contents->resolver->machine;
    planner plan = {.contents = contents,
                    .machine = machine,
                    .command = command,
                    .major = machine->config->cuda ? machine->config->cuda : needs->major};
    cp_tree wanted = {.machine = machine}, kept = wanted;
    cp_bind_needed(contents, &needs->sonames);
    /* Windows has one path for programs and libraries, and searches a program's directory first. */
    if (!CP_IS_WINDOWS)
        decide(&plan);
    cp_link_libraries(contents, &wanted);
    cp_repair_driver(contents, &wanted);
    CP_EACH(const cp_entry, entry, &wanted.entries) {
        if (entry->type != CP_ENTRY_LINK || !would_shadow(&plan, entry))
            cp_tree_add(&kept, entry->type, entry->name, entry->text);
    }
    return kept;
}

cp_loader_path cp_loader_path_for(cp_contents *contents, const cp_command *command,
                                  const cp_program_needs *needs) {
    cp_machine *machine = contents->resolver->machine;
    cp_tree all = {.machine = machine};
    cp_link_libraries(contents, &all);
    cp_tree kept = cp_libraries_for(contents, command, needs);
    cp_loader_path path = {.own = {.machine = machine}, .uses_view = true};
    CP_EACH(const cp_entry, entry, &all.entries) {
        path.uses_view &= CP_IS_WINDOWS || has_same(&kept, entry);
    }
    CP_EACH(const cp_entry, entry, &kept.entries) {
        if (entry->type == CP_ENTRY_LINK && !(path.uses_view && has_same(&all, entry)))
            cp_tree_add(&path.own, entry->type, entry->name, entry->text);
    }
    cp_tree_seal(&path.own);
    return path;
}
