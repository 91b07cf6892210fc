/** @file
 * Views: toolkit-shaped trees of links to the chosen set, for programs and builds that know nothing
 * of cupath. */
#ifndef CUPATH_VIEW_H
#define CUPATH_VIEW_H

#include <cupath/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Describes a view on disk. It owns the strings that it returns. */
typedef struct cupath_view cupath_view;

/** Makes `directory` a view. It must be absent, empty or a view, which is replaced atomically.
 *
 * Fails with `CUPATH_IO_ERROR`, and leaves the old view, rather than lose a file that cupath did
 * not make. Any number of threads and processes may ask at once. */
CUPATH_API cupath_status cupath_view_make(cupath_context *context, const char *directory,
                                          cupath_view **view, char **error);

/** Gives the view in the user's cache directory, and makes it if it is not there.
 *
 * `command` is NULL or the program that will run on it, as a path or a name on `PATH`. Its own
 * dependencies pick the CUDA major unless the context asks for one. It is not started. */
CUPATH_API cupath_status cupath_view_cached(cupath_context *context, const char *command,
                                            cupath_view **view, char **error);

/** The same for a whole command line, whose words end with NULL. The programs behind its wrappers
 * and scripts count too, and each keeps the copies that it has. */
CUPATH_API cupath_status cupath_view_for_command(cupath_context *context,
                                                 const char *const *command, cupath_view **view,
                                                 char **error);

/** Frees the description. The files stay. */
CUPATH_API void cupath_view_free(cupath_view *view);

/** The view's absolute path. */
CUPATH_API const char *cupath_view_path(const cupath_view *view);

/** The preferred CUDA major of its set, or 0 if unknown. */
CUPATH_API int cupath_view_cuda(const cupath_view *view);

/** Note number `index` on what was left out and why, or NULL past the last. */
CUPATH_API const char *cupath_view_note(const cupath_view *view, size_t index);

/** Warning number `index`, or NULL past the last. Each names something that a command had without
 * this cached view and does not get on it. */
CUPATH_API const char *cupath_view_warning(const cupath_view *view, size_t index);

/** The name of variable number `index` of those that select a cached view, or NULL past the last.
 * Stores its whole new value in `value`. A view from cupath_view_make() has only those that tell
 * builds of the context's `gpu`. */
CUPATH_API const char *cupath_view_variable(const cupath_view *view, size_t index,
                                            const char **value);

/** The commands that set those variables, for cupath_string_free(). `shell` is `sh`, `fish` or
 * `powershell`, or another name for one such as `zsh`; NULL is the platform's own. */
CUPATH_API cupath_status cupath_view_script(const cupath_view *view, const char *shell,
                                            char **script, char **error);

#ifdef __cplusplus
}
#endif
#endif
