/* A distribution's files: those that its RECORD or conda lists, and those that lie unlisted. */
#include "facts/distribution.h"

enum {
    RECORD_BLOCK = 64 << 10,
};

/* The files of a distribution that are asked for. */
typedef struct selection {
    cp_arena *arena;
    const char *text;
    bool (*is_wanted)(const char *listed_path);
    cp_vector files;
    cp_record_signs signs;
} selection;

static void add_file(selection *chosen, const char *base, cp_record_row row) {
    cp_arena *arena = chosen->arena;
    if (!strstr(cp_basename(row.path), chosen->text) ||
        (chosen->is_wanted && !chosen->is_wanted(row.path)))
        return;
    const char *listed = cp_portable_path(arena, row.path);
    row.path = cp_collapse(arena, cp_is_absolute(listed) ? cp_copy(arena, listed)
                                                         : cp_join_typed(arena, base, listed));
    cp_push(arena, &chosen->files, cp_duplicate(arena, &row, sizeof row));
}

/* Only the rows that have the text are parsed, and only those that are wanted are kept. */
static void add_rows(selection *chosen, const char *site, const char *rows) {
    cp_arena scratch = {0};
    cp_record_row row;
    for (const char *rest = rows, *hit; rest && (hit = strstr(rest, chosen->text)) != NULL;) {
        while (hit > rest && hit[-1] != '\n' && hit[-1] != '\r')
            hit--;
        rest = hit;
        if (!cp_record_next(&scratch, &rest, &row))
            break;
        add_file(chosen, site, row);
    }
    cp_arena_end_scratch(&scratch, chosen->arena);
}

static void add_signs(cp_record_signs *signs, const char *rows) {
    for (const char *at = rows; (at = strstr(at, ".cu,")) != NULL; at++)
        signs->kernel_sources++;
    signs->names_nvrtc = signs->names_nvrtc || strstr(rows, "/nvrtc");
}

/* Makes both selections in one pass, a block at a time: TensorFlow's RECORD alone is 3 MB. False if
 * there is no RECORD, or an empty one. */
static bool read_record(cp_machine *machine, const cp_distribution *distribution, selection *chosen,
                        selection *pth_files) {
    const char *path = cp_join(machine->arena, distribution->info, "RECORD");
    cp_input input;
    if (!cp_disk_is_within(machine, path, CP_LARGEST_RECORD) ||
        !cp_disk_open(machine, path, &input))
        return false;
    cp_map *memory = cp_memory(machine, "record block");
    char *block = cp_map_get(memory, "");
    if (!block && (block = cp_alloc_bytes(machine->arena, RECORD_BLOCK + 1)) != NULL)
        cp_map_add(machine->arena, memory, "", block);
    for (uint64_t offset = 0; block && offset < input.size;) {
        bool is_last = input.size - offset <= RECORD_BLOCK;
        size_t size = is_last ? (size_t)(input.size - offset) : RECORD_BLOCK;
        if (!cp_input_read(&input, offset, block, size))
            break;
        while (!is_last && size && block[size - 1] != '\n' && block[size - 1] != '\r')
            size--;
        block[size] = '\0';
        add_rows(chosen, distribution->site, block);
        add_rows(pth_files, distribution->site, block);
        add_signs(&chosen->signs, block);
        offset += size ? size : RECORD_BLOCK;
    }
    cp_input_close(&input);
    return cp_disk_info(machine, path).size > 0;
}

static bool read_conda_record(cp_machine *machine, const cp_distribution *distribution,
                              selection *chosen) {
    const cp_conda_record *record = cp_conda_package_of(machine, distribution, true);
    const char *prefix = cp_conda_prefix_of_site(machine, distribution->site);
    if (!record || !prefix)
        return false;
    CP_EACH(const char, path, &record->files) {
        add_file(chosen, prefix, (cp_record_row){path, -1});
    }
    return true;
}

/* Models' weights end in .pth too, but lie in a package. */
static bool is_pth_file(const char *listed_path) {
    return cp_match("*.pth", listed_path);
}

/* Selects from the files that a record lists, and returns the modules that it leaves out. */
static cp_vector select_listed(cp_machine *machine, const cp_distribution *distribution,
                               selection *chosen) {
    selection pth_files = {machine->arena, ".pth", .is_wanted = is_pth_file};
    cp_vector modules = {0};
    if (!read_record(machine, distribution, chosen, &pth_files) &&
        !read_conda_record(machine, distribution, chosen))
        return cp_modules_beside(machine, distribution);
    CP_EACH(const cp_record_row, pth, &pth_files.files) {
        cp_extend(machine->arena, &modules, cp_modules_behind(machine, distribution, pth->path));
    }
    return modules;
}

/* A library may have several names in its directory, of which all but one are links. */
static bool is_second_name(cp_machine *machine, const char *path) {
    const char *target = cp_disk_read_link(machine, path);
    return target && !strchr(target, '/');
}

static selection select_files(cp_machine *machine, const cp_distribution *distribution,
                              const char *text, bool (*is_wanted)(const char *listed_path)) {
    selection chosen = {machine->arena, text, .is_wanted = is_wanted};
    cp_vector unlisted =
        cp_files_of_modules(machine, distribution, select_listed(machine, distribution, &chosen));
    CP_EACH(const char, path, &unlisted) {
        if (strstr(cp_basename(path), text) && !is_second_name(machine, path))
            add_file(&chosen, distribution->site, (cp_record_row){path, -1});
    }
    return chosen;
}

cp_vector cp_files_named(cp_machine *machine, const cp_distribution *distribution, const char *text,
                         bool (*is_wanted)(const char *listed_path)) {
    return select_files(machine, distribution, text, is_wanted).files;
}

const char *cp_import_dir(cp_machine *machine, const cp_distribution *distribution) {
    cp_arena *arena = machine->arena;
    const char *wanted = distribution->framework ? distribution->framework->module : NULL;
    const char *dir = cp_parent(arena, distribution->info);
    if (wanted && cp_disk_is_dir(machine, cp_join(arena, dir, wanted)))
        return dir;
    const char *known = cp_map_get(cp_memory(machine, "import dirs"), distribution->info);
    if (known)
        return known;
    selection ignored = {arena, ".pth", .is_wanted = is_pth_file};
    cp_vector modules = select_listed(machine, distribution, &ignored);
    CP_EACH(const char, module, &modules) {
        if (!wanted || cp_equal(cp_basename(module), wanted)) {
            dir = cp_parent(arena, module);
            break;
        }
    }
    cp_map_add(arena, cp_memory(machine, "import dirs"), distribution->info, dir);
    return dir;
}

static bool is_binary_name(const char *path) {
    const char *name = cp_basename(path);
    const char *versions = strstr(name, ".so.");
    return CP_PER_OS(cp_ends_with(name, ".so") || (versions && cp_is_digit(versions[4])),
                     !versions && (cp_ends_with(name, ".dll") || cp_ends_with(name, ".pyd")));
}

static void add_conda_libraries(cp_machine *machine, const cp_distribution *distribution,
                                cp_vector *binaries) {
    const cp_conda_record *record = cp_conda_library_of(machine, distribution);
    const char *prefix = cp_conda_prefix_of_site(machine, distribution->site);
    if (!record || !prefix)
        return;
    CP_EACH(const char, file, &record->files) {
        const char *path = cp_join(machine->arena, prefix, file);
        if (is_binary_name(file) && !is_second_name(machine, path))
            cp_push(machine->arena, binaries, CP_MAKE(machine->arena, cp_record_row, path, -1));
    }
}

const cp_vector *cp_binaries_of(cp_machine *machine, cp_distribution *distribution) {
    static const cp_vector none = {0};
    if (!distribution->binaries) {
        cp_vector binaries = {0};
        CP_EACH_WORD(machine->arena, suffix, CP_PER_OS(".so", ".dll .pyd")) {
            selection chosen = select_files(machine, distribution, suffix, is_binary_name);
            cp_extend(machine->arena, &binaries, chosen.files);
            distribution->signs = chosen.signs;
        }
        if (!distribution->framework)
            add_conda_libraries(machine, distribution, &binaries);
        distribution->binaries = cp_duplicate(machine->arena, &binaries, sizeof binaries);
    }
    return distribution->binaries ? distribution->binaries : &none;
}

cp_record_signs cp_record_signs_of(cp_machine *machine, cp_distribution *distribution) {
    cp_binaries_of(machine, distribution);
    return distribution->signs;
}

bool cp_has_recorded_sizes(cp_machine *machine, cp_distribution *distribution) {
    CP_EACH(const cp_record_row, row, cp_binaries_of(machine, distribution)) {
        cp_file_info info = cp_disk_info(machine, row->path);
        if (info.type == CP_FILE_REGULAR && row->size >= 0 && row->size != (int64_t)info.size)
            return false;
    }
    return true;
}
