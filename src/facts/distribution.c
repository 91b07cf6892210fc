#include "facts/distribution.h"

#include "catalog/lookup.h"

enum {
    USUAL_METADATA = 8 << 10, /* The description that follows the fields can be far longer. */
    LARGEST_METADATA = 4 << 20,
    LARGEST_SOURCE = 1 << 20,
    RECORD_BLOCK = 64 << 10,
};

cp_distribution *cp_distribution_at(cp_machine *machine, const char *site, const char *entry) {
    cp_arena *arena = machine->arena;
    if (!cp_ends_with(entry, ".dist-info") && !cp_ends_with(entry, ".egg-info"))
        return NULL;
    /* An interrupted pip leaves ~orch-2.5.1.dist-info, which Python does not take for torch. */
    const char *stem = cp_copy_n(arena, entry, (size_t)(strrchr(entry, '.') - entry));
    const char *dash = strchr(stem, '-');
    while (dash && !cp_is_digit(dash[1]))
        dash = strchr(dash + 1, '-');
    if (!dash || *entry == '~' || *entry == '-')
        return NULL;
    const char *name = cp_canonical_name(arena, cp_copy_n(arena, stem, (size_t)(dash - stem)));
    return CP_MAKE(arena, cp_distribution, .name = name,
                   .version = cp_copy_n(arena, dash + 1, strcspn(dash + 1, "-")), .site = site,
                   .info = cp_join(arena, site, entry), .framework = cp_framework_named(name));
}

const cp_metadata *cp_metadata_of(cp_machine *machine, cp_distribution *distribution) {
    static const cp_metadata none = {0};
    cp_arena *arena = machine->arena;
    if (!distribution->metadata) {
        const char *name = cp_ends_with(distribution->info, ".egg-info") ? "PKG-INFO" : "METADATA";
        const char *path = cp_join(arena, distribution->info, name);
        const char *text = cp_disk_text(machine, path, USUAL_METADATA);
        if (text && !strstr(text, "\n\n") && !strstr(text, "\n\r\n") &&
            cp_disk_info(machine, path).size > USUAL_METADATA)
            text = cp_disk_text(machine, path, LARGEST_METADATA);
        cp_metadata metadata;
        cp_metadata_read(arena, text ? text : "", &metadata);
        distribution->metadata = cp_duplicate(arena, &metadata, sizeof metadata);
    }
    return distribution->metadata ? distribution->metadata : &none;
}

/* The files of a distribution that are asked for. */
typedef struct selection {
    cp_arena *arena;
    const char *text;
    bool (*is_wanted)(const char *listed_path);
    cp_vector files;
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
    if (scratch.fault)
        cp_fail(chosen->arena, scratch.fault, scratch.fault_message);
    cp_arena_free(&scratch);
}

/* A block at a time: TensorFlow's RECORD alone is 3 MB. */
static void read_record(cp_machine *machine, cp_input *input, const char *site, selection *chosen) {
    cp_map *memory = cp_memory(machine, "record block");
    char *block = cp_map_get(memory, "");
    if (!block && (block = cp_alloc_bytes(machine->arena, RECORD_BLOCK + 1)) != NULL)
        cp_map_add(machine->arena, memory, "", block);
    for (uint64_t offset = 0; block && offset < input->size;) {
        bool is_last = input->size - offset <= RECORD_BLOCK;
        size_t size = is_last ? (size_t)(input->size - offset) : RECORD_BLOCK;
        if (!cp_input_read(input, offset, block, size))
            break;
        while (!is_last && size && block[size - 1] != '\n' && block[size - 1] != '\r')
            size--;
        block[size] = '\0';
        add_rows(chosen, site, block);
        offset += size ? size : RECORD_BLOCK;
    }
}

cp_vector cp_files_named(cp_machine *machine, const cp_distribution *distribution, const char *text,
                         bool (*is_wanted)(const char *listed_path)) {
    cp_arena *arena = machine->arena;
    selection chosen = {arena, text, is_wanted, {0}};
    cp_input input;
    const char *listing = cp_join(arena, distribution->info, "RECORD");
    if (cp_disk_is_within(machine, listing, CP_LARGEST_RECORD) &&
        cp_disk_open(machine, listing, &input)) {
        read_record(machine, &input, distribution->site, &chosen);
        cp_input_close(&input);
        return chosen.files;
    }
    const cp_conda_record *record = cp_conda_package_of(machine, distribution, true);
    const char *prefix = record ? cp_conda_prefix_of_site(machine, distribution->site) : NULL;
    CP_EACH(const char, path, prefix ? &record->files : NULL) {
        add_file(&chosen, prefix, (cp_record_row){path, -1});
    }
    return chosen.files;
}

static bool is_binary_name(const char *path) {
    const char *name = cp_basename(path);
    const char *versions = strstr(name, ".so.");
    return CP_PER_OS(cp_ends_with(name, ".so") || (versions && cp_is_digit(versions[4])),
                     !versions && (cp_ends_with(name, ".dll") || cp_ends_with(name, ".pyd")));
}

/* A library has several names there, of which all but one are links. */
static void add_conda_libraries(cp_machine *machine, const cp_distribution *distribution,
                                cp_vector *binaries) {
    const cp_conda_record *record =
        distribution->framework ? NULL : cp_conda_library_of(machine, distribution);
    CP_EACH(const char, file, record ? &record->files : NULL) {
        const char *path = is_binary_name(file)
                               ? cp_join(machine->arena,
                                         cp_conda_prefix_of_site(machine, distribution->site), file)
                               : NULL;
        if (path && !cp_disk_read_link(machine, path))
            cp_push(machine->arena, binaries, CP_MAKE(machine->arena, cp_record_row, path, -1));
    }
}

const cp_vector *cp_binaries_of(cp_machine *machine, cp_distribution *distribution) {
    static const cp_vector none = {0};
    if (!distribution->binaries) {
        cp_vector binaries = {0};
        CP_EACH_WORD(machine->arena, suffix, CP_PER_OS(".so", ".dll .pyd")) {
            cp_extend(machine->arena, &binaries,
                      cp_files_named(machine, distribution, suffix, is_binary_name));
        }
        add_conda_libraries(machine, distribution, &binaries);
        distribution->binaries = cp_duplicate(machine->arena, &binaries, sizeof binaries);
    }
    return distribution->binaries ? distribution->binaries : &none;
}

const char *cp_distribution_label(cp_arena *arena, const cp_distribution *distribution) {
    return cp_concat(arena, distribution->name, " ", distribution->version);
}

/* The name with # for the number of a last "-cuNN". */
static const char *wheel_pattern(cp_arena *arena, const char *name) {
    return cp_match("*-cu#", name)
               ? cp_format(arena, "%.*s-cu#", (int)(strrchr(name, '-') - name), name)
               : name;
}

const cp_product *cp_product_of_wheel(cp_machine *machine, const char *name) {
    cp_arena *arena = machine->arena;
    cp_map *products = cp_memory(machine, "products by wheel");
    for (size_t index = 0, known = products->count; !known && index < cp_component_count; index++) {
        const cp_product *product = cp_components[index].product;
        CP_EACH_WORD(arena, wheel, product->wheels) {
            cp_map_add(arena, products, cp_canonical_name(arena, wheel), product);
        }
    }
    return cp_map_get(products, wheel_pattern(arena, name));
}

const cp_framework *cp_framework_linked_by(const cp_inspection *file) {
    for (size_t index = 0; index < cp_framework_count; index++) {
        CP_EACH(const char, name, cp_frameworks[index].libraries ? &file->binary.needed : NULL) {
            if (cp_matches_any(cp_frameworks[index].libraries, name))
                return &cp_frameworks[index];
        }
    }
    return NULL;
}

/* 12 is a major, and 126 a release. */
static cp_version release_of_number(const char *digits) {
    int number = cp_version_parse(digits).number[0];
    if (number >= 100 && number < 300)
        return (cp_version){2, {number / 10, number % 10}};
    return (cp_version){number >= 10 && number < 30, {number >= 10 && number < 30 ? number : 0}};
}

cp_version cp_named_release(const char *name, const char *version) {
    const char *tag = strstr(version, "+cu"), *last = strrchr(name, '-');
    if (tag)
        return release_of_number(tag + 3 + strspn(tag + 3, "da"));
    if (last && (cp_match("-cu#", last) || cp_match("-cuda#*", last)))
        return release_of_number(strpbrk(last, "0123456789"));
    return (cp_version){0};
}

/* The text of the file that FILE:TEXT names, and in `after` what follows the colon. */
static const char *text_for(cp_machine *machine, const cp_distribution *distribution,
                            const char *place, const char **after) {
    cp_arena *arena = machine->arena;
    size_t length = strcspn(place, ":");
    const char *path = cp_join(arena, distribution->site, cp_copy_n(arena, place, length));
    const char *text = cp_map_get(cp_memory(machine, "sources"), path);
    *after = place + length + (place[length] != '\0');
    if (!text && (text = cp_disk_text(machine, path, LARGEST_SOURCE)) != NULL)
        cp_map_add(arena, cp_memory(machine, "sources"), path, text);
    return text ? text : "";
}

bool cp_has_sign(cp_machine *machine, const cp_distribution *distribution, const char *sign) {
    const char *wanted = "", *text = sign ? text_for(machine, distribution, sign, &wanted) : "";
    return strstr(text, wanted) != NULL;
}

/* The first quoted version after the key on its line, whether in Python, C or JSON. */
static cp_version quoted_version(const char *text, const char *key) {
    for (const char *at = text; *key && (at = strstr(at, key)) != NULL;) {
        at += strlen(key);
        if (!*at || !strchr("'\":= ", *at))
            continue;
        const char *quote = at + 1 + strcspn(at + 1, "'\"\n");
        if (*quote && *quote != '\n' && cp_is_digit(quote[1]) &&
            !memchr(at, ')', (size_t)(quote - at)))
            return cp_version_cut(cp_version_parse(quote + 1), 2);
    }
    return (cp_version){0};
}

/* From a binary's directory, as in jax_plugins/xla_cuda12. */
static cp_version release_in_path(cp_machine *machine, const cp_distribution *distribution,
                                  const char *pattern) {
    const char *mark = strchr(pattern, '#');
    cp_vector paths = {0};
    if (mark && strchr(mark, '/'))
        cp_disk_glob(machine, distribution->site, pattern, &paths);
    CP_EACH(const char, path, &paths) {
        if (cp_disk_is_file(machine, path))
            return release_of_number(path + strlen(path) - strlen(mark) - 1);
    }
    return (cp_version){0};
}

cp_version cp_recorded_release(cp_machine *machine, const cp_distribution *distribution) {
    const cp_framework *framework = distribution->framework;
    cp_version release = {0};
    CP_EACH_WORD(machine->arena, place, framework ? framework->records : NULL) {
        const char *key = "";
        const char *text = release.count ? "" : text_for(machine, distribution, place, &key);
        release = release.count ? release : quoted_version(text, key);
    }
    CP_EACH_WORD(machine->arena, pattern, framework ? framework->binaries : NULL) {
        release = release.count ? release : release_in_path(machine, distribution, pattern);
    }
    return release.count ? release : cp_named_release(distribution->name, distribution->version);
}
