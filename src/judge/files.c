/* Whether a package's files are still the ones that it installed. */
#include "judge/needs.h"

/* The distribution whose record has this file at the size that it has now. */
static cp_distribution *writer_of(cp_machine *machine, const char *path, uint64_t size) {
    cp_vector owners = cp_owners_of_binary(machine, cp_basename(path));
    CP_EACH(cp_distribution, other, &owners) {
        CP_EACH(const cp_record_row, file, cp_binaries_of(machine, other)) {
            if (file->size == (int64_t)size && cp_equal(file->path, path))
                return other;
        }
    }
    return NULL;
}

static cp_problem judge_module(const cp_subject *package) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const char *dir = cp_import_dir(machine, package->distribution);
    const char *start = cp_join(arena, cp_join(arena, dir, package->row->module), "__init__.py");
    if (cp_disk_is_file(machine, start))
        return (cp_problem){0};
    cp_vector recorded = cp_files_named(machine, package->distribution, "__init__.py", NULL);
    CP_EACH(const cp_record_row, file, &recorded) {
        if (cp_equal(file->path, start))
            return (cp_problem){
                CP_PACKAGE_DAMAGED, .reason = cp_format(arena, "%s is gone", start), {start}};
    }
    return (cp_problem){0};
}

/* Images are often slimmed by stripping or deleting libraries, so only another package's file, or
 * the loss of the package's own module, is proof. */
static cp_problem judge_files(const cp_subject *package, const cp_need *need) {
    (void)need;
    cp_machine *machine = package->machine;
    CP_EACH(const cp_record_row, file, cp_binaries_of(machine, package->distribution)) {
        cp_file_info info = cp_disk_info(machine, file->path);
        bool differs =
            info.type == CP_FILE_REGULAR && file->size >= 0 && (uint64_t)file->size != info.size;
        cp_distribution *writer = differs ? writer_of(machine, file->path, info.size) : NULL;
        if (writer)
            return (cp_problem){CP_PACKAGE_OVERWRITTEN,
                                .reason = cp_format(package->arena, "%s overwrote its files",
                                                    cp_distribution_label(package->arena, writer)),
                                {file->path},
                                .reach = CP_ON_THE_GPU,
                                .victim = package->distribution,
                                .culprit = writer};
    }
    return package->row->names ? judge_module(package) : (cp_problem){0};
}

void cp_need_own_files(cp_subject *package) {
    cp_add_need(package->arena, &package->needs, (cp_need){.kind = judge_files});
}
