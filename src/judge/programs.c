/* Conda's packages of native programs, and what those need. */
#include "catalog/lookup.h"
#include "formats/conda_match.h"
#include "judge/needs.h"
#include "judge/plugins.h"
#include "sources/python.h"

/* ---- Which they are ---- */

static bool is_nvidias(const char *name) {
    for (size_t index = 0; index < cp_component_count; index++) {
        const char *names = cp_components[index].product->conda;
        if (names && cp_is_among(name, names))
            return true;
    }
    return cp_matches_any("cuda cuda-* cudatoolkit* nsight-* gds-tools", name);
}

/* Whether it is of no use without CUDA, or has another build for that case. */
static bool is_built_for_cuda(cp_arena *arena, const cp_conda_record *record) {
    return (record->build && cp_matches_any("*cuda* *gpu*", record->build)) ||
           cp_conda_depends_on(arena, record, "__cuda");
}

/* A record that lists no dependency does not tell. */
static bool may_use_cuda(cp_arena *arena, const cp_conda_record *record) {
    CP_EACH(const char, spec, &record->depends) {
        if (is_nvidias(cp_conda_match_parse(arena, spec).name))
            return true;
    }
    return is_built_for_cuda(arena, record) || !record->depends.count;
}

static bool is_in_bin(const char *listed_path) {
    return cp_matches_any(CP_PER_OS("bin*/* sbin/*", "bin/*.exe Library/bin/*.exe"), listed_path);
}

/* Its programs and libraries, as cp_record_row. Empty if it has no program. */
static cp_vector binaries_in(cp_machine *machine, const char *prefix, const char *name) {
    cp_arena *arena = machine->arena;
    const cp_conda_record *record = cp_whole_conda_package(machine, prefix, name);
    cp_vector binaries = {0};
    bool has_program = false;
    if (!record)
        return binaries;
    CP_EACH(const char, listed, &record->files) {
        bool is_library = cp_is_library_file_name(cp_basename(listed));
        const char *path = is_library || is_in_bin(listed) ? cp_join(arena, prefix, listed) : NULL;
        if (!path || cp_disk_read_link(machine, path) ||
            !(is_library || cp_is_binary(&cp_inspect(machine, CUPATH_LIB, path)->binary)))
            continue;
        has_program |= !is_library;
        cp_push(arena, &binaries, CP_MAKE(arena, cp_record_row, path, -1));
    }
    return has_program ? binaries : (cp_vector){0};
}

/* Most of an environment's hundreds of records need not stay in memory. */
static bool is_candidate(cp_machine *machine, const char *path) {
    enum {
        START_OF_RECORD = 8 << 10
    };
    cp_arena scratch = {0};
    cp_input input;
    cp_conda_record record;
    if (!cp_disk_open(machine, path, &input))
        return false;
    size_t size = input.size < START_OF_RECORD ? (size_t)input.size : START_OF_RECORD;
    char *text = cp_alloc(&scratch, size + 1);
    bool is_read = text && cp_input_read(&input, 0, text, size);
    cp_input_close(&input);
    if (is_read)
        cp_conda_record_read(&scratch, text, &record);
    bool may = is_read && may_use_cuda(&scratch, &record);
    cp_arena_end_scratch(&scratch, machine->arena);
    return may;
}

/* A package of Python's is judged as that, and conda names one of libraries "lib...". */
static void add_packages_of(cp_machine *machine, const char *prefix, cp_vector *packages) {
    cp_arena *arena = machine->arena;
    const char *dir = cp_join(arena, prefix, "conda-meta");
    cp_vector entries = {0}, pythons = {0};
    CP_EACH(const cp_cuda_package, package, cp_cuda_packages(machine)) {
        const cp_conda_record *record = cp_conda_package_of(machine, package->distribution, false);
        cp_push(arena, &pythons, record ? record->name : package->distribution->name);
    }
    cp_extend(arena, &entries, *cp_disk_list(machine, dir));
    cp_sort_strings(&entries);
    CP_EACH(const char, entry, &entries) {
        const char *name = cp_conda_record_name(arena, entry), *info = cp_join(arena, dir, entry);
        if (!name || cp_matches_any("lib* _* cupath", name) || is_nvidias(name) ||
            cp_contains(&pythons, name) || !is_candidate(machine, info))
            continue;
        cp_vector binaries = binaries_in(machine, prefix, name);
        const cp_conda_record *record = cp_conda_package(machine, prefix, name);
        if (binaries.count && record && record->version)
            cp_push(arena, packages,
                    CP_MAKE(arena, cp_distribution, name, record->version, prefix, info,
                            .is_native = true,
                            .binaries = cp_duplicate(arena, &binaries, sizeof binaries)));
    }
}

/* An interpreter that was named stands for its own environment alone. */
static void list_packages(cp_machine *machine, cp_vector *packages) {
    const cp_config *config = machine->config;
    const char *own = cp_python_of(machine)->prefix;
    const char *active = config->names_python ? NULL : cp_getenv_path(machine, "CONDA_PREFIX");
    const char *prefix =
        cp_is_conda_prefix(machine, own) && (config->hosted || !active) ? own : active;
    if (config->sources & 1U << CUPATH_SOURCE_CONDA && cp_is_conda_prefix(machine, prefix))
        add_packages_of(machine, prefix, packages);
}

const cp_vector *cp_native_packages(cp_machine *machine) {
    return cp_remembered_list(machine, "native packages", list_packages);
}

/* ---- What they need ---- */

/* The program of the package's name, else the largest. */
static bool is_more_usual(const cp_subject *package, const cp_attempt *one,
                          const cp_attempt *best) {
    const char *name =
        cp_concat(package->arena, package->distribution->name, CP_PROGRAM_SUFFIX, "");
    if (!best || cp_equal(cp_basename(one->file->path), name))
        return true;
    return !cp_equal(cp_basename(best->file->path), name) &&
           one->file->info.size > best->file->info.size;
}

static void need_program(cp_subject *package, const cp_attempt *program, cp_proof proof) {
    cp_entry_point *entry = CP_MAKE(package->arena, cp_entry_point, .uses_cuda = true);
    if (!entry)
        return;
    cp_push(package->arena, &entry->variants, program->file);
    cp_push(package->arena, &package->contents.entry_points, entry);
    cp_add_need(package->arena, &package->needs, (cp_need){.proof = proof, .entry = entry});
}

void cp_need_programs(cp_subject *package) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    cp_vector programs = {0}, libraries = {0};
    const cp_attempt *main = NULL;
    bool has_runtime = false;
    CP_EACH(const cp_record_row, row, cp_binaries_of(machine, package->distribution)) {
        cp_inspection *file = cp_inspect(machine, CUPATH_LIB, row->path);
        if (cp_is_library_file_name(cp_basename(row->path))) {
            cp_push(arena, &libraries, file);
            continue;
        }
        const cp_attempt *program = cp_attempt_load(package, &(cp_need){0}, file);
        if (!program || !program->uses_cuda)
            continue;
        cp_push(arena, &programs, program);
        main = is_more_usual(package, program, main) ? program : main;
        has_runtime |= program->major != 0;
    }
    if (main)
        need_program(package, main, CP_PROVEN);
    CP_EACH(const cp_attempt, program, &programs) {
        if (program != main)
            need_program(package, program, CP_LIKELY);
    }
    /* Where no program links CUDA, a build for it has its back ends among its libraries. */
    const cp_conda_record *record = cp_conda_package_of(machine, package->distribution, false);
    bool has_back_ends = !has_runtime && record && is_built_for_cuda(arena, record) &&
                         cp_need_back_ends(package, &libraries);
    if (main && !has_back_ends)
        cp_need_plugins(package, main);
}
