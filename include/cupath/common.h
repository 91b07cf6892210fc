/** @file
 * Statuses, kinds, sources and strings.
 *
 * A call that can fail returns a status and takes `char **error` last. Unless that is NULL, a
 * failure stores a message there (NULL if memory ran out) for cupath_string_free(), and success
 * stores NULL. Results are NULL after a failure. Every `_free` function accepts NULL. */
#ifndef CUPATH_COMMON_H
#define CUPATH_COMMON_H

#include <stdbool.h>
#include <stddef.h>

/** Marks a function that the shared library exports. */
#if defined(CUPATH_STATIC)
#define CUPATH_API
#elif defined(_WIN32) && defined(CUPATH_BUILDING)
#define CUPATH_API __declspec(dllexport)
#elif defined(_WIN32)
#define CUPATH_API __declspec(dllimport)
#else
#define CUPATH_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** How a call ended. The numbers are ABI: append, never reuse. */
typedef enum cupath_status {
    CUPATH_OK = 0,           /**< Success. */
    CUPATH_NOT_FOUND = 1,    /**< No usable copy exists. */
    CUPATH_BAD_ARGUMENT = 2, /**< An argument or option is wrong. */
    CUPATH_NO_MEMORY = 3,    /**< An allocation failed. */
    CUPATH_UNKNOWN_NAME = 4, /**< The catalog has no such component. */
    CUPATH_BAD_OVERRIDE = 5, /**< A `CUPATH_<KIND>_<NAME>` variable names an unusable file. */
    CUPATH_LOAD_FAILED = 6,  /**< The library was found but cannot enter this process. */
    CUPATH_IO_ERROR = 7,     /**< A file call failed or a limit was passed: no answer is known. */
    CUPATH_INTERRUPTED = 8   /**< The options' `should_stop` asked for it. */
} cupath_status;

/** What sort of component is meant. */
typedef enum cupath_kind {
    CUPATH_LIB = 0,        /**< A shared library. */
    CUPATH_HEADER = 1,     /**< A directory of headers. */
    CUPATH_TOOL = 2,       /**< A program. */
    CUPATH_STATIC_LIB = 3, /**< A static library. */
    CUPATH_BITCODE = 4     /**< An LLVM bitcode library. */
} cupath_kind;

/** Where a component was found, in search order. */
typedef enum cupath_source {
    CUPATH_SOURCE_LOADED = 0,       /**< Already in the process. */
    CUPATH_SOURCE_OVERRIDE = 1,     /**< A `CUPATH_<KIND>_<NAME>` variable. */
    CUPATH_SOURCE_WHEEL = 2,        /**< A wheel on Python's path. */
    CUPATH_SOURCE_CONDA = 3,        /**< A conda environment. */
    CUPATH_SOURCE_LIBRARY_PATH = 4, /**< `LD_LIBRARY_PATH`, or `PATH` on Windows. */
    CUPATH_SOURCE_PRODUCT_HOME = 5, /**< `CUDNN_PATH`, `NCCL_HOME` and their like. */
    CUPATH_SOURCE_CUDA_HOME = 6,    /**< `CUDA_PATH` or `CUDA_HOME`. */
    CUPATH_SOURCE_SYSTEM = 7,       /**< What the loader finds by itself. */
    CUPATH_SOURCE_INFERRED = 8,     /**< The installation around a file found another way. */
    CUPATH_SOURCE_STANDARD = 9,     /**< A usual installation directory. */
    CUPATH_SOURCE_DIRECTORY = 10 /**< One of the options' `directories`. It comes before wheels. */
} cupath_source;

/** The release of the library that is running. */
CUPATH_API const char *cupath_version(void);

/** A short static description of `status`. */
CUPATH_API const char *cupath_status_text(cupath_status status);

/** The word for `kind`, such as `lib`; NULL past the last kind. */
CUPATH_API const char *cupath_kind_name(cupath_kind kind);

/** Reads a kind's word, or another usual one such as `library`, in any letter case. */
CUPATH_API cupath_status cupath_kind_parse(const char *word, cupath_kind *kind, char **error);

/** The kind that a name alone stands for: a library if there is one, else a tool, else the only
 * kind that has the name. */
CUPATH_API cupath_status cupath_kind_of(const char *name, cupath_kind *kind, char **error);

/** The word for `source`, such as `wheel`; NULL past the last source. */
CUPATH_API const char *cupath_source_name(cupath_source source);

/** The catalog's name number `index` of `kind`; NULL past the last. */
CUPATH_API const char *cupath_component_name(cupath_kind kind, size_t index);

/** A copy of `text` that is safe to show on one line of a terminal: control characters and bytes
 * that are not UTF-8 become `\xNN`. Paths inside cupath's messages are already in this form.
 * NULL if memory ran out. */
CUPATH_API char *cupath_printable(const char *text);

/** Frees a string that cupath handed over. */
CUPATH_API void cupath_string_free(char *text);

#ifdef __cplusplus
}
#endif
#endif
