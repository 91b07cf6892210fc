#include "facts/distribution.h"

#include "catalog/lookup.h"

enum {
    USUAL_METADATA = 8 << 10, /* The description that follows the fields can be far longer. */
    LARGEST_METADATA = 4 << 20,
};

/* The file that holds the fields. distutils wrote that as the egg-info itself. */
static const char *metadata_file(cp_machine *machine, const char *info) {
    if (cp_ends_with(info, ".dist-info"))
        return cp_join(machine->arena, info, "METADATA");
    return cp_disk_is_file(machine, info) ? info : cp_join(machine->arena, info, "PKG-INFO");
}

const cp_metadata *cp_metadata_of(cp_machine *machine, cp_distribution *distribution) {
    static const cp_metadata none = {0};
    cp_arena *arena = machine->arena;
    if (!distribution->metadata) {
        const char *info = distribution->info, *path = metadata_file(machine, info);
        const char *text = cp_disk_text(machine, path, USUAL_METADATA);
        if (text && !strstr(text, "\n\n") && !strstr(text, "\n\r\n") &&
            cp_disk_info(machine, path).size > USUAL_METADATA)
            text = cp_disk_text(machine, path, LARGEST_METADATA);
        cp_metadata metadata;
        cp_metadata_read(arena, text ? text : "", cp_memory(machine, "requirements"), &metadata);
        if (!metadata.requirements.count && !cp_ends_with(info, ".dist-info"))
            cp_egg_requirements_read(
                arena,
                cp_disk_text(machine, cp_join(arena, info, "requires.txt"), LARGEST_METADATA),
                &metadata);
        distribution->metadata = cp_duplicate(arena, &metadata, sizeof metadata);
    }
    return distribution->metadata ? distribution->metadata : &none;
}

cp_distribution *cp_distribution_at(cp_machine *machine, const char *dir, const char *entry) {
    cp_arena *arena = machine->arena;
    /* An interrupted pip leaves ~orch-2.5.1.dist-info, which Python does not take for torch. */
    if (!cp_matches_any("*.dist-info *.egg-info *.egg", entry) || !cp_is_alphanumeric(*entry))
        return NULL;
    const char *stem = cp_copy_n(arena, entry, (size_t)(strrchr(entry, '.') - entry));
    const char *dash = strchr(stem, '-');
    while (dash && !cp_is_digit(dash[1]))
        dash = strchr(dash + 1, '-');
    cp_distribution found = {
        .name =
            cp_canonical_name(arena, dash ? cp_copy_n(arena, stem, (size_t)(dash - stem)) : stem),
        .site = dir,
        .info = cp_join(arena, dir, entry)};
    if (cp_ends_with(entry, ".egg"))
        found.info = cp_join(arena, found.info, "EGG-INFO");
    /* The egg-info in a source tree has no version in its name. */
    found.version = dash ? cp_copy_n(arena, dash + 1, strcspn(dash + 1, "-"))
                         : cp_metadata_of(machine, &found)->version;
    found.framework = cp_framework_named(found.name);
    return found.version ? cp_duplicate(arena, &found, sizeof found) : NULL;
}

bool cp_is_leftover(cp_machine *machine, const char *info) {
    return !cp_ends_with(info, "EGG-INFO") &&
           cp_disk_info(machine, metadata_file(machine, info)).type == CP_FILE_ABSENT;
}

cp_version cp_python_of_site(cp_arena *arena, const char *site) {
    const char *lib = cp_basename(cp_parent(arena, site));
    return cp_version_cut(cp_version_parse(cp_after(lib, "python")), 2);
}

const char *cp_distribution_label(cp_arena *arena, const cp_distribution *distribution) {
    return cp_concat(arena, distribution->name, *distribution->version ? " " : "",
                     distribution->version);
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
        if (!cp_frameworks[index].libraries)
            continue;
        CP_EACH(const char, name, &file->binary.needed) {
            if (cp_matches_any(cp_frameworks[index].libraries, name))
                return &cp_frameworks[index];
        }
    }
    return NULL;
}

cp_version cp_release_of_number(const char *digits) {
    int number = cp_version_parse(digits).number[0];
    if (number >= 100 && number < 300)
        return (cp_version){2, {number / 10, number % 10}};
    return (cp_version){number >= 10 && number < 30, {number >= 10 && number < 30 ? number : 0}};
}

cp_version cp_named_release(const char *name, const char *version) {
    const char *tag = strstr(version, "+cu"), *last = strrchr(name, '-');
    if (tag)
        return cp_release_of_number(tag + 3 + strspn(tag + 3, "da"));
    if (last && (cp_match("-cu#", last) || cp_match("-cuda#*", last)))
        return cp_release_of_number(strpbrk(last, "0123456789"));
    return (cp_version){0};
}
