/* Libraries go by libNAME.so and then version numbers. */
#include "base/text.h"
#include "catalog/lookup.h"

/* Where ".so" ends the name or is followed by a dot. */
static const char *library_suffix(const char *name) {
    for (const char *at = name; (at = strstr(at, ".so")) != NULL; at++) {
        if (!at[3] || at[3] == '.')
            return at;
    }
    return NULL;
}

bool cp_is_library_file_name(const char *name) {
    return library_suffix(name) && !strchr(name, '/');
}

bool cp_is_versioned_name(const char *stem, const char *file_name) {
    const char *rest = cp_after(file_name, stem);
    while (rest && rest[0] == '.' && cp_is_digit(rest[1]))
        rest += 1 + strspn(rest + 1, "0123456789");
    return rest && !*rest;
}

bool cp_library_goes_by(const cp_component *library, const char *file_name) {
    if (!library->file)
        return false;
    return library->flags & CP_EXACT_FILE ? cp_equal(library->file, file_name)
                                          : cp_is_versioned_name(library->file, file_name);
}

cp_version cp_file_name_version(const char *file_name) {
    const char *suffix = library_suffix(file_name);
    return cp_version_parse(suffix && suffix[3] ? suffix + 4 : NULL);
}

bool cp_looks_like_nvidia(const char *file_name) {
    static const char *const ours[] = {"libcu", "libnv", "libnccl", "libnpp"};
    static const char *const others[] = {"libcurl", "libcups", "libcurses", "libcunit",
                                         "libcue.", "libnvme", "libnvpair", "libnvtt"};
    for (size_t index = 0; index < CP_COUNT(others); index++) {
        if (cp_after(file_name, others[index]))
            return false;
    }
    for (size_t index = 0; index < CP_COUNT(ours); index++) {
        if (cp_after(file_name, ours[index]))
            return !strchr(file_name, '/');
    }
    return false;
}

bool cp_is_driver_file_name(const char *file_name) {
    return (cp_after(file_name, "libnvidia-") && !cp_after(file_name, "libnvidia-container")) ||
           cp_after(file_name, "libcuda.so") || cp_after(file_name, "libcudadebugger.so") ||
           cp_after(file_name, "libnvcuvid.") || cp_after(file_name, "libnvoptix.");
}

const char *cp_library_stem(cp_arena *arena, const char *file_name) {
    const char *suffix = library_suffix(file_name);
    const char *stem =
        suffix ? cp_copy_n(arena, file_name, (size_t)(suffix - file_name) + 3) : NULL;
    return stem && cp_is_versioned_name(stem, file_name) ? stem : NULL;
}

const char *cp_part_file_name(cp_arena *arena, const char *prefix, cp_version version,
                              bool is_whole) {
    return cp_concat(arena, prefix, cp_version_text(arena, version), is_whole ? "" : ".*");
}
