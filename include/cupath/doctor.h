/** @file
 * What is installed, what will be used, what is wrong and how to fix it. */
#ifndef CUPATH_DOCTOR_H
#define CUPATH_DOCTOR_H

#include <cupath/find.h>
#include <cupath/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A time limit for cupath_probe(), in seconds, that a machine with many cold GPUs stays within. */
#define CUPATH_PROBE_SECONDS 20

/** The same for one package, whose first import may compile all of its source. */
#define CUPATH_PACKAGE_PROBE_SECONDS 120

/** The result of cupath_doctor(). It owns everything that it returns. */
typedef struct cupath_diagnosis cupath_diagnosis;

/** Whether an installed Python package can use the GPU. These numbers never change. */
typedef enum cupath_readiness {
    CUPATH_PACKAGE_READY = 0,   /**< Its libraries resolve, and it suits the GPU and the driver. */
    CUPATH_PACKAGE_UNKNOWN = 1, /**< The files do not show. Its reason says what is missing. */
    CUPATH_PACKAGE_CPU = 2,     /**< It will run on the CPU alone. */
    CUPATH_PACKAGE_FAILS = 3    /**< Importing it, or its first use of the GPU, fails. */
} cupath_readiness;

/** `ready`, `unknown`, `cpu` or `fails`; NULL for any other number. */
CUPATH_API const char *cupath_readiness_name(cupath_readiness readiness);

/** An installed Python package that uses CUDA, with its verdict. */
typedef struct cupath_package cupath_package;

/** The name of its distribution, as PyPI spells it. */
CUPATH_API const char *cupath_package_name(const cupath_package *package);
/** Its version. */
CUPATH_API const char *cupath_package_version(const cupath_package *package);
/** The CUDA that it was built for, such as `12.4` or `12`; NULL for none or an unknown one. */
CUPATH_API const char *cupath_package_cuda(const cupath_package *package);
/** Its verdict. */
CUPATH_API cupath_readiness cupath_package_readiness(const cupath_package *package);
/** Why, as a phrase. For one that is ready it is a remark, or empty. */
CUPATH_API const char *cupath_package_reason(const cupath_package *package);
/** The reason without what a finding says, to show above the findings. It may be empty. */
CUPATH_API const char *cupath_package_remark(const cupath_package *package);

/** Examines the machine. Reads files but loads nothing. Whatever is wrong with the machine, a bad
 * override included, is a finding and not a failure. */
CUPATH_API cupath_status cupath_doctor(cupath_context *context, cupath_diagnosis **diagnosis,
                                       char **error);

/** Runs `command`, which ends with NULL and tries `package`, in a child process with no input. It
 * must start in a directory that only trusted users can write, such as `/`. When the time is up,
 * sets `timed_out` and sends it `SIGTERM`, at which it ends all that it started.
 *
 * Returns what it wrote to both streams, or the last 128 KiB of that, which must last until the
 * next call. NULL ends the diagnosis with `CUPATH_INTERRUPTED`. */
typedef const char *cupath_child_runner(void *data, const char *package, const char *const *command,
                                        bool *timed_out);

/** As cupath_doctor(), but it has `run` import each package and, for a well-known framework, run a
 * small operation on the GPU. What happens outranks what the files suggest. `run` gets `data`, and
 * is called on the caller's thread. Fails where the options describe another machine. */
CUPATH_API cupath_status cupath_doctor_probing(cupath_context *context, cupath_child_runner *run,
                                               void *data, cupath_diagnosis **diagnosis,
                                               char **error);

/** Frees a diagnosis. */
CUPATH_API void cupath_diagnosis_free(cupath_diagnosis *diagnosis);

/** The findings. */
CUPATH_API const cupath_report *cupath_diagnosis_report(const cupath_diagnosis *diagnosis);

/** Package number `index`, or NULL past the last. The well-known frameworks come first. */
CUPATH_API const cupath_package *cupath_diagnosis_package(const cupath_diagnosis *diagnosis,
                                                          size_t index);

/** The machine's processor, such as `x86_64`. */
CUPATH_API const char *cupath_diagnosis_processor(const cupath_diagnosis *diagnosis);
/** The version of its glibc, or NULL. */
CUPATH_API const char *cupath_diagnosis_glibc(const cupath_diagnosis *diagnosis);
/** The name of variable number `index` of those that were read and are set, or NULL past the last.
 * Stores its value in `value`. */
CUPATH_API const char *cupath_diagnosis_variable(const cupath_diagnosis *diagnosis, size_t index,
                                                 const char **value);
/** The version of the stated driver, else of the chosen driver library, else NULL. */
CUPATH_API const char *cupath_diagnosis_driver_version(const cupath_diagnosis *diagnosis);
/** The chosen driver library, or NULL. */
CUPATH_API const cupath_hit *cupath_diagnosis_driver(const cupath_diagnosis *diagnosis);

/** The newest CUDA major that this driver runs, or 0 if unknown. */
CUPATH_API int cupath_diagnosis_driver_cuda(const cupath_diagnosis *diagnosis);

/** The newest CUDA release whose features it has, such as `12.9`, or NULL if unknown. */
CUPATH_API const char *cupath_diagnosis_driver_release(const cupath_diagnosis *diagnosis);

/** The running kernel module's version, or NULL. */
CUPATH_API const char *cupath_diagnosis_kernel_module(const cupath_diagnosis *diagnosis);

/** The PCI address of GPU number `index` (`stated` for one from the options), or NULL past the
 * last. Stores its model (NULL if unknown) and its architecture (90 for `sm_90`, 0 if unknown),
 * where those pointers are not NULL. */
CUPATH_API const char *cupath_diagnosis_gpu(const cupath_diagnosis *diagnosis, size_t index,
                                            const char **model, int *architecture);

/** The interpreter whose wheels count, or NULL. */
CUPATH_API const char *cupath_diagnosis_python(const cupath_diagnosis *diagnosis);

/** The directory of installation number `index` in search order, or NULL past the last. Stores its
 * source and its toolkit releases (such as `12.9, 13.0`, or NULL), where those are not NULL. */
CUPATH_API const char *cupath_diagnosis_installation(const cupath_diagnosis *diagnosis,
                                                     size_t index, cupath_source *source,
                                                     const char **version);

/** The chosen CUDA major, or 0 if the machine gives no evidence. */
CUPATH_API int cupath_diagnosis_cuda(const cupath_diagnosis *diagnosis);

/** The evidence that chose that major, as a phrase. */
CUPATH_API const char *cupath_diagnosis_evidence(const cupath_diagnosis *diagnosis);

/** Whether CUDA code can be compiled. Stores what compiles it or what stops it, as a phrase, and
 * the line that installs nvcc if there is none (else NULL), where those pointers are not NULL. */
CUPATH_API bool cupath_diagnosis_can_compile(const cupath_diagnosis *diagnosis, const char **reason,
                                             const char **fix);

/** Chosen component number `index`, as cupath_find_all() orders them, or NULL past the last. */
CUPATH_API const cupath_hit *cupath_diagnosis_component(const cupath_diagnosis *diagnosis,
                                                        size_t index);

/** The same in short: one component for each product and source, without the driver's. */
CUPATH_API const cupath_hit *cupath_diagnosis_product(const cupath_diagnosis *diagnosis,
                                                      size_t index);

/** Fails where the options describe another machine, whose driver cannot be called from here. */
CUPATH_API cupath_status cupath_diagnosis_can_probe(const cupath_diagnosis *diagnosis,
                                                    char **error);
/** Driver library number `index` that is worth probing, or NULL past the last: the chosen one, and
 * the loader's pick if that differs.
 *
 * cupath starts no process. To probe, call cupath_probe() for each in a child process with a time
 * limit, and give what it returned there to cupath_diagnosis_add_probe(). */
CUPATH_API const char *cupath_diagnosis_probe_target(const cupath_diagnosis *diagnosis,
                                                     size_t index);

/** Loads a driver library and initializes it, which may hang or crash. Returns a line of text for
 * cupath_string_free(), or NULL if memory ran out. */
CUPATH_API char *cupath_probe(const char *driver);

/** Adds the outcome of probing target number `index`. `output` is whatever the child wrote, or
 * NULL. Without the line from cupath_probe() in it, the child hung if `timed_out` and else crashed.
 * No other thread may use the diagnosis meanwhile. */
CUPATH_API cupath_status cupath_diagnosis_add_probe(cupath_diagnosis *diagnosis, size_t index,
                                                    const char *output, bool timed_out,
                                                    char **error);

/** The outcome of probing the driver in use, as a phrase, or NULL if it was not probed. */
CUPATH_API const char *cupath_diagnosis_probe(const cupath_diagnosis *diagnosis);

#ifdef __cplusplus
}
#endif
#endif
