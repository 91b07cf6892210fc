#include "loader/link_map.h"

enum {
    MOST_OBJECTS = 10000,
    DEEPEST = 200
};

static const cp_binary unknown_host = {0};

bool cp_is_program(const cp_inspection *file) {
    /* Older linkers do not mark a position-independent program, and libc can be run as one. */
    const cp_binary *binary = &file->binary;
    return !binary->is_library || (binary->interpreter && !binary->soname);
}

const char *cp_refusal(const cp_inspection *file) {
    /* A stub loads, and a need for a newer glibc is for the libc that is mapped to judge. */
    return file->flaw == CP_FLAW_STUB || file->flaw == CP_FLAW_GLIBC ? NULL : file->reason;
}

cp_certainty cp_certainty_of(const cp_object *object) {
    return object->brought_by ? object->brought_by->need : CP_NEED_CERTAIN;
}

static cp_object *add_object(cp_link_map *map, cp_inspection *file, const cp_importer *loaded_by) {
    cp_machine *machine = map->loader.machine;
    cp_object *object = CP_NEW(machine->arena, cp_object);
    if (!object)
        return NULL;
    object->file = file;
    object->importer =
        (cp_importer){.path = file->path, .binary = &file->binary, .loaded_by = loaded_by};
    cp_push(machine->arena, &map->objects, object);
    if (file->binary.soname)
        cp_map_add(machine->arena, &map->by_name, file->binary.soname, object);
    return object;
}

static cp_object *same_object(const cp_link_map *map, const cp_inspection *file) {
    CP_EACH(cp_object, object, &map->objects) {
        if (cp_same_file(object->file->info, file->info))
            return object;
    }
    return NULL;
}

/* A stated driver is where the system finds it, so only a stub on a search path gets ahead of it.
 */
static bool is_stated_driver(cp_machine *machine, const char *name, const cp_pick *pick) {
    if (!machine->config->driver || !cp_is_driver_file_name(name))
        return false;
    return !pick->file || pick->is_systems ||
           (pick->file->flaw != CP_FLAW_STUB && !cp_lies_among_stubs(machine, pick->file->path));
}

static cp_pick pick_loaded(cp_machine *machine, const cp_module *loaded) {
    const char *path = cp_module_path(machine, loaded);
    return (cp_pick){.file = cp_is_glibc_library(loaded->soname)
                                 ? cp_unread_library(machine, path)
                                 : cp_inspect(machine, CUPATH_LIB, path),
                     .route = "loaded"};
}

static void seek(cp_link_map *map, cp_binding *binding, const cp_importer *importer) {
    cp_machine *machine = map->loader.machine;
    const cp_module *loaded =
        map->loader.is_running ? cp_module_named(machine, binding->name) : NULL;
    cp_inspection *earlier =
        map->already_loaded ? map->already_loaded(map->supplier, binding->name) : NULL;
    cp_pick pick = earlier  ? (cp_pick){.file = earlier, .route = "loaded"}
                   : loaded ? pick_loaded(machine, loaded)
                            : cp_loader_pick(&map->loader, importer, binding->name);
    binding->is_doubtful = pick.is_doubtful;
    const char *supplied =
        map->supply && !earlier ? map->supply(map->supplier, binding, &pick) : NULL;
    if (supplied ? !*supplied : is_stated_driver(machine, binding->name, &pick)) {
        binding->is_left_out = true;
        return;
    }
    binding->is_off_path = supplied && !pick.file;
    if (supplied)
        pick = (cp_pick){.file = cp_inspect(machine, CUPATH_LIB, supplied), .route = "package"};
    if (!pick.file)
        return;
    cp_object *provider = same_object(map, pick.file);
    if (!provider && (provider = add_object(map, pick.file, importer)) != NULL) {
        binding->is_first = true;
        provider->brought_by = binding;
        provider->route = pick.route;
        provider->is_loaded = (loaded || earlier) && !supplied;
        provider->is_supplied = provider->importer.is_opened_by_path = supplied != NULL;
        provider->depth = binding->user->depth + 1;
        /* Opened through a link in the imagined view, it sees nothing of its own. */
        if (pick.is_imagined)
            provider->importer.path = "/dev/null/view/lib64/library";
    }
    if ((binding->provider = provider) != NULL)
        cp_map_add(machine->arena, &map->by_name, binding->name, provider);
}

static cp_binding *request(cp_link_map *map, cp_object *user, const cp_importer *importer,
                           const char *name) {
    cp_arena *arena = map->loader.machine->arena;
    if (map->objects.count > MOST_OBJECTS || user->depth > DEEPEST)
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena, "%s needs over %d libraries, or nests them over %d deep",
                          map->root->file->path, MOST_OBJECTS, DEEPEST));
    cp_binding *binding = arena->fault ? NULL : CP_NEW(arena, cp_binding);
    if (!binding)
        return NULL;
    *binding = (cp_binding){.name = name,
                            .user = user,
                            .provider = cp_map_get(&map->by_name, name),
                            .need = cp_certainty_of(user)};
    if (!binding->provider)
        seek(map, binding, importer);
    return binding;
}

static cp_binding *record(cp_link_map *map, cp_binding *binding) {
    if (binding) {
        cp_push(map->loader.machine->arena, &binding->user->bindings, binding);
        cp_push(map->loader.machine->arena, &map->bindings, binding);
    }
    return binding;
}

/* Breadth first, so that a name goes to the request nearest the root. */
static void follow_needs(cp_link_map *map) {
    for (cp_object *user; (user = cp_at(&map->objects, map->followed)) != NULL;) {
        map->followed++;
        if (user->is_loaded || (user != map->root && cp_refusal(user->file)))
            continue;
        CP_EACH(const char, name, &user->file->binary.needed) {
            if (!cp_loader_takes_for_granted(map->loader.machine, name))
                record(map, request(map, user, &user->importer, name));
        }
    }
}

/* A preload that fails costs only a warning. */
static void preload(cp_link_map *map, cp_importer *program) {
    cp_vector names = {0};
    cp_loader_preloads(map->loader.machine, &names);
    CP_EACH(const char, name, &names) {
        const cp_inspection *file = cp_loader_pick(&map->loader, program, name).file;
        cp_binding *binding =
            file && !cp_refusal(file) ? request(map, map->root, program, name) : NULL;
        if (binding && binding->is_first)
            record(map, binding)->provider->route = "preload";
    }
}

static const cp_importer *running_program(cp_machine *machine) {
    const cp_module *program = cp_at(cp_modules(machine), 0);
    const cp_binary *binary = program ? CP_MAKE(machine->arena, cp_binary, .rpath = program->rpath,
                                                .runpath = program->runpath)
                                      : NULL;
    const char *lists[] = {program ? program->rpath : NULL, cp_getenv(machine, CP_LIBRARY_PATH)};
    bool has_origin = (lists[0] && strchr(lists[0], '$')) || (lists[1] && strchr(lists[1], '$'));
    return CP_MAKE(machine->arena, cp_importer,
                   .path = has_origin ? cp_program_path(machine) : NULL,
                   .binary = binary ? binary : &unknown_host);
}

void cp_map_file(cp_link_map *map, cp_inspection *file) {
    cp_machine *machine = map->loader.machine;
    cp_object *root = map->root = add_object(map, file, NULL);
    if (root && map->loader.is_running) {
        root->importer.loaded_by = running_program(machine);
        root->importer.is_opened_by_path = true;
        follow_needs(map);
        return;
    }
    cp_importer *program = !root                 ? NULL
                           : cp_is_program(file) ? &root->importer
                                                 : CP_NEW(machine->arena, cp_importer);
    if (!program)
        return;
    if (!cp_is_program(file))
        root->importer.loaded_by = program;

    /* The kernel tells the loader a program's real path; a library keeps the name it was given. */
    const cp_inspection *started = cp_is_program(file) ? file : map->host;
    program->path = started ? cp_disk_real_path(machine, started->path) : NULL;
    program->binary = started ? &started->binary : &unknown_host;
    if (cp_is_program(file) && file->binary.elf && !file->binary.interpreter)
        return;
    if (cp_is_program(file) && file->binary.interpreter)
        record(map, request(map, root, program, file->binary.interpreter));
    preload(map, program);
    follow_needs(map);
}

cp_binding *cp_map_opened(cp_link_map *map, cp_object *user, const char *name, cp_certainty need) {
    cp_binding *binding = record(map, request(map, user, &user->importer, name));
    if (binding) {
        binding->is_at_run_time = true;
        binding->need = need > binding->need ? need : binding->need;
    }
    follow_needs(map);
    return binding;
}

bool cp_would_open(const cp_link_map *map, cp_object *user, const char *name) {
    cp_pick pick = cp_loader_pick(&map->loader, &user->importer, name);
    if (pick.file || is_stated_driver(map->loader.machine, name, &pick) ||
        (map->already_loaded && map->already_loaded(map->supplier, name)))
        return true;
    cp_binding asked = {.name = name, .user = user, .is_at_run_time = true};
    return map->supply && map->supply(map->supplier, &asked, &pick);
}

cp_inspection *cp_loader_gives(cp_machine *machine, const char *name) {
    return cp_loader_pick(&(cp_loader){.machine = machine}, &(cp_importer){.binary = &unknown_host},
                          name)
        .file;
}
