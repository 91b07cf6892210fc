/* The CUDA major that a file and its path show by themselves. */
#include "catalog/renamed.h"
#include "facts/facts.h"

static int major_of_soname(cp_arena *arena, const cp_component *library, const char *soname) {
    if (!library || library->product->flags & (CP_SONAME_IS_NOT_VERSION | CP_DRIVER))
        return 0;
    return cp_major_of_version(arena, library->product,
                               cp_version_cut(cp_file_name_version(soname), 1));
}

int cp_major_of_name(cp_arena *arena, const char *soname) {
    return major_of_soname(arena, cp_library_of_file(cp_original_name(arena, soname)), soname);
}

static int major_of_library(cp_machine *machine, const cp_candidate *library) {
    cp_arena *arena = machine->arena;
    const cp_product *product = library->component->product;
    int major = product->flags & CP_NUMBERED_AS_CUDA
                    ? major_of_soname(arena, library->component, cp_soname_of(machine, library))
                    : 0;
    CP_EACH(const char, needed, &cp_binary_of(machine, library)->needed) {
        if (!major && cp_looks_like_nvidia(needed))
            major = cp_major_of_name(arena, needed);
    }
    return major;
}

/* From a wheel's nvidia/cu13, or a package's nvshmem/13 or nvshmem_13. */
static int major_of_dir(cp_machine *machine, const cp_candidate *candidate) {
    enum {
        OLDEST = 10,
        NEWEST = 30
    };
    cp_arena *arena = machine->arena;
    const char *root = cp_root_of(machine, candidate);
    if (root && cp_match("cu#", cp_basename(root)) && cp_site_of(machine, candidate))
        return cp_version_parse(cp_basename(root) + 2).number[0];
    if (!candidate->component->product->system_dirs)
        return 0;
    const char *dir = cp_parent(arena, cp_disk_link_target(machine, candidate->file));
    const char *outer = cp_strip_elements(arena, dir, CP_PER_OS(".", CP_WINDOWS_ARCH));
    const char *name = cp_basename(outer ? outer : dir);
    if (cp_match("*_#", name))
        name = strrchr(name, '_') + 1;
    int number =
        cp_match("#", name) || cp_match("#.#", name) ? cp_version_parse(name).number[0] : 0;
    return number >= OLDEST && number <= NEWEST ? number : 0;
}

int cp_evident_major(cp_machine *machine, const cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    const cp_product *product = component->product;
    cp_arena *arena = machine->arena;
    if (product->flags & (CP_ANY_MAJOR | CP_DRIVER) || !cp_is_absolute(candidate->file))
        return 0;
    bool is_library = component->kind == CUPATH_LIB, is_header = component->kind == CUPATH_HEADER;
    int major = is_library ? major_of_library(machine, candidate) : 0;
    if (is_header && product->flags & CP_NUMBERED_AS_CUDA)
        major = cp_major_of_version(arena, product,
                                    cp_header_version(machine, product, candidate->path));
    major = major ? major : major_of_dir(machine, candidate);
    if (major || !product->first_versions)
        return major;
    if (is_header)
        return cp_major_of_version(arena, product,
                                   cp_header_version(machine, product, candidate->path));
    major =
        cp_major_of_version(arena, product, cp_version_parse(cp_named_version(machine, candidate)));
    return major || !is_library
               ? major
               : major_of_soname(arena, component, cp_soname_of(machine, candidate));
}
