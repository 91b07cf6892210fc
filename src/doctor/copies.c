/* What the rules ask about a copy of a component. */
#include "doctor/doctor.h"
#include "machine/nodes.h"

cp_search *cp_doctor_search(cp_doctor *doctor, cupath_kind kind, const char *name) {
    /* Only after a fault. Nothing writes to a search that has made its choice of none. */
    static const cp_search nothing = {.component = cp_components, .has_choice = true};
    cp_search *search = kind == CUPATH_LIB && cp_equal(name, "cuda")
                            ? cp_driver_search(doctor->resolver)
                            : cp_search_for(doctor->resolver, cp_component_named(kind, name));
    return search ? search : (cp_search *)&nothing;
}

cp_candidate *cp_member_of_set(cp_doctor *doctor, cupath_kind kind, const char *name) {
    cp_candidate *choice = cp_doctor_search(doctor, kind, name)->choice;
    int major = choice ? cp_major_of(doctor->machine, choice) : 0;
    return major && doctor->major && major != doctor->major ? NULL : choice;
}

const char *cp_better_copy_note(cp_doctor *doctor, const cp_search *search,
                                const cp_candidate *copy) {
    return copy == search->choice
               ? NULL
               : cp_format(doctor->arena,
                           "Programs that link it will load this copy. A better one is %s.",
                           search->choice->path);
}

bool cp_is_for_packages(cp_doctor *doctor, cp_candidate *copy) {
    const cp_package *wheel = cp_wheel_of(doctor->machine, copy);
    if (wheel && cp_demands_on(doctor->machine, wheel->name, false).count)
        return true;
    if (!cp_is_packaged(copy))
        return false;
    CP_EACH(const cp_subject, package, &doctor->packages) {
        if (package->binaries.count &&
            cp_major_of(doctor->machine, copy) == cp_major_of_package(package))
            return true;
    }
    return false;
}

cp_candidate *cp_tool_at(cp_doctor *doctor, const char *name, const char *dir) {
    cp_machine *machine = doctor->machine;
    const cp_search *search = cp_doctor_search(doctor, CUPATH_TOOL, name);
    const char *file = search->component->file;
    const char *path = dir ? cp_join(doctor->arena, dir, file) : cp_which(machine, file);
    if (!path || !cp_disk_is_file(machine, path))
        return NULL;
    if (search->choice && cp_disk_is_same(machine, path, search->choice->path))
        return search->choice;
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (cp_disk_is_same(machine, path, copy->path))
            return !copy->flaw || copy->flaw == CP_FLAW_EXCLUDED ? copy : NULL;
    }
    /* No source leads to it, yet the shell runs it. */
    cp_map *strays = cp_memory(machine, cp_key_on_node(machine, "stray tools"));
    const char *real = cp_disk_real_path(machine, path);
    if (!cp_map_get(strays, real))
        cp_map_add(doctor->arena, strays, real,
                   cp_candidate_new(machine, search->component, path, CUPATH_SOURCE_INFERRED));
    return cp_map_get(strays, real);
}
