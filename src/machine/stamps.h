/* A few files and directories that change whenever what a search read does. */
#ifndef CP_STAMPS_H
#define CP_STAMPS_H

#include "machine/disk.h"

typedef struct cp_stamp {
    const char *path;
    cp_file_info info;
} cp_stamp;

/* What a search rested on, besides the machine's `paths_read`. */
typedef struct cp_grounds {
    const char *file;      /* The one that was chosen, or NULL. */
    const cp_map *trusted; /* Paths that are taken not to change. */
    /* Whether a file passed its checks. Installers replace such a file, and do not write in it. */
    bool (*is_sound)(cp_machine *machine, const char *path);
} cp_grounds;

/* Stores a cp_stamp for each thing that was read, or for its directory where that keeps them to 20.
 * False if a change could go unseen. */
bool cp_list_stamps(cp_machine *machine, const cp_grounds *grounds, cp_vector *stamps);

/* Takes one file call for each. */
bool cp_stamps_hold(cp_machine *machine, const cp_vector *stamps);

#endif
