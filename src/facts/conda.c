/* What a conda environment's records say of its packages. */
#include "facts/distribution.h"
#include "facts/facts.h"

enum {
    /* The lists of files come after the other fields, and are megabytes long for a framework. */
    START_OF_RECORD = 32 << 10,
};

/* The name of each record in `dir`, by its package. Every distribution asks, so it is made once. */
static const cp_map *records_in(cp_machine *machine, const char *dir) {
    cp_map *records = cp_memory(machine, dir);
    if (records->count)
        return records;
    CP_EACH(const char, entry, cp_disk_list(machine, dir)) {
        const char *name = cp_conda_record_name(machine->arena, entry);
        if (name)
            cp_map_add(machine->arena, records, name, entry);
    }
    return records;
}

static const cp_conda_record *read_package(cp_machine *machine, const char *prefix,
                                           const char *name, size_t limit) {
    cp_arena *arena = machine->arena;
    const char *dir = cp_join(arena, prefix, "conda-meta");
    const char *entry = cp_map_get(records_in(machine, dir), name);
    const char *text = entry ? cp_disk_text(machine, cp_join(arena, dir, entry), limit) : NULL;
    cp_conda_record *record = text ? CP_NEW(arena, cp_conda_record) : NULL;
    if (record) {
        cp_conda_record_read(arena, text, record);
        record->name = name;
        /* In a long record the version comes after the files. NAME-VERSION-BUILD has it too. */
        const char *version = entry + strlen(name) + 1;
        if (!record->version)
            record->version = cp_copy_n(arena, version, strcspn(version, "-"));
    }
    return record;
}

/* One fix asks about the same few packages many times. */
const cp_conda_record *cp_conda_package(cp_machine *machine, const char *prefix, const char *name) {
    const char *key = cp_join(machine->arena, prefix, name);
    const cp_conda_record *record = cp_map_get(cp_memory(machine, "conda packages"), key);
    if (!record && (record = read_package(machine, prefix, name, START_OF_RECORD)) != NULL)
        cp_map_add(machine->arena, cp_memory(machine, "conda packages"), key, record);
    return record;
}

const cp_conda_record *cp_whole_conda_package(cp_machine *machine, const char *prefix,
                                              const char *name) {
    return read_package(machine, prefix, name, CP_LARGEST_RECORD);
}

const char *cp_conda_prefix_of_site(cp_machine *machine, const char *site) {
    const char *prefix = cp_prefix_of_site(machine->arena, site);
    prefix = prefix ? prefix : site;
    return cp_is_conda_prefix(machine, prefix) ? prefix : NULL;
}

/* Conda's packages are built with pip, so many still name it as their installer. A record of the
 * same version is the better sign. */
const cp_conda_record *cp_conda_package_of(cp_machine *machine, const cp_distribution *distribution,
                                           bool with_files) {
    cp_arena *arena = machine->arena;
    const char *prefix = cp_conda_prefix_of_site(machine, distribution->site);
    if (!prefix)
        return NULL;
    const char *name = distribution->name;
    cp_vector names =
        CP_LIST(arena, distribution->framework ? distribution->framework->conda : NULL, name,
                cp_concat(arena, "py-", name, ""));
    CP_EACH(const char, guess, &names) {
        const cp_conda_record *record = with_files ? cp_whole_conda_package(machine, prefix, guess)
                                                   : cp_conda_package(machine, prefix, guess);
        if (record && !cp_version_differs(cp_version_parse(record->version),
                                          cp_version_parse(distribution->version)))
            return record;
    }
    return NULL;
}

const cp_conda_record *cp_conda_library_of(cp_machine *machine,
                                           const cp_distribution *distribution) {
    cp_arena *arena = machine->arena;
    const char *prefix = cp_conda_prefix_of_site(machine, distribution->site);
    const char *name = prefix ? cp_concat(arena, "lib", distribution->name, "") : NULL;
    const cp_conda_record *library = name ? cp_conda_package(machine, prefix, name) : NULL;
    bool uses_cuda = library && (cp_conda_depends_on(arena, library, "cuda-version") ||
                                 cp_conda_depends_on(arena, library, "cudatoolkit"));
    const cp_conda_record *own =
        uses_cuda ? cp_conda_package_of(machine, distribution, false) : NULL;
    return own && cp_conda_depends_on(arena, own, name)
               ? cp_whole_conda_package(machine, prefix, name)
               : NULL;
}

cp_version cp_conda_version(cp_machine *machine, const char *root, const char *names) {
    if (!root)
        return (cp_version){0};
    cp_arena *arena = machine->arena;
    const char *records = cp_join(arena, cp_conda_prefix_around(arena, root), "conda-meta");
    CP_EACH_WORD(arena, name, names) {
        CP_EACH(const char, entry, cp_disk_list_like(machine, records, name, 2)) {
            cp_version version = cp_conda_record_version(entry, name);
            if (version.count)
                return version;
        }
    }
    return (cp_version){0};
}
