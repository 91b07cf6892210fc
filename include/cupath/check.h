/** @file
 * Whether a program, a library or a package will find its CUDA and run on the GPU.
 * Nothing is run or loaded. */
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

/** The verdict on one package, or on one file outside any. */
typedef struct cupath_summary cupath_summary;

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
 * NULL. Each is a program, a shared library, a directory of them, a command on `PATH`, or the
 * name of an installed Python package. Their kernels are then checked for each GPU and the driver.
 *
 * Whatever is wrong with a path is a finding, not a failure. `progress` may be NULL. */
CUPATH_API cupath_status cupath_check(cupath_context *context, const char *const *paths,
                                      cupath_progress progress, void *data,
                                      cupath_forecast **forecast, char **error);

/** The most bytes that one requirement list may have. */
#define CUPATH_LARGEST_LIST (32 << 20)

/** Judges requirement lists by the published builds and by their own pins, with nothing installed.
 * `paths` ends with NULL, and together they are one list. The path `-` stands for the `size` bytes
 * of `input`, which may otherwise be NULL. A summary's name is its distribution's canonical one.
 *
 * A file or a line that cannot be read is a finding, not a failure. */
CUPATH_API cupath_status cupath_check_requirements(cupath_context *context,
                                                   const char *const *paths, const void *input,
                                                   size_t size, cupath_forecast **forecast,
                                                   char **error);

/** Frees a forecast. */
CUPATH_API void cupath_forecast_free(cupath_forecast *forecast);

/** What would go wrong. */
CUPATH_API const cupath_report *cupath_forecast_report(const cupath_forecast *forecast);

/** The tree of file number `index`, or NULL past the last. Of a directory, only files that use CUDA
 * have a tree, unless they are within another one. */
CUPATH_API const cupath_node *cupath_forecast_file(const cupath_forecast *forecast, size_t index);

/** Summary number `index`, or NULL past the last. There is one for each file and package that was
 * named, and for those in a directory that use CUDA. */
CUPATH_API const cupath_summary *cupath_forecast_summary(const cupath_forecast *forecast,
                                                         size_t index);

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

/** That of the finding for its problem. CUPATH_NOTE also where it has none. */
CUPATH_API cupath_severity cupath_node_severity(const cupath_node *node);

/** Target number `index` of those that hold kernels, as nvcc spells it (`sm_90a`, `compute_90`), or
 * NULL past the last. One of NVIDIA's libraries has them only if it was named itself. */
CUPATH_API const char *cupath_node_target(const cupath_node *node, size_t index);

/** The CUDA major of the runtime that is linked into it, or 0. */
CUPATH_API int cupath_node_static_runtime(const cupath_node *node);

/** Returns GPU number `index` of those present or stated, as in sm_90, and stores how the file
 * suits it in `fit`, which may be NULL. 0 past the last, and for a file without kernels. */
CUPATH_API int cupath_node_gpu(const cupath_node *node, size_t index, cupath_gpu_fit *fit);

/** Dependency number `index`, or NULL past the last. Only those appear that are NVIDIA's, have GPU
 * code or a problem, or lead to one that does. A library's own appear where the loader first takes
 * it. */
CUPATH_API const cupath_node *cupath_node_dependency(const cupath_node *node, size_t index);

/** `none`, `supported`, `native`, `jit`, `unknown`, `partial` or `fails`; NULL for another number.
 */
CUPATH_API const char *cupath_gpu_fit_name(cupath_gpu_fit fit);

/** The file's path, or the package's name with its version if it was named. */
CUPATH_API const char *cupath_summary_name(const cupath_summary *summary);

/** `ready`, `fails` (it has an error), `unknown` (a warning, or the files do not show) or `cpu`
 * (nothing in it uses CUDA). Without a GPU, `ready` speaks only of its libraries and the driver. */
CUPATH_API const char *cupath_summary_verdict(const cupath_summary *summary);

/** The verdict's grounds in one line. Without a GPU, the GPUs and the driver that it needs. */
CUPATH_API const char *cupath_summary_reason(const cupath_summary *summary);
/** The reason without what a finding says, to show above the findings. It may be empty. */
CUPATH_API const char *cupath_summary_remark(const cupath_summary *summary);

/** The CUDA major that it is built for, or 0. */
CUPATH_API int cupath_summary_cuda(const cupath_summary *summary);

/** The oldest driver branch on which it runs, such as 580, or 0 if nothing shows one. */
CUPATH_API int cupath_summary_oldest_driver(const cupath_summary *summary);

/** As cupath_node_target(), for all its own files or, if they have none, for what they load. */
CUPATH_API const char *cupath_summary_target(const cupath_summary *summary, size_t index);

/** As cupath_node_gpu(), for the worst of the files that it needs. Where no GPU is present or
 * stated, these are instead the known GPUs that it runs on, given a new enough driver. */
CUPATH_API int cupath_summary_gpu(const cupath_summary *summary, size_t index, cupath_gpu_fit *fit);

#ifdef __cplusplus
}
#endif
#endif
