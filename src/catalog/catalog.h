/* What NVIDIA ships and where, as data. Nothing here touches the disk.
 *
 * A "list" is one string of words separated by spaces, or NULL. In a pattern, `#` stands for a
 * run of digits and `*` for any text within one path element. A pattern of directories may name the
 * processor by `@` or `%`: see processors.h. */
#ifndef CP_CATALOG_H
#define CP_CATALOG_H

#include "base/arena.h"
#include "base/platform.h"
#include "base/version.h"

#include <cupath/common.h>

enum cp_product_flag {
    CP_TOOLKIT = 1U << 0,          /* Part of the CUDA Toolkit: evidence for a CUDA major. */
    CP_DRIVER = 1U << 1,           /* Comes with the display driver. */
    CP_NUMBERED_AS_CUDA = 1U << 2, /* Its version starts with the CUDA major, as cuBLAS's does. */
    CP_RELEASED_AS_CUDA = 1U << 3, /* Its version starts with the toolkit's X.Y, as NVRTC's does. */
    CP_ANY_MAJOR = 1U << 4,        /* Serves every CUDA major, as nvdisasm does. */
    CP_SONAME_IS_NOT_VERSION =
        1U << 5,           /* libcufile.so.0 is cuFile 1.x; libnvvm.so.4 is any NVVM. */
    CP_UNLISTED = 1U << 6, /* It stands for the libraries that have no row. */
};

/* What is installed, versioned and packaged as one: a library with its headers and archives. */
typedef struct cp_product {
    unsigned flags;
    int first_wheel_cuda; /* The oldest CUDA major that has a wheel; 0 if every one does. */
    /* List of patterns below site-packages, those in `nvidia` first. Each is laid out as a prefix:
     * lib, include, bin. */
    const char *wheel_roots;
    /* List of PyPI names. One with `#` carries the CUDA major; a toolkit product's plain name
     * serves CUDA 13 and later. */
    const char *wheels;
    /* List of conda-forge names: the one to suggest for its library or tool, the one to suggest
     * for its headers if that differs, then any others whose record gives its version. */
    const char *conda;
    /* List of variables that name its own prefix. */
    const char *home_variables;
    /* List of absolute patterns: its own directories in NVIDIA's debs and rpms, for any kind.
     * On Windows, patterns below Program Files. */
    const char *system_dirs;
    /* List of headers below the include directory, any of which may hold `version_macros`. */
    const char *version_headers;
    /* List: the macros of the major, minor and patch. Or one macro and the divisors that split
     * it: "CUDART_VERSION/1000/10" reads 12090 as 12.9. */
    const char *version_macros;
    /* List of MAJOR:VERSION, oldest first: its first version in each CUDA major. Only for toolkit
     * products that are not numbered as CUDA. */
    const char *first_versions;
    /* The prefix of an exported symbol that ends in the release, as in PREFIX12_9. */
    const char *release_symbol;
} cp_product;

enum cp_component_flag {
    CP_DEEPBIND = 1U << 0,       /* Needs RTLD_DEEPBIND. */
    CP_PER_ARCH = 1U << 1,       /* Bitcode that may come as NAME_sm_90.bc. */
    CP_NO_WHEEL = 1U << 2,       /* No wheel ships it, although its product has one. */
    CP_WHEEL_SINCE_12 = 1U << 3, /* No wheel shipped it before CUDA 12. */
    CP_WHEEL_SINCE_13 = 1U << 4,
    CP_INSEPARABLE = 1U << 5, /* Its product's library is incomplete without it. */
    CP_EXACT_FILE = 1U << 6,  /* A library that goes by exactly `file`. */
};

/* What a user asks for. A product's first library is its lead: the other components follow that. */
typedef struct cp_component {
    cupath_kind kind;
    unsigned flags;
    const char *name;
    const cp_product *product;
    /* For a library, the name up to ".so", which any version numbers may follow, or on Windows a
     * list of patterns; for headers, the file that marks the directory. NULL where the platform
     * has none. */
    const char *file;
    /* List of patterns below a prefix or wheel root, tried before its kind's usual directories. */
    const char *dirs;
    /* List of file name prefixes: libraries beside this one that it opens at run time. */
    const char *parts;
    /* List of such prefixes, at least one of which must be there. */
    const char *required_parts;
    /* List of libraries, by catalog name, that it may open at run time. */
    const char *opens;
} cp_component;

static inline bool cp_is_listed(const cp_component *component) {
    return !(component->product->flags & CP_UNLISTED);
}

/* Rows are in the order that `list` shows. cudart and NVRTC come first: the commonest evidence. */
extern const cp_component cp_components[];
extern const size_t cp_component_count;

#endif
