/* What a program asks for, and what it gets. */
#include "catalog/renamed.h"
#include "resolve/choice.h"

bool cp_is_loaders_pick(cp_machine *machine, const cp_candidate *library) {
    const cp_inspection *pick = library->component->kind == CUPATH_LIB
                                    ? cp_loader_gives(machine, cp_basename(library->path))
                                    : NULL;
    return pick && cp_disk_is_same(machine, pick->path, library->path);
}

int cp_major_of_link_map(const cp_link_map *map) {
    cp_machine *machine = map->loader.machine;
    CP_EACH(const cp_object, object, &map->objects) {
        const char *name = cp_original_name(machine->arena, cp_basename(object->file->path));
        cp_candidate *user = cp_candidate_new(machine, cp_row_for(machine->arena, name),
                                              object->file->path, CUPATH_SOURCE_SYSTEM);
        /* What NVIDIA's own libraries need says which copy was found, not which is wanted. */
        bool is_client = object == map->root || !cp_library_of_file(name);
        int major =
            user && is_client && object->bindings.count ? cp_evident_major(machine, user) : 0;
        if (major)
            return major;
    }
    return 0;
}

int cp_major_needed_by(cp_machine *machine, const char *path) {
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
    cp_link_map map = {.loader = {.machine = machine, .working_dir = cp_working_dir(machine)}};
    if (cp_is_binary(&file->binary))
        cp_map_file(&map, file);
    return cp_major_of_link_map(&map);
}
