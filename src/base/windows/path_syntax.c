/* Drive letters, UNC shares, and the \\?\ prefix of long paths. */
#include "base/path.h"

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

static bool starts_with_drive(const char *path) {
    return cp_is_letter(path[0]) && path[1] == ':' && is_separator(path[2]);
}

/* What follows \\?\, or NULL. */
static const char *past_long_prefix(const char *path) {
    return is_separator(path[0]) && is_separator(path[1]) && path[2] == '?' && is_separator(path[3])
               ? path + 4
               : NULL;
}

size_t cp_root_length(const char *path) {
    if (starts_with_drive(path))
        return 3;
    if (!is_separator(path[0]) || !is_separator(path[1]))
        return 0;
    size_t server = strcspn(path + 2, "/\\");
    /* \\.\ and \\?\ lead to devices and pipes. */
    if (!server || !path[2 + server] || (server == 1 && strchr(".?", path[2])))
        return 0;
    size_t share = strcspn(path + 3 + server, "/\\");
    return share ? 3 + server + share : 0;
}

bool cp_is_absolute(const char *path) {
    path += *path == '"';
    const char *rest = past_long_prefix(path);
    return rest ? starts_with_drive(rest) || cp_after(rest, "UNC\\") || cp_after(rest, "UNC/")
                : cp_root_length(path) != 0;
}

const char *cp_basename(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

/* No file name holds a quote, but entries of PATH often do. */
const char *cp_portable_path(cp_arena *arena, const char *path) {
    path += *path == '"';
    const char *rest = cp_is_absolute(path) ? past_long_prefix(path) : NULL;
    if (rest)
        path = starts_with_drive(rest) ? rest : cp_concat(arena, "/", rest + 3, "");
    char *portable = cp_alloc(arena, strlen(path) + 1), *out = portable;
    for (; portable && *path; path++) {
        if (*path != '"')
            *out++ = (char)(*path == '\\' ? '/' : *path);
    }
    return portable ? portable : "";
}

const char *cp_native_path(cp_arena *arena, const char *path) {
    if (!path || !strchr(path, '/'))
        return path;
    char *native = (char *)cp_copy(arena, path);
    for (char *at = native; (at = strchr(at, '/')) != NULL;)
        *at = '\\';
    return native;
}

/* Paths may hold spaces, so one is taken to run on until the line ends or a URL starts. */
const char *cp_native_text(cp_arena *arena, const char *text) {
    if (!strchr(text, '/'))
        return text;
    char *native = (char *)cp_copy(arena, text);
    bool is_in_path = false;
    for (char *at = native; *at; at++) {
        bool starts_word = at == native || strchr(" '\"(=;,", at[-1]);
        if (starts_word && cp_root_length(at))
            is_in_path = true;
        else if (*at == '\n' || cp_after(at, "://"))
            is_in_path = false;
        if (is_in_path && *at == '/')
            *at = '\\';
    }
    return native;
}
