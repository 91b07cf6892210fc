/* Which wheel or conda package a file came from. */
#include "facts/distribution.h"
#include "facts/facts.h"

void cp_wheels_in(cp_machine *machine, const char *site, const char *names, cp_vector *packages) {
    cp_arena *arena = machine->arena;
    cp_vector found = {0};
    CP_EACH_WORD(arena, name, names) {
        CP_EACH(const char, entry, cp_disk_list_like(machine, site, name, 2)) {
            int number = 0;
            const char *version = cp_dist_info_version(arena, entry, name, &number);
            if (version)
                cp_push(arena, &found,
                        CP_MAKE(arena, cp_package, cp_fill_number(arena, name, number), version,
                                cp_join(arena, site, entry), number));
        }
    }
    /* A leftover misleads only beside another record, so a lone one costs no file call. */
    CP_EACH(const cp_package, package, &found) {
        if (found.count == 1 || !cp_is_leftover(machine, package->record))
            cp_push(arena, packages, package);
    }
}

/* Whether the file is in the wheel's record, and it and the wheel's libraries have their recorded
 * sizes. The file alone is not enough: cuDNN's front library has one size in many builds. */
static bool record_lists(cp_machine *machine, const cp_package *package, const char *site,
                         const char *file) {
    cp_distribution *wheel = cp_distribution_at(machine, site, cp_basename(package->record));
    cp_vector rows =
        wheel ? cp_files_named(machine, wheel, cp_basename(file), NULL) : (cp_vector){0};
    bool is_listed = false;
    CP_EACH(const cp_record_row, row, &rows) {
        is_listed |=
            cp_equal(row->path, file) && row->size == (int64_t)cp_disk_info(machine, file).size;
    }
    return is_listed && cp_has_recorded_sizes(machine, wheel);
}

static const cp_package *wheel_at(cp_machine *machine, const cp_candidate *candidate) {
    const cp_product *product = candidate->component->product;
    const char *site = cp_site_of(machine, candidate);
    cp_vector installed = {0}, possible = {0};
    if (site)
        cp_wheels_in(machine, site, product->wheels, &installed);
    int evident = installed.count ? cp_evident_major(machine, candidate) : 0;
    bool is_split = (product->flags & (CP_TOOLKIT | CP_ANY_MAJOR)) == CP_TOOLKIT;
    CP_EACH(const cp_package, package, &installed) {
        int major = package->number ? package->number
                                    : cp_major_of_version(machine->arena, product,
                                                          cp_version_parse(package->version));
        /* The toolkit's wheels without a suffix are those that install into cuNN. */
        if (evident ? !major || major == evident : package->number || !is_split)
            cp_push(machine->arena, &possible, package);
    }
    if (possible.count < 2)
        return cp_at(&possible, 0);
    /* Twins write the same paths, and the last one installed left its file. */
    const cp_package *owner = NULL;
    CP_EACH(const cp_package, package, &possible) {
        if (!record_lists(machine, package, site, candidate->file))
            continue;
        if (owner)
            return NULL;
        owner = package;
    }
    return owner;
}

const cp_package *cp_wheel_of(cp_machine *machine, const cp_candidate *candidate) {
    const cp_package *package = wheel_at(machine, candidate);
    if (package)
        return package;
    /* A tree of links may have left the records with the files. */
    cp_candidate target = {.component = candidate->component,
                           .file = cp_disk_link_target(machine, candidate->file)};
    target.path = target.component->kind == CUPATH_HEADER
                      ? cp_strip_elements(machine->arena, target.file, target.component->file)
                      : target.file;
    return target.path && !cp_equal(target.file, candidate->file) ? wheel_at(machine, &target)
                                                                  : NULL;
}
