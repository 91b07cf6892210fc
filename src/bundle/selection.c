/* Which files a bundle takes: a program's own copies, else those of the chosen set. */
#include "bundle/bundle.h"

#include "catalog/nvidia_names.h"
#include "facts/gpu.h"
#include "judge/opened.h"
#include "report/miss.h"
#include "view/contents.h"

static bool is_for_bundle(const char *name) {
    return cp_is_nvidia_name(name) && !cp_is_driver_file_name(cp_basename(name));
}

static const char *name_of(const cp_inspection *file) {
    return cp_basename(file->binary.soname ? file->binary.soname : file->path);
}

/* With what it and its own libraries open by name. */
static cp_program_needs needs_of(cp_resolver *resolver, const cp_command *command,
                                 cp_inspection *file) {
    cp_machine *machine = resolver->machine;
    cp_program_needs needs = cp_needs_of_command(machine, command);
    cp_link_map map = {.loader = {.machine = machine}};
    cp_vector lists = {0};
    cp_map_file(&map, file);
    cp_map_opened_names(resolver, &map, &lists);
    CP_EACH(const cp_binding, need, &map.bindings) {
        if (cp_library_of_file(need->name) && cp_basename(need->name) == need->name &&
            cp_file_name_version(need->name).count)
            cp_push_unique(resolver->arena, &needs.sonames, need->name);
    }
    needs.major = needs.major || !map.root ? needs.major : cp_major_of_root(&map);
    return needs;
}

/* The parts of each library, and the libraries that it may open, where those are installed. */
static void map_run_time_needs(const cp_contents *contents, cp_link_map *map) {
    cp_machine *machine = map->loader.machine;
    CP_EACH(cp_object, object, &map->objects) {
        cp_candidate *library = cp_as_nvidia_library(machine, object->file);
        if (!library || !is_for_bundle(name_of(object->file)))
            continue;
        CP_EACH(const cp_candidate, part, cp_parts_of(machine, library)) {
            const cp_inspection *file = cp_inspect(machine, CUPATH_LIB, part->path);
            if (!file->flaw && !cp_map_get(&map->by_name, name_of(file)))
                cp_map_opened(map, object, part->path, CP_NEED_OPTIONAL);
        }
        CP_EACH(const cp_view_library, other, &contents->libraries) {
            if (!other->library->whole &&
                cp_is_among(other->library->component->name, library->component->opens) &&
                cp_majors_agree(machine, other->library, library))
                cp_map_opened(map, object, other->soname, CP_NEED_OPTIONAL);
        }
    }
}

static void add_file(cp_machine *machine, cp_bundle *bundle, const char *user, cp_bundled file) {
    cp_arena *arena = machine->arena;
    cp_bundled *kept = cp_map_get(&bundle->by_name, file.name);
    if (!kept && (kept = cp_duplicate(arena, &file, sizeof file)) != NULL) {
        cp_map_add(arena, &bundle->by_name, file.name, kept);
        cp_push(arena, &bundle->files, kept);
    }
    if (!kept)
        return;
    if (kept->major && file.major && kept->major != file.major)
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena,
                          "%s needs the %s of CUDA %d, and %s that of CUDA %d; give each major a "
                          "directory of its own",
                          (const char *)cp_at(&kept->users, 0), file.name, kept->major, user,
                          file.major));
    /* A newer copy serves the older one's programs too. */
    if (cp_version_older(kept->version, file.version)) {
        file.users = kept->users;
        *kept = file;
    }
    cp_push_unique(arena, &kept->users, user);
}

static void add_library(cp_machine *machine, cp_bundle *bundle, const char *user,
                        const cp_object *object, const char *asked_as) {
    cp_candidate *library = cp_as_nvidia_library(machine, object->file);
    const char *name = name_of(object->file);
    cp_bundled file = {.name = name,
                       .source = object->file->path,
                       .size = object->file->info.size,
                       .major = library ? cp_major_of(machine, library) : 0,
                       .version =
                           cp_version_parse(library ? cp_version_of(machine, library) : NULL)};
    add_file(machine, bundle, user, file);
    if (asked_as == cp_basename(asked_as) && !cp_equal(asked_as, name) && !CP_IS_WINDOWS)
        add_file(
            machine, bundle, user,
            (cp_bundled){.name = asked_as, .source = name, .is_link = true, .major = file.major});
}

static void fail_for(cp_resolver *resolver, const cp_binding *need, cp_link_error error,
                     const char *detail) {
    cp_arena *arena = resolver->arena;
    const char *user = need->user->file->path;
    if (need->provider) {
        cp_fail(arena, CUPATH_NOT_FOUND,
                cp_phrase(arena, "%s needs %s, and %s cannot be used: %s%s", user, need->name,
                          need->provider->file->path,
                          error >= CP_LINK_NO_VERSION ? "it lacks " : "",
                          error ? detail : need->provider->file->reason));
        return;
    }
    const char *advice = "";
    cp_search *search = cp_library_of_file(need->name)
                            ? cp_search_for_request(resolver, CUPATH_LIB, need->name, NULL)
                            : NULL;
    if (search && !cp_choose(resolver, search))
        cp_describe_miss(resolver, search, true, &advice);
    cp_fail(arena, CUPATH_NOT_FOUND,
            cp_concat(arena, cp_phrase(arena, "%s needs %s, which is not here", user, need->name),
                      *advice ? ": " : "", advice));
}

static void take(cp_resolver *resolver, cp_bundle *bundle, const char *user,
                 const cp_link_map *map) {
    cp_machine *machine = resolver->machine;
    cp_arena *arena = resolver->arena;
    if (is_for_bundle(name_of(map->root->file)))
        add_library(machine, bundle, user, map->root, name_of(map->root->file));
    CP_EACH(const cp_binding, need, &map->bindings) {
        const char *detail, *name = cp_basename(need->name);
        if (!is_for_bundle(name)) {
            if (is_for_bundle(name_of(need->user->file)) && !cp_is_nvidia_name(name) &&
                !cp_is_glibc_library(name) && !CP_IS_WINDOWS &&
                !cp_is_among(name, "libstdc++.so.6 libgcc_s.so.1"))
                cp_push_unique(arena, &bundle->notes,
                               cp_phrase(arena,
                                         "The other machine must have %s, which is not NVIDIA's.",
                                         name));
            continue;
        }
        cp_link_error error = cp_link_error_of(map, need, true, &detail);
        if (!error && need->provider && !need->provider->file->flaw) {
            add_library(machine, bundle, user, need->provider, need->name);
            continue;
        }
        cp_map_add(arena, &bundle->unmet, name, name);
        if (need->need == CP_NEED_CERTAIN && !need->is_left_out)
            fail_for(resolver, need, error, detail);
        else if (need->need == CP_NEED_LIKELY)
            cp_push_unique(arena, &bundle->notes,
                           cp_phrase(arena, "%s may open %s, and there is none here to copy.",
                                     need->user->file->path, name));
    }
}

int cp_bundle_add(cp_resolver *outer, cp_bundle *bundle, cp_inspection *file, const char *user,
                  int major) {
    cp_arena *arena = outer->arena;
    cp_command command = {.programs = CP_LIST(arena, file->path), .prefers_set = true};
    cp_program_needs needs = needs_of(outer, &command, file);
    needs.major = needs.major ? needs.major : major;
    cp_config config = cp_config_for(outer->config, &needs);
    cp_resolver *resolver = cp_resolver_within(outer, &config);
    if (!resolver)
        return 0;
    cp_contents contents;
    cp_contents_choose(&contents, resolver, true);
    cp_tree libraries = arena->fault ? (cp_tree){0} : cp_libraries_for(&contents, &command, &needs);
    cp_map supplied = cp_tree_targets(arena, &libraries);
    cp_link_map map = {.loader = {.machine = resolver->machine, .in_front = &supplied}};
    cp_vector lists = {0};
    cp_map_file(&map, cp_inspect(resolver->machine, CUPATH_LIB, file->path));
    cp_map_opened_names(resolver, &map, &lists);
    map_run_time_needs(&contents, &map);
    if (map.root && !arena->fault)
        take(resolver, bundle, user, &map);
    cp_machine_end(resolver->machine);
    return needs.major;
}
