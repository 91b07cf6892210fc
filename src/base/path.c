#include "base/path.h"

const char *cp_join(cp_arena *arena, const char *dir, const char *relative) {
    if (cp_equal(relative, "."))
        return dir;
    return cp_concat(arena, dir, cp_ends_with(dir, "/") ? "" : "/", relative);
}

/* The directory that holds the element starting at `element`. */
static const char *dir_before(cp_arena *arena, const char *path, const char *element) {
    size_t length = (size_t)(element - path), root = cp_root_length(path);
    if (length <= root)
        return cp_copy_n(arena, path, root);
    return cp_copy_n(arena, path, length > 1 ? length - 1 : length);
}

bool cp_is_below(const char *path, const char *dir) {
    const char *rest = cp_after(path, dir);
    return rest && (!*rest || *rest == '/' || cp_ends_with(dir, "/"));
}

const char *cp_parent(cp_arena *arena, const char *path) {
    return dir_before(arena, path, cp_basename(path));
}

const char *cp_normalize(cp_arena *arena, const char *path) {
    path = cp_portable_path(arena, path);
    if (!strstr(path, "//") && !strstr(path, "/.") && !cp_ends_with(path, "/"))
        return path;
    char *clean = cp_alloc(arena, strlen(path) + 1);
    if (!clean)
        return "";
    size_t root = cp_root_length(path), length = root;
    memcpy(clean, path, root);
    for (const char *in = path + root; *in; in++) {
        bool starts_element = length && clean[length - 1] == '/';
        bool lone_dot = *in == '.' && (in[1] == '/' || !in[1]);
        if (!starts_element || (*in != '/' && !lone_dot))
            clean[length++] = *in;
    }
    if (length > root && clean[length - 1] == '/')
        clean[length - 1] = '\0';
    return clean;
}

const char *cp_collapse(cp_arena *arena, const char *path) {
    path = cp_normalize(arena, path);
    char *clean = strstr(path, "..") ? cp_alloc(arena, strlen(path) + 1) : NULL;
    if (!clean)
        return path;
    size_t root = cp_root_length(path), length = root;
    memcpy(clean, path, root);
    CP_EACH_FIELD(arena, element, path + root, "/") {
        if (cp_equal(element, "..")) {
            while (length > root && clean[--length] != '/')
                continue;
            continue;
        }
        if (length && clean[length - 1] != '/')
            clean[length++] = '/';
        memcpy(clean + length, element, strlen(element) + 1);
        length += strlen(element);
    }
    clean[length] = '\0';
    return clean;
}

const char *cp_strip_elements(cp_arena *arena, const char *path, const char *pattern) {
    if (cp_equal(pattern, "."))
        return path;
    size_t elements = 1;
    for (const char *at = pattern; *at; at++)
        elements += *at == '/';
    for (const char *tail = path + strlen(path); tail > path; tail--) {
        if (tail[-1] == '/' && --elements == 0)
            return cp_match(pattern, tail) ? dir_before(arena, path, tail) : NULL;
    }
    return NULL;
}

/* On Windows \name is below the root, and C:name below `dir` if that is on C. With another drive it
 * stays relative. */
const char *cp_join_typed(cp_arena *arena, const char *dir, const char *typed) {
    if (CP_IS_WINDOWS && (*typed == '/' || *typed == '\\'))
        return cp_join(arena, cp_copy_n(arena, dir, cp_root_length(dir)), typed + 1);
    if (!CP_IS_WINDOWS || !*typed || typed[1] != ':')
        return cp_join(arena, dir, typed);
    return cp_same_letter(*typed, *dir) && dir[1] == ':' ? cp_join(arena, dir, typed + 2) : typed;
}
