/* The CUDA major that a candidate was built for. A file name is often not enough: 12 and 13 both
 * have a libcusparse.so.12. */
#include "catalog/products.h"
#include "facts/gpu.h"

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

cp_version cp_release_of(cp_machine *machine, cp_candidate *candidate) {
    cp_version release = cp_own_release(machine, candidate);
    int major = release.count ? 0 : cp_major_of(machine, candidate);
    return major ? (cp_version){1, {major}} : release;
}
