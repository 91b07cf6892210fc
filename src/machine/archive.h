/* Wheels, conda packages and images, which are read where they lie and never unpacked. */
#ifndef CP_ARCHIVE_H
#define CP_ARCHIVE_H

#include "machine/archive_reader.h"
#include "machine/machine.h"

/* An archive whose files lie over a directory of the machine, as if they were installed there. */
typedef struct cp_overlay {
    cp_archive *archive;
    const char *dir; /* A real path. */
    bool is_alone;   /* The machine has no other file. */
    cp_map removed;  /* The real paths of the machine's own files that an installer would delete. */
} cp_overlay;

/* Reads an archive of this host through. NULL after a fault; else release it. The request's `poll`
 * and `data` are filled in here. */
cp_archive *cp_archive_open(cp_machine *machine, cp_archive_request request);
/* Both take NULL. The last release closes it. */
cp_archive *cp_archive_hold(cp_archive *archive);
void cp_archive_release(cp_archive *archive);

/* The member at a path that has no link on its way, or NULL. */
const cp_member *cp_archive_member(const cp_archive *archive, const char *path);

/* Whether the machine is an archive by itself, with nothing installed beside it. */
static inline bool cp_is_lone_archive(const cp_config *config) {
    return config->overlay && config->overlay->is_alone;
}

/* Never NULL, and empty unless the root is an image that has them. */
const cp_image_settings *cp_image_settings_of(const cp_config *config);

#endif
