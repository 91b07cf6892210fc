/** @file
 * Bundles: a directory with copies of just the NVIDIA libraries that some programs need, to ship
 * with them. It never holds the driver. */
#ifndef CUPATH_BUNDLE_H
#define CUPATH_BUNDLE_H

#include <cupath/check.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Describes a bundle on disk. It owns the strings that it returns. */
typedef struct cupath_bundle cupath_bundle;

/** Copies into `directory`, which is made if need be, the libraries that each of `paths` links or
 * opens by name, with their run-time parts. `paths` ends with NULL, and each is a program, a
 * shared library, or a name as for cupath_load(). No file that cupath copied serves as a source.
 *
 * Fails before it writes anything if a library is missing, or if a file that cupath did not make
 * has a library's name. `progress` may be NULL, and is told of bytes. */
CUPATH_API cupath_status cupath_bundle_make(cupath_context *context, const char *directory,
                                            const char *const *paths, cupath_progress progress,
                                            void *data, cupath_bundle **bundle, char **error);

/** Frees the description. The files stay. */
CUPATH_API void cupath_bundle_free(cupath_bundle *bundle);

/** The directory's absolute path. */
CUPATH_API const char *cupath_bundle_path(const cupath_bundle *bundle);

/** The size in bytes of the libraries that these programs need. */
CUPATH_API uint64_t cupath_bundle_size(const cupath_bundle *bundle);

/** The file name of library number `index`, or NULL past the last. Stores the path that it was
 * copied from and its size in bytes, where those pointers are not NULL. */
CUPATH_API const char *cupath_bundle_library(const cupath_bundle *bundle, size_t index,
                                             const char **source, uint64_t *size);

/** The file name of removed library number `index`, or NULL past the last. An earlier call copied
 * it for these programs alone, and they no longer need it. */
CUPATH_API const char *cupath_bundle_removed(const cupath_bundle *bundle, size_t index);

/** Note number `index`, or NULL past the last. Each says what the programs need besides. */
CUPATH_API const char *cupath_bundle_note(const cupath_bundle *bundle, size_t index);

#ifdef __cplusplus
}
#endif
#endif
