/* Which of the view's libraries a command gets on the loader's path.
 *
 * Most are fallbacks, which the auditor lets a run path outrank. A library comes first only where
 * it has to replace a copy. Without the auditor all do, so those of which the command has its own
 * copy are left out. */
#include "resolve/choice.h"
#include "sources/python.h"
#include "view/contents.h"

typedef struct planner {
    cp_contents *contents;
    cp_machine *machine;
    const cp_command *command;
    int major; /* That the user or the programs ask for, or 0. */
    bool has_auditor;
} planner;

static bool is_same_file(const planner *plan, const cp_view_library *slot, const char *path) {
    return cp_disk_is_same(plan->machine, slot->library->file, path);
}

static cp_candidate *lead_of(const cp_view_library *slot) {
    return slot->library->whole ? slot->library->whole : slot->library;
}

/* `file` as another copy of the slot's library, or NULL if there is no sound one. */
static cp_candidate *rival_in(const planner *plan, const cp_view_library *slot,
                              const cp_inspection *file) {
    return file && !file->flaw ? cp_candidate_new(plan->machine, slot->library->component,
                                                  file->path, CUPATH_SOURCE_SYSTEM)
                               : NULL;
}

/* Whether the user's options or the program's major rule `rival` out, even as a program's own. */
static bool is_ruled_out(const planner *plan, const cp_view_library *slot, cp_candidate *rival) {
    int major = plan->major ? cp_major_of(plan->machine, rival) : 0;
    return lead_of(slot)->source == CUPATH_SOURCE_OVERRIDE ||
           (major && major != plan->major &&
            cp_major_of(plan->machine, slot->library) == plan->major);
}

/* Options that name where libraries are to come from. */
static bool is_asked_for(const planner *plan, const cp_view_library *slot) {
    const cp_config *config = plan->machine->config;
    return plan->command->prefers_set ||
           (config->sources | 1U << CUPATH_SOURCE_LOADED) != CP_ALL_SOURCES ||
           (config->names_python && slot->library->source == CUPATH_SOURCE_WHEEL);
}

static bool has_other_packages(cp_machine *machine, const char *site) {
    static const char idle[] = "nvidia pip setuptools pkg_resources wheel cupath";
    if (!site)
        return false;
    CP_EACH(const char, name, cp_disk_list(machine, site)) {
        if (*name != '_' && (!strchr(name, '.') || cp_ends_with(name, ".so")) &&
            !cp_is_among(name, idle))
            return true;
    }
    return false;
}

/* Python's packages were installed for the environment's own copy, and an older one may lack what
 * they need. But one of another major may be just what some of them need. */
static bool serves_python_better(const planner *plan, const cp_view_library *slot,
                                 cp_candidate *rival) {
    cp_machine *machine = plan->machine;
    cp_candidate *own = lead_of(slot);
    bool runs_python =
        plan->command->pythons.count ||
        (plan->command->is_unknown && has_other_packages(machine, cp_site_of(machine, own)));
    return (own->source == CUPATH_SOURCE_WHEEL || own->source == CUPATH_SOURCE_CONDA) &&
           runs_python && cp_majors_agree(machine, own, rival) &&
           cp_version_older(cp_version_parse(cp_version_of(machine, rival)),
                            cp_version_parse(cp_version_of(machine, own)));
}

/* A product's libraries come from one place, so they are ranked together. */
static void rank_product(const planner *plan, const cp_view_library *slot, cp_rank rank) {
    CP_EACH(cp_view_library, other, &plan->contents->libraries) {
        if (!other->is_settled &&
            (other == slot ||
             (cp_is_listed(slot->library->component) &&
              other->library->component->product == slot->library->component->product &&
              cp_majors_agree(plan->machine, other->library, slot->library))))
            other->rank = rank;
    }
}

static bool is_run_path(const char *route) {
    return route && cp_is_among(route, "RUNPATH RPATH");
}

/* With the libraries that `rival` finds for itself, which may be newer than the view's. */
static void leave_to(const planner *plan, cp_view_library *slot, cp_inspection *rival) {
    cp_link_map map = {.loader = {.machine = plan->machine}};
    rank_product(plan, slot, CP_RANK_LEFT_OUT);
    if (plan->has_auditor)
        return;
    cp_map_file(&map, rival);
    CP_EACH(const cp_binding, need, &map.bindings) {
        cp_view_library *needed = cp_map_get(&plan->contents->by_soname, need->name);
        const cp_object *provider = need->provider;
        if (needed && provider && is_run_path(provider->route) && !provider->file->flaw &&
            !is_same_file(plan, needed, provider->file->path))
            rank_product(plan, needed, CP_RANK_LEFT_OUT);
    }
}

/* Then only a package knows which one it needs, and it may well try the bare name first. */
static bool has_wheels_of_two_majors(const planner *plan, const cp_view_library *slot) {
    cp_resolver *resolver = plan->contents->resolver;
    if (slot->library->source != CUPATH_SOURCE_WHEEL ||
        !has_other_packages(plan->machine, cp_site_of(plan->machine, slot->library)))
        return false;
    CP_EACH_CANDIDATE(resolver, other, cp_search_for(resolver, slot->library->component)) {
        if (other->source > CUPATH_SOURCE_WHEEL)
            break;
        if (other->source == CUPATH_SOURCE_WHEEL &&
            cp_equal(cp_basename(other->path), slot->soname) &&
            !cp_majors_agree(plan->machine, other, slot->library))
            return true;
    }
    return false;
}

static void weigh_loaders_copy(const planner *plan, cp_view_library *slot) {
    cp_inspection *file = cp_loader_gives(plan->machine, slot->soname);
    cp_candidate *rival = rival_in(plan, slot, file);
    if (slot->library->source == CUPATH_SOURCE_OVERRIDE)
        rank_product(plan, slot, CP_RANK_FIRST);
    else if (rival && (is_same_file(plan, slot, file->path) ||
                       !(is_ruled_out(plan, slot, rival) || is_asked_for(plan, slot) ||
                         plan->machine->config->cuda || serves_python_better(plan, slot, rival))))
        leave_to(plan, slot, file);
    else if (!plan->major && (plan->command->pythons.count || !plan->has_auditor) &&
             has_wheels_of_two_majors(plan, slot))
        rank_product(plan, slot, CP_RANK_LEFT_OUT);
}

/* What a program finds without the view stays its own, whatever Python or --cuda would prefer. */
static void weigh_programs_copy(const planner *plan, const cp_link_map *map,
                                cp_view_library *slot) {
    const cp_object *linked = cp_map_get(&map->by_name, slot->soname);
    cp_pick pick = linked ? (cp_pick){.file = linked->file, .route = linked->route}
                          : cp_loader_pick(&map->loader, &map->root->importer, slot->soname);
    bool is_own = is_run_path(pick.route);
    cp_candidate *rival = linked || is_own ? rival_in(plan, slot, pick.file) : NULL;
    if (!rival || is_same_file(plan, slot, rival->path))
        return;
    bool is_out = is_ruled_out(plan, slot, rival);
    if (is_out && is_own)
        rank_product(plan, slot, CP_RANK_FIRST);
    else if (!is_out && (is_own ? !plan->has_auditor : !is_asked_for(plan, slot)))
        leave_to(plan, slot, pick.file);
}

static void leave_own_copies(const planner *plan) {
    cp_find_own_copies(plan->contents, plan->command);
    CP_EACH(cp_view_library, slot, &plan->contents->libraries) {
        CP_EACH(const char, path, &slot->own_copies) {
            cp_inspection *file = cp_inspect(plan->machine, CUPATH_LIB, path);
            cp_candidate *rival = rival_in(plan, slot, file);
            if (rival && !is_same_file(plan, slot, path) && !is_ruled_out(plan, slot, rival))
                leave_to(plan, slot, file);
        }
    }
}

/* A fallback would yield to a copy on the user's own path. That outranks each RUNPATH already, so
 * no program loses its own copy when the view's takes that place. */
static bool comes_first(const planner *plan, const char *name) {
    const cp_view_library *slot = cp_map_get(&plan->contents->by_soname, name);
    cp_pick pick = cp_loader_pick(&(cp_loader){.machine = plan->machine},
                                  &(cp_importer){.binary = &(cp_binary){0}}, name);
    return !plan->has_auditor || (slot && slot->rank == CP_RANK_FIRST) ||
           (pick.file && !pick.is_systems);
}

/* Gives the library the view's copy if it had another, and the other way round. */
static bool switch_over(const planner *plan, cp_view_library *slot, const cp_object *had) {
    if (slot->is_settled)
        return false;
    bool had_views =
        had && slot->rank != CP_RANK_LEFT_OUT && is_same_file(plan, slot, had->file->path);
    rank_product(plan, slot, had_views ? CP_RANK_LEFT_OUT : CP_RANK_FIRST);
    slot->is_settled = true;
    return true;
}

/* Finds the first request of the program that would fail, and switches the library that it is for,
 * or else the one that makes it. False if there is nothing more to switch. */
static bool fix_one_failure(const planner *plan, const char *program) {
    cp_machine *machine = plan->machine;
    const cp_map *by_soname = &plan->contents->by_soname;
    cp_map first = {0}, fallbacks = {0};
    CP_EACH(const cp_view_library, slot, &plan->contents->libraries) {
        if (slot->rank != CP_RANK_LEFT_OUT)
            cp_map_add(machine->arena, comes_first(plan, slot->soname) ? &first : &fallbacks,
                       slot->soname, slot->library->path);
    }
    cp_loader plain = {.machine = machine};
    cp_link_map map = {.loader = {.machine = machine, .in_front = &first, .fallbacks = &fallbacks}};
    cp_map_file(&map, cp_inspect(machine, CUPATH_LIB, program));
    CP_EACH(const cp_binding, need, &map.bindings) {
        cp_view_library *slot = cp_map_get(by_soname, need->name);
        const char *detail;
        if (!slot || !(cp_link_error_of(&map, need, true, &detail) ||
                       (need->provider && need->provider->file->flaw == CP_FLAW_STUB)))
            continue;
        bool has_other = slot->rank == CP_RANK_LEFT_OUT ||
                         (slot->library->source != CUPATH_SOURCE_OVERRIDE &&
                          cp_loader_pick(&plain, &need->user->importer, need->name).file);
        if (has_other && switch_over(plan, slot, need->provider))
            return true;
        const char *user = need->user->file->binary.soname;
        cp_view_library *users = user ? cp_map_get(by_soname, user) : NULL;
        if (users && !is_same_file(plan, users, need->user->file->path) &&
            switch_over(plan, users, need->user))
            return true;
    }
    return false;
}

static void warn_of_replaced_copies(const planner *plan) {
    cp_machine *machine = plan->machine;
    cp_vector replaced = {0};
    CP_EACH(const cp_view_library, slot, &plan->contents->libraries) {
        if (slot->rank == CP_RANK_LEFT_OUT || slot->library->source == CUPATH_SOURCE_OVERRIDE ||
            is_asked_for(plan, slot) || machine->config->cuda)
            continue;
        const cp_inspection *file = cp_loader_gives(machine, slot->soname);
        if (file && !file->flaw && !is_same_file(plan, slot, file->path) &&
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

static void rank_libraries(const planner *plan) {
    CP_EACH(cp_view_library, slot, &plan->contents->libraries) {
        if (!slot->library->whole)
            weigh_loaders_copy(plan, slot);
    }
    if (!plan->has_auditor && !plan->command->prefers_set)
        leave_own_copies(plan);
    CP_EACH(const char, program, &plan->command->programs) {
        cp_link_map map = {.loader = {.machine = plan->machine}};
        cp_map_file(&map, cp_inspect(plan->machine, CUPATH_LIB, program));
        if (!map.root)
            return;
        CP_EACH(cp_view_library, slot, &plan->contents->libraries) {
            weigh_programs_copy(plan, &map, slot);
        }
    }
    /* Each round settles one library, so this ends. */
    CP_EACH(const char, program, &plan->command->programs) {
        while (!plan->machine->arena->fault && fix_one_failure(plan, program))
            continue;
    }
    warn_of_replaced_copies(plan);
}

/* Whether an unversioned name, such as libcudart.so, would take the place of a copy that works. */
static bool would_shadow(const planner *plan, const cp_entry *entry) {
    const char *name = cp_basename(entry->name);
    if (!cp_ends_with(name, ".so") || cp_is_driver_file_name(name) || plan->major ||
        plan->command->prefers_set || cp_map_get(&plan->contents->by_soname, name))
        return false;
    const cp_inspection *file = cp_loader_gives(plan->machine, name);
    if (!file || file->flaw || cp_disk_is_same(plan->machine, file->path, entry->text))
        return false;
    /* Another copy of a soname that the view supplies has lost to it already. */
    const cp_view_library *winner =
        file->binary.soname ? cp_map_get(&plan->contents->by_soname, file->binary.soname) : NULL;
    return !winner || winner->rank == CP_RANK_LEFT_OUT;
}

cp_loader_path cp_loader_path_for(cp_contents *contents, const cp_command *command,
                                  const cp_program_needs *needs, bool has_auditor) {
    cp_machine *machine = contents->resolver->machine;
    planner plan = {.contents = contents,
                    .machine = machine,
                    .command = command,
                    .major = machine->config->cuda ? machine->config->cuda : needs->major,
                    .has_auditor = has_auditor};
    cp_tree wanted = {.machine = machine};
    cp_loader_path path = {.all = wanted, .first = wanted};
    cp_bind_needed(contents, &needs->sonames);
    /* Windows has one path for programs and libraries, and searches a program's directory first. */
    if (!CP_IS_WINDOWS)
        rank_libraries(&plan);
    cp_link_libraries(contents, &wanted);
    cp_repair_driver(contents, &wanted);
    CP_EACH(const cp_entry, entry, &wanted.entries) {
        if (entry->type != CP_ENTRY_LINK || would_shadow(&plan, entry))
            continue;
        cp_tree_add(&path.all, entry->type, entry->name, entry->text);
        if (comes_first(&plan, cp_basename(entry->name)))
            cp_tree_add(&path.first, entry->type, entry->name, entry->text);
    }
    return path;
}

cp_tree cp_libraries_for(cp_contents *contents, const cp_command *command,
                         const cp_program_needs *needs) {
    return cp_loader_path_for(contents, command, needs, false).all;
}
