/* A wheel or a conda package, taken as installed. */
#ifndef CP_OVERLAY_H
#define CP_OVERLAY_H

#include "facts/distribution.h"
#include "machine/archive.h"

/* Whether a file is one of the two, by its name. */
bool cp_is_package_file(const char *path);

typedef struct cp_installed_archive {
    /* With --python or --root, that machine with the archive installed in its environment. Else a
     * machine that has nothing but the archive, at the archive's own path. */
    cp_config config;
    const char *refusal; /* Why it cannot be read or installed, or NULL. */
} cp_installed_archive;

/* `path` is this host's. Unless `config.overlay` is NULL, release its archive afterwards. */
cp_installed_archive cp_install_archive(cp_machine *machine, const char *path);

/* These three are for a machine with an overlay. */

/* The Python package in it, or NULL. */
cp_distribution *cp_overlaid_distribution(cp_machine *machine);
/* Its record if it is conda's, else NULL. */
const cp_conda_record *cp_overlaid_record(cp_machine *machine);
/* The path of each of its regular files that `is_wanted`, sorted. */
cp_vector cp_overlaid_files(cp_machine *machine,
                            bool (*is_wanted)(cp_machine *machine, const char *path));

/* Whether this file is one of the overlay's. False without one. */
bool cp_is_overlaid(cp_machine *machine, const char *path);

#endif
