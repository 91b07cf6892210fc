/* The libraries that a library opens at run time from its own directory. */
#include "facts/facts.h"

static bool starts_with_any(cp_arena *arena, const char *name, const char *prefixes) {
    CP_EACH_WORD(arena, prefix, prefixes) {
        if (cp_after(name, prefix))
            return true;
    }
    return false;
}

bool cp_is_required_part(cp_machine *machine, const cp_candidate *part) {
    return starts_with_any(machine->arena, cp_basename(part->path),
                           part->whole->component->required_parts);
}

/* NVRTC's parts are named for its X.Y, and cuDNN's for its major alone. */
static int digits_in_part_names(const cp_candidate *library) {
    return library->component->product->flags & CP_RELEASED_AS_CUDA ? 2 : 1;
}

static cp_version version_of_parts(cp_machine *machine, const cp_candidate *library) {
    cp_version version = cp_version_parse(cp_named_version(machine, library));
    if (!version.count)
        version = cp_version_cut(cp_file_name_version(cp_soname_of(machine, library)), 1);
    return cp_version_cut(version, digits_in_part_names(library));
}

static int newest_first(const void *a, const void *b) {
    const char *left = cp_basename((*(const cp_candidate *const *)a)->path);
    const char *right = cp_basename((*(const cp_candidate *const *)b)->path);
    int order = cp_version_compare(cp_file_name_version(right), cp_file_name_version(left));
    return order ? order : strcmp(left, right);
}

/* Where its release gives the whole name, a directory of hundreds need not be listed. */
static cp_vector names_of_parts(cp_machine *machine, const cp_candidate *library, const char *dir,
                                cp_version wanted) {
    cp_arena *arena = machine->arena;
    if (CP_IS_WINDOWS || !cp_ends_with(library->component->parts, ".so.") ||
        wanted.count < digits_in_part_names(library))
        return cp_names_beside(machine, dir, library->component);
    const char *name = cp_part_file_name(arena, library->component->parts, wanted, true);
    return CP_LIST(arena, cp_disk_has_entry(machine, cp_join(arena, dir, name)) ? name : NULL);
}

static void collect(cp_machine *machine, cp_candidate *library, const char *dir,
                    cp_version wanted) {
    cp_arena *arena = machine->arena;
    cp_vector names = names_of_parts(machine, library, dir, wanted);
    CP_EACH_WORD(arena, prefix, library->component->parts) {
        CP_EACH(const char, name, &names) {
            cp_version named =
                cp_after(name, prefix) ? cp_file_name_version(name) : (cp_version){0};
            if (named.count != digits_in_part_names(library) || cp_version_differs(named, wanted))
                continue;
            const cp_component *row = cp_unlisted_library(arena, name);
            cp_candidate *part =
                cp_candidate_new(machine, row, cp_join(arena, dir, name), library->source);
            if (!part || row->flags & CP_EXACT_FILE)
                continue;
            part->whole = library;
            part->variable = library->variable;
            cp_push(arena, &library->parts, part);
        }
    }
    cp_sort(&library->parts, newest_first);
}

/* The library's name gives no release, and what lies beside it may be left over from another. Its
 * wheel's record decides, or else the newest that is sound. */
static void keep_one_release(cp_machine *machine, cp_candidate *library) {
    const cp_package *wheel = cp_wheel_of(machine, library);
    cp_version recorded = cp_version_parse(wheel ? wheel->version : NULL);
    cp_vector all = library->parts;
    library->parts = (cp_vector){0};
    CP_EACH(cp_candidate, part, &all) {
        if (wheel ? cp_version_same(cp_file_name_version(cp_basename(part->path)), recorded)
                  : part_index + 1 == all.count ||
                        !cp_inspect(machine, CUPATH_LIB, part->file)->flaw) {
            cp_push(machine->arena, &library->parts, part);
            return;
        }
    }
}

const cp_vector *cp_parts_of(cp_machine *machine, cp_candidate *library) {
    if (library->has_parts || !library->component->parts)
        return &library->parts;

    cp_version wanted = version_of_parts(machine, library);
    collect(machine, library, cp_parent(machine->arena, library->file), wanted);
    if (!library->parts.count)
        collect(machine, library,
                cp_parent(machine->arena, cp_disk_link_target(machine, library->file)), wanted);
    if (library->parts.count && wanted.count < digits_in_part_names(library))
        keep_one_release(machine, library);
    library->has_parts = true;
    return &library->parts;
}

const char *cp_required_part_name(cp_machine *machine, cp_candidate *library) {
    const char *prefixes = library->component->required_parts;
    cp_version wanted = version_of_parts(machine, library);
    const cp_package *wheel = cp_wheel_of(machine, library);
    if (wheel && wanted.count < digits_in_part_names(library))
        wanted = cp_version_cut(cp_version_parse(wheel->version), digits_in_part_names(library));
    return cp_part_file_name(machine->arena, cp_next_field(machine->arena, &prefixes, " "), wanted,
                             wanted.count >= digits_in_part_names(library));
}
