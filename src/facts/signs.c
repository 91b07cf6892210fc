/* What a framework's own source files show, at the places that the catalog names. */
#include "facts/distribution.h"

enum {
    LARGEST_SOURCE = 1 << 20
};

/* The text of the file that FILE:TEXT names, and in `after` what follows the colon. */
static const char *text_for(cp_machine *machine, const cp_distribution *distribution,
                            const char *place, const char **after) {
    cp_arena *arena = machine->arena;
    size_t length = strcspn(place, ":");
    const char *path =
        cp_join(arena, cp_import_dir(machine, distribution), cp_copy_n(arena, place, length));
    const char *text = cp_map_get(cp_memory(machine, "sources"), path);
    *after = place + length + (place[length] != '\0');
    if (!text && (text = cp_disk_text(machine, path, LARGEST_SOURCE)) != NULL)
        cp_map_add(arena, cp_memory(machine, "sources"), path, text);
    return text ? text : "";
}

bool cp_has_sign(cp_machine *machine, const cp_distribution *distribution, const char *sign) {
    if (sign && !strchr(sign, ':'))
        return cp_disk_is_file(machine,
                               cp_join(machine->arena, cp_import_dir(machine, distribution), sign));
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
        cp_disk_glob(machine, cp_import_dir(machine, distribution), pattern, &paths);
    CP_EACH(const char, path, &paths) {
        if (cp_disk_is_file(machine, path))
            return cp_release_of_number(path + strlen(path) - strlen(mark) - 1);
    }
    return (cp_version){0};
}

cp_version cp_recorded_release(cp_machine *machine, const cp_distribution *distribution) {
    static const cp_framework unlisted = {0};
    const cp_framework *row = distribution->framework ? distribution->framework : &unlisted;
    CP_EACH_WORD(machine->arena, place, row->records) {
        const char *key, *text = text_for(machine, distribution, place, &key);
        cp_version release = quoted_version(text, key);
        if (release.count)
            return release;
    }
    CP_EACH_WORD(machine->arena, pattern, row->binaries) {
        cp_version release = release_in_path(machine, distribution, pattern);
        if (release.count)
            return release;
    }
    return cp_named_release(distribution->name, distribution->version);
}

cp_version cp_tagged_release(cp_machine *machine, const cp_distribution *distribution,
                             const char *file) {
    const char *rest,
        *tag = file ? strstr(text_for(machine, distribution, file, &rest), "+cu") : NULL;
    return tag ? cp_release_of_number(tag + strlen("+cu")) : (cp_version){0};
}

static bool names_library(cp_machine *machine, const cp_distribution *distribution,
                          const char *name) {
    const char *sign = distribution->framework->preload_sign;
    return cp_has_sign(
        machine, distribution,
        cp_format(machine->arena, "%.*s:lib%s.so", (int)strcspn(sign, ":"), sign, name));
}

/* Some releases name cuBLAS and leave out cuBLASLt, which the loader then seeks for it. */
bool cp_preloads_first(cp_machine *machine, const cp_distribution *distribution,
                       const cp_component *library) {
    const char *sign = distribution->framework ? distribution->framework->preload_sign : NULL;
    const cp_component *lead = sign ? cp_lead_of(library) : NULL;
    return cp_has_sign(machine, distribution, sign) &&
           (!lead || names_library(machine, distribution, library->name) ||
            !names_library(machine, distribution, lead->name));
}
