/* Where each sort of installation keeps each kind of file, in catalog.h's notation. */
#ifndef CP_LAYOUTS_H
#define CP_LAYOUTS_H

#include "catalog/catalog.h"

#if defined(__aarch64__) || defined(_M_ARM64)
#define CP_WINDOWS_ARCH "arm64"
#else
#define CP_WINDOWS_ARCH "x64"
#endif
#define CP_MULTIARCH "@-linux-gnu"

typedef enum cp_layout {
    /* A root with directories for every kind. */
    CP_LAYOUT_WHEEL, /* A site directory, in which each wheel has such a root. */
    CP_LAYOUT_ONE_WHEEL,
    CP_LAYOUT_CONDA,
    CP_LAYOUT_TOOLKIT,
    CP_LAYOUT_PRODUCT,
    CP_LAYOUT_DISTRIBUTION,
    /* For libraries only. */
    CP_LAYOUT_LIBRARIES,
    CP_LAYOUT_DRIVER_FILE, /* One file under its full version, which has no link by its soname. */
    CP_LAYOUT_LOADER_CACHE,
    CP_LAYOUT_PROCESS,
    /* Each product or component says where. */
    CP_LAYOUT_PRODUCT_PACKAGES,
    CP_LAYOUT_VARIABLES,
} cp_layout;

/* The list of directories below a root, or NULL. */
const char *cp_layout_dirs(cp_layout layout, cupath_kind kind);

/* Every directory that such lists name for `kind`, longest first: what to strip to find a root. */
const char *cp_inner_dirs(cupath_kind kind);

extern const char cp_wheel_top_dirs[];     /* What NVIDIA's wheels put in site-packages. */
extern const char cp_toolkit_wheels_dir[]; /* The one of those that holds the toolkit's. */
extern const char cp_conda_roots[];        /* What is laid out as a toolkit in an environment. */
extern const char cp_standard_toolkits[];
extern const char cp_standard_sdks[];
extern const char cp_distribution_root[];
extern const char cp_local_root[];
extern const char cp_driver_dirs[];
extern const char cp_wsl_driver_dir[];
/* Linux alone has these two. They are searched only where there is a sign of a GPU. */
extern const char cp_further_driver_dirs[];
extern const char cp_jetpack_driver_root[];

#endif
