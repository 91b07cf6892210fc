/** @file
 * Finding, listing and loading components. */
#ifndef CUPATH_FIND_H
#define CUPATH_FIND_H

#include <cupath/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One component on disk. May be shared between threads and may outlive its context. The strings
 * that it returns live as long as it does. */
typedef struct cupath_hit cupath_hit;

/** A sequence of hits, which it owns. */
typedef struct cupath_list cupath_list;

/** Chooses a component. Reads files but loads nothing. An answer is reused while the files
 * that it rested on are unchanged.
 *
 * `name` is a catalog name in any letter case, or a file's name such as `libnvinfer.so.10` or
 * `cublas_v2.h`. `arch` is NULL or, for bitcode, a GPU architecture such as `"sm_90"`. */
CUPATH_API cupath_status cupath_find(cupath_context *context, cupath_kind kind, const char *name,
                                     const char *arch, cupath_hit **hit, char **error);

/** Chooses a library and loads it for good, after its dependencies and run-time parts.
 *
 * Everything is checked before anything is loaded. If the loader still refuses a file, the
 * dependencies loaded before it stay loaded. */
CUPATH_API cupath_status cupath_load(cupath_context *context, const char *name, cupath_hit **hit,
                                     char **error);

/** Loads a set of libraries, all of one CUDA major, or none of them. `names` ends with NULL, and
 * the list has a hit for each. If the preferred major lacks one, the other majors are tried. */
CUPATH_API cupath_status cupath_load_all(cupath_context *context, const char *const *names,
                                         cupath_list **list, char **error);

/** Chooses every component of the catalog that has a usable copy. */
CUPATH_API cupath_status cupath_find_all(cupath_context *context, cupath_list **list, char **error);

/** Frees a hit from cupath_find() or cupath_load(). */
CUPATH_API void cupath_hit_free(cupath_hit *hit);

/** The component's kind. */
CUPATH_API cupath_kind cupath_hit_kind(const cupath_hit *hit);

/** The catalog's spelling of the name, or the file name of a library that it does not list. */
CUPATH_API const char *cupath_hit_name(const cupath_hit *hit);

/** The absolute path, with links unresolved. For headers, the directory to include. */
CUPATH_API const char *cupath_hit_path(const cupath_hit *hit);

/** Where it was found. */
CUPATH_API cupath_source cupath_hit_source(const cupath_hit *hit);

/** The environment variable that led to it, or NULL. */
CUPATH_API const char *cupath_hit_variable(const cupath_hit *hit);

/** Reads the version and the CUDA major from disk, unless that is done. The next two functions do
 * so by themselves, but cannot tell a failed read from an unknown value. */
CUPATH_API cupath_status cupath_hit_read(const cupath_hit *hit, char **error);

/** The version, or NULL if unknown. Read from disk on first use. */
CUPATH_API const char *cupath_hit_version(const cupath_hit *hit);

/** The CUDA major that it was built for, or 0 if unknown. Read from disk on first use. */
CUPATH_API int cupath_hit_cuda(const cupath_hit *hit);

/** The loader's handle for a hit from cupath_load(), else NULL. Never close it. */
CUPATH_API void *cupath_hit_handle(const cupath_hit *hit);

/** Any function. Cast it to its real type before calling it. */
typedef void (*cupath_function)(void);

/** The function that a loaded library exports under exactly this name, or NULL. */
CUPATH_API cupath_function cupath_hit_function(const cupath_hit *hit, const char *name);

/** The same, but NULL also if the library is of another major than the headers. `macros` is
 * `CUPATH_HEADER_VERSIONS`. */
CUPATH_API cupath_function cupath_hit_function_for(const cupath_hit *hit, const char *name,
                                                   const char *macros);

/** The type of a pointer to a function that a header declares. */
#ifdef __cplusplus
#define CUPATH_POINTER(function) decltype(&(function))
#else
#define CUPATH_POINTER(function) __typeof__(&(function))
#endif

/** A typed pointer to a function of a loaded library, or NULL if this release lacks it. It is NULL
 * too if the library's files show another major than the headers', since types differ between
 * majors. The driver, NVRTC, nvJitLink, nvFatbin and NVVM serve any headers.
 *
 * Include NVIDIA's header first. Its macros apply, so `CUPATH_FUNCTION(cuda, cuMemAlloc)` gives
 * `cuMemAlloc_v2`. The program does not link the library. */
#define CUPATH_FUNCTION(hit, function)                                                             \
    ((CUPATH_POINTER(function))cupath_hit_function_for((hit), CUPATH_QUOTE(function),              \
                                                       CUPATH_HEADER_VERSIONS))

/* clang-format off */
/** The version macros of NVIDIA's headers as a string, as they stand where this is used. */
#define CUPATH_HEADER_VERSIONS                                                                     \
    CUPATH_MACRO(CUDART_VERSION) CUPATH_MACRO(CUDA_VERSION) CUPATH_MACRO(CUBLAS_VER_MAJOR)         \
    CUPATH_MACRO(CUFFT_VER_MAJOR) CUPATH_MACRO(CUSOLVER_VER_MAJOR) CUPATH_MACRO(NPP_VER_MAJOR)     \
    CUPATH_MACRO(CUSPARSE_VER_MAJOR) CUPATH_MACRO(CUDNN_MAJOR) CUPATH_MACRO(CUTENSOR_MAJOR)
/* clang-format on */

/** A macro's name and value as a string. One that is not defined has its name for a value. */
#define CUPATH_MACRO(name) " " #name "=" CUPATH_QUOTE(name)

/** Its argument as a string. */
#define CUPATH_QUOTE(name) #name

/** What a library from cupath_load() or cupath_explain() brings with it, or NULL past the last.
 *
 * Dependencies have dependencies in turn, without cycles. One that several libraries share is the
 * same pointer each time. Borrowed from `hit`. */
CUPATH_API const cupath_hit *cupath_hit_dependency(const cupath_hit *hit, size_t index);

/** Hit number `index`, or NULL past the last. Borrowed from `list`. */
CUPATH_API const cupath_hit *cupath_list_at(const cupath_list *list, size_t index);

/** Frees a list and its hits. */
CUPATH_API void cupath_list_free(cupath_list *list);

#ifdef __cplusplus
}
#endif
#endif
