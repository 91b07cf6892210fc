/** @file
 * Whether a program, a library or a package will find its CUDA. Nothing is run or loaded. */
#ifndef CUPATH_CHECK_H
#define CUPATH_CHECK_H

#include <cupath/context.h>
#include <cupath/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The result of cupath_check(). It owns everything that it returns. */
typedef struct cupath_forecast cupath_forecast;

/** A checked file, or a library that another asks for. */
typedef struct cupath_node cupath_node;

/** How a file's kernels suit a GPU and a driver. From the best to the worst. */
typedef enum cupath_gpu_fit {
    CUPATH_GPU_NO_CODE = 0,   /**< It carries no kernels. */
    CUPATH_GPU_SUPPORTED = 1, /**< It is NVIDIA's, and its release supports the GPU. */
    CUPATH_GPU_NATIVE = 2,    /**< Its machine code runs as it is. */
    CUPATH_GPU_JIT = 3,       /**< The driver compiles its PTX, so the first start is slow. */
    CUPATH_GPU_UNKNOWN = 4,   /**< The file does not show. */
    CUPATH_GPU_PARTIAL = 5,   /**< Only a few of its kernels can run. */
    CUPATH_GPU_FAILS = 6      /**< None can. */
} cupath_gpu_fit;

/** Told of each file that a check comes to. `total` is 0 while directories are being listed. */
typedef void (*cupath_progress)(void *data, size_t done, size_t total);

/** Follows the loader's rules, in the context's environment, for each of `paths`, which ends with
 * NULL. Each is a program, a shared library, a directory of them, or a command on `PATH`.
 *
 * Whatever is wrong with a path is a finding, not a failure. `progress` may be NULL. */
CUPATH_API cupath_status cupath_check(cupath_context *context, const char *const *paths,
                                      cupath_progress progress, void *data,
                                      cupath_forecast **forecast, char **error);

/** Frees a forecast. */
CUPATH_API void cupath_forecast_free(cupath_forecast *forecast);

/** What would go wrong. */
CUPATH_API const cupath_report *cupath_forecast_report(const cupath_forecast *forecast);

/** The tree of file number `index`, or NULL past the last. Of a directory, only files that use CUDA
 * have a tree, unless they are within another one. */
CUPATH_API const cupath_node *cupath_forecast_file(const cupath_forecast *forecast, size_t index);

/** How many programs and libraries were checked, not counting those that they only depend on. */
CUPATH_API size_t cupath_forecast_count(const cupath_forecast *forecast);

/** The name that was asked for or, at the top of a tree, the file's name. */
CUPATH_API const char *cupath_node_name(const cupath_node *node);

/** The file that the loader would take, or NULL if it would find none. */
CUPATH_API const char *cupath_node_path(const cupath_node *node);

/** The rule that led to it: `RPATH`, `LD_LIBRARY_PATH`, `RUNPATH`, `cache`, `default`, `path`,
 * `preload`, `loaded` (it answers an earlier request) or `package` (its Python package is expected
 * to load it). `driver` is a library of the stated driver, which has no path. Otherwise NULL at the
 * top of a tree and where there is no file. */
CUPATH_API const char *cupath_node_route(const cupath_node *node);

/** What is wrong with it in a word or two, such as `not found`, or NULL. */
CUPATH_API const char *cupath_node_problem(const cupath_node *node);

/** Dependency number `index`, or NULL past the last. Only those appear that are NVIDIA's, have a
 * problem, or lead to one that does. A library's own appear where the loader first takes it. */
CUPATH_API const cupath_node *cupath_node_dependency(const cupath_node *node, size_t index);

#ifdef __cplusplus
}
#endif
#endif
