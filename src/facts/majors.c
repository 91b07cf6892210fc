/* The CUDA major that a candidate was built for. A file name is often not enough: 12 and 13 both
 * have a libcusparse.so.12. */
#include "catalog/products.h"
#include "catalog/renamed.h"
#include "facts/gpu.h"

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

/* These products link the runtime statically, and hold few enough strings for a quick search.
 * cuDNN has it in each of its parts, of which the smallest will do. */
static int major_of_static_runtime(cp_machine *machine, cp_candidate *library) {
    const cp_product *product = library->component->product;
    if (library->component->kind != CUPATH_LIB ||
        (product != &cp_cudnn && product != &cp_nccl && product != &cp_nvshmem))
        return 0;
    const cp_candidate *holder = library;
    CP_EACH(const cp_candidate, part, cp_parts_of(machine, library)) {
        if (holder == library ||
            cp_disk_info(machine, part->file).size < cp_disk_info(machine, holder->file).size)
            holder = part;
    }
    return cp_static_runtime_of(machine, cp_inspect(machine, CUPATH_LIB, holder->file));
}

static int work_out_major(cp_machine *machine, cp_candidate *candidate) {
    const cp_product *product = candidate->component->product;
    if (candidate->whole)
        return cp_major_of(machine, candidate->whole);
    int major = cp_evident_major(machine, candidate);
    if (major || product->flags & (CP_ANY_MAJOR | CP_DRIVER) || !cp_is_absolute(candidate->file))
        return major;
    const cp_package *wheel = cp_wheel_of(machine, candidate);
    if (wheel && wheel->number)
        return wheel->number;
    const char *root = cp_root_of(machine, candidate);
    if (!(product->flags & CP_TOOLKIT)) {
        /* Conda's solver ties a package to the environment's CUDA. Elsewhere people copy these
         * products wherever they like, so the neighbours prove nothing. */
        if (cp_conda_version(machine, root, product->conda).count)
            major = cp_conda_version(machine, root, "cuda-version cudatoolkit").number[0];
        return major ? major : major_of_static_runtime(machine, candidate);
    }
    major = cp_major_of_version(machine->arena, product,
                                cp_version_parse(cp_version_of(machine, candidate)));
    return major ? major : cp_installation_release(machine, candidate).number[0];
}

int cp_major_of(cp_machine *machine, cp_candidate *candidate) {
    if (!candidate->has_major) {
        candidate->major = work_out_major(machine, candidate);
        candidate->has_major = true;
    }
    return candidate->major;
}
