/* Whether a package's files are still the ones that it installed. */
#include "packages/judging.h"

/* The distribution whose record has this file at the size that it has now. */
static cp_distribution *writer_of(const cp_judged *package, const char *path, uint64_t size) {
    cp_machine *machine = package->machine;
    CP_EACH(cp_distribution, other, cp_distributions(machine)) {
        CP_EACH(const cp_record_row, file, cp_binaries_of(machine, other)) {
            if (file->size == (int64_t)size && cp_equal(file->path, path))
                return other;
        }
    }
    return NULL;
}

/* Images are often slimmed by stripping or deleting libraries, so only another package's file, or
 * the loss of the package's own module, is proof. */
void cp_judge_files(cp_judged *package) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    cp_distribution *distribution = package->distribution;
    CP_EACH(const cp_record_row, file, cp_binaries_of(machine, distribution)) {
        cp_file_info info = cp_disk_info(machine, file->path);
        bool differs =
            info.type == CP_FILE_REGULAR && file->size >= 0 && (uint64_t)file->size != info.size;
        cp_distribution *writer = differs ? writer_of(package, file->path, info.size) : NULL;
        if (!writer)
            continue;
        cp_add_fault(package, (cp_fault){.kind = CP_FAULT_OVERWRITTEN,
                                         .reason = cp_format(arena, "%s overwrote its files",
                                                             cp_distribution_label(arena, writer)),
                                         .path = file->path,
                                         .victim = distribution,
                                         .culprit = writer});
        return;
    }
    const char *module = package->row->module;
    const char *start =
        module ? cp_join(arena, cp_join(arena, distribution->site, module), "__init__.py") : NULL;
    cp_vector recorded = start && !cp_disk_is_file(machine, start)
                             ? cp_files_named(machine, distribution, "__init__.py", NULL)
                             : (cp_vector){0};
    CP_EACH(const cp_record_row, file, &recorded) {
        if (cp_equal(file->path, start))
            cp_add_fault(package, (cp_fault){.kind = CP_FAULT_DAMAGED,
                                             .reason = cp_format(arena, "%s is gone", start),
                                             .stops_import = true,
                                             .path = start});
    }
}
