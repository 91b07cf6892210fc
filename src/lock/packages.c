/* The Python packages that use CUDA, in a lock. */
#include "judge/entry_points.h"
#include "lock/snapshot.h"

void cp_snapshot_packages(cp_resolver *resolver, cp_vector *entries) {
    cp_machine *machine = resolver->machine;
    CP_EACH(const cp_cuda_package, package, cp_cuda_packages(machine)) {
        if (!package->distribution->framework && !package->contents.uses_cuda)
            continue;
        const cp_inspection *binary = cp_main_binary_of(machine, package);
        cp_version major = cp_version_cut(package->release, 1);
        cp_add_lock_entry(
            resolver->arena,
            (cp_lock_entry){.kind = "package",
                            .name = package->distribution->name,
                            .version = package->distribution->version,
                            .cuda = major.count ? cp_version_text(resolver->arena, major) : NULL,
                            .build = binary ? cp_file_identity(machine, binary) : NULL,
                            .path = package->distribution->info},
            entries);
    }
}
