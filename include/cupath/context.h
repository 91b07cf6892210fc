/** @file
 * Contexts: options, a copy of the environment and a cache of answers. */
#ifndef CUPATH_CONTEXT_H
#define CUPATH_CONTEXT_H

#include <cupath/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/** May be shared between threads, and survives `fork`. */
typedef struct cupath_context cupath_context;

/** Start from `cupath_options options = {.size = sizeof options};`. A field that is zero, or lies
 * beyond `size`, takes its default. New fields go at the end. */
typedef struct cupath_options {
    /** The size of this struct as the caller knows it. */
    size_t size;
    /** The CUDA versions to accept: `"12"`, `"12,13"` or `">=12.4"`. Default: `CUPATH_CUDA`, else
     * any. */
    const char *cuda;
    /** The sources to search, such as `"wheel,conda"`. Default: `CUPATH_SOURCES`, else all. */
    const char *sources;
    /** The interpreter, or the directory of its environment or project, whose wheels count. */
    const char *python;
    /** `NAME=value` strings, ending with NULL. Default: the process's environment. */
    const char *const *environment;
    /** For a host that is Python: `sys.path`, ending with NULL. Unused when `python` is set. */
    const char *const *python_path;
    /** With `python_path`: `sys.prefix`. */
    const char *python_prefix;
    /** With `python_path`: `sys.executable`. */
    const char *python_executable;

    /** Judge the machine whose files are under this directory, or in this container image. Paths,
     * given and returned, are then that machine's, and it gets none of this process's variables or
     * `sys.path`.
     *
     * With this field or any of the next four, calls that load or write fail. */
    const char *root;
    /** `NAME=value` strings that are set on top of the environment, ending with NULL. */
    const char *const *env;
    /** Judge for this driver, such as `"575.57.08"` or `"575"`, taken to be present and whole. */
    const char *driver;
    /** Judge for these GPUs, such as `"sm_90"`, `"9.0"` or `"H100,T4"`. */
    const char *gpu;
    /** Judge for this node: a pair such as `"H100@580"`, or the file of a lock that was made there.
     * `driver` or `gpu` replaces that part of a lock. */
    const char *node;

    /** Asked some fifty times a second during a long call, on the caller's thread. True ends that
     * call with `CUPATH_INTERRUPTED`. */
    bool (*should_stop)(void *data);
    /** What `should_stop` is given. */
    void *should_stop_data;

    /** The program's own directories, ending with NULL. They come after what is loaded and the
     * overrides, and before every other source. Each holds libraries, or `lib` and `include`. A
     * leading `$ORIGIN` stands for the program's directory. */
    const char *const *directories;

    /** Told as often, on the caller's thread, what share of an archive has been read. The last call
     * for each archive gives 1. */
    void (*on_reading)(void *data, const char *archive, double share);
    /** What `on_reading` is given. */
    void *on_reading_data;

    /** More nodes like `node`, ending with NULL. Only cupath_doctor() and cupath_check() take
     * several. They judge each on its own. */
    const char *const *nodes;
    /** Packages, files and codes of findings that have no say in cupath_report_ok(), ending with
     * NULL. */
    const char *const *ignore;

    /** The context will be asked once, so cupath_find() and cupath_load() need not prepare to
     * answer again. Further calls still work: each searches anew. */
    bool asks_once;
} cupath_options;

/** Makes a context. Copies `options` (NULL for the defaults) and the environment. */
CUPATH_API cupath_status cupath_context_new(const cupath_options *options, cupath_context **context,
                                            char **error);

/** Frees a context. Its results stay valid and its libraries stay loaded. */
CUPATH_API void cupath_context_free(cupath_context *context);

/** Whether the process's environment is still the one that the context copied. If not, a new
 * context sees the change. Always true for a context with `environment` or `root`. */
CUPATH_API bool cupath_context_is_current(const cupath_context *context);

/** Forgets the cached answers, so that the next call searches again. */
CUPATH_API void cupath_context_clear(cupath_context *context);

#ifdef __cplusplus
}
#endif
#endif
