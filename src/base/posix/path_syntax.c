#include "base/path.h"

size_t cp_root_length(const char *path) {
    return path[0] == '/';
}

bool cp_is_absolute(const char *path) {
    return path[0] == '/';
}

const char *cp_basename(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *cp_native_path(cp_arena *arena, const char *path) {
    (void)arena;
    return path;
}

const char *cp_native_text(cp_arena *arena, const char *text) {
    (void)arena;
    return text;
}

const char *cp_portable_path(cp_arena *arena, const char *path) {
    (void)arena;
    return path;
}
