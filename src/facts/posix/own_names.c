/* A library's version is in the name of the file behind its links. */
#include "facts/facts.h"

/* The numbers after ".so." as they are spelt, since a driver's have leading zeros. */
static const char *numbers_in(const char *name) {
    const char *suffix = strstr(name, ".so.");
    return suffix && !suffix[4 + strspn(suffix + 4, "0123456789.")] ? suffix + 4 : "";
}

static const char *driver_version(cp_machine *machine, const char *target) {
    enum {
        OLDEST_BRANCH = 100
    }; /* Jetson and WSL call theirs libcuda.so.1.1. */
    const char *name = cp_basename(target), *numbers = numbers_in(name);
    if (cp_version_parse(numbers).number[0] >= OLDEST_BRANCH)
        return numbers;
    /* Copying an installation can turn the link into a second file beside the first. */
    const char *dir = cp_parent(machine->arena, target), *found = NULL;
    const char *stem = cp_copy_n(machine->arena, name, strcspn(name, ".") + 1);
    CP_EACH(const char, sibling, cp_disk_list(machine, dir)) {
        if (cp_after(sibling, stem) &&
            cp_version_parse(numbers_in(sibling)).number[0] >= OLDEST_BRANCH &&
            cp_disk_info(machine, cp_join(machine->arena, dir, sibling)).size ==
                cp_disk_info(machine, target).size) {
            if (found)
                return NULL;
            found = numbers_in(sibling);
        }
    }
    return found;
}

const char *cp_named_version(cp_machine *machine, const cp_candidate *candidate) {
    unsigned flags = candidate->component->product->flags;
    if (candidate->component->kind != CUPATH_LIB || !cp_is_absolute(candidate->file))
        return NULL;
    const char *target = cp_disk_link_target(machine, candidate->file);
    if (flags & CP_DRIVER)
        return driver_version(machine, target);
    const char *numbers = numbers_in(cp_basename(target));
    cp_version named = cp_version_parse(numbers);
    if (named.count < 3)
        return NULL;
    /* libnvvm.so.4.0.0 only repeats a soname that is no version; libcupti.so.2025.2.1 is a date. */
    cp_version soname = cp_file_name_version(cp_soname_of(machine, candidate));
    bool extends_soname = !soname.count || soname.number[0] == named.number[0];
    return extends_soname != ((flags & CP_SONAME_IS_NOT_VERSION) != 0) ? numbers : NULL;
}
