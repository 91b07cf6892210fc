/* The Python packages that use CUDA, in a lock. */
#include "packages/packages.h"
#include "lock/snapshot.h"

void cp_snapshot_packages(cp_resolver *resolver, cp_vector *entries) {
    cp_machine *machine = resolver->machine;
    cp_vector packages = cp_cuda_packages(machine);
    CP_EACH(const cp_cuda_package, package, &packages) {
        cp_version major = cp_version_cut(package->release, 1);
        cp_add_lock_entry(
            resolver->arena,
            (cp_lock_entry){.kind = "package",
                            .name = package->distribution->name,
                            .version = package->distribution->version,
                            .cuda = major.count ? cp_version_text(resolver->arena, major) : NULL,
                            .build =
                                package->binary ? cp_file_identity(machine, package->binary) : NULL,
                            .path = package->distribution->info},
            entries);
    }
}
