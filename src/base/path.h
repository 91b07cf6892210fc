/* Paths as text. Nothing here looks at the disk.
 *
 * Inside the library a path uses `/`, on Windows too: C:/dir or //server/share/dir. It comes in
 * through cp_normalize() and goes out through cp_native_path() or cp_phrase(). */
#ifndef CP_PATH_H
#define CP_PATH_H

#include "base/text.h"

#define CP_PATH_LIST_SEPARATOR CP_PER_OS(":", ";")
#define CP_PROGRAM_SUFFIX CP_PER_OS("", ".exe")

/* The length of "/", "C:/" or "//server/share" at the start of `path`; 0 for a relative one. */
size_t cp_root_length(const char *path);

/* With the platform's own separators. NULL stays NULL. */
const char *cp_native_path(cp_arena *arena, const char *path);

/* The same for every absolute path within a line of text. */
const char *cp_native_text(cp_arena *arena, const char *text);

/* `path` with `/` between its elements, and without any wrapping that the platform allows. */
const char *cp_portable_path(cp_arena *arena, const char *path);

bool cp_is_absolute(const char *path);

/* `relative` may be ".", which gives `dir`. */
const char *cp_join(cp_arena *arena, const char *dir, const char *relative);

/* The same for a relative path that a user typed while in `dir`. */
const char *cp_join_typed(cp_arena *arena, const char *dir, const char *typed);
const char *cp_basename(const char *path);

/* Whether `path` is `dir` or lies inside it, as text. */
bool cp_is_below(const char *path, const char *dir);

/* The root is its own parent. */
const char *cp_parent(cp_arena *arena, const char *path);

/* Without repeated slashes, `.` elements or a slash at the end. `..` stays: links decide it. */
const char *cp_normalize(cp_arena *arena, const char *path);

/* The same, and each `..` takes the element before it away, whatever links there are. */
const char *cp_collapse(cp_arena *arena, const char *path);

/* What remains of `path` without last elements that match `pattern`, or NULL if they do not. */
const char *cp_strip_elements(cp_arena *arena, const char *path, const char *pattern);

#endif
