/* The images in an OCI layout or in what `docker save` writes. */
#ifndef ARCHIVE_IMAGE_LIST_H
#define ARCHIVE_IMAGE_LIST_H

#include "containers.h"

/* A file of the layout. */
typedef struct ar_blob {
    const char *path;
    const char *digest; /* Its SHA-256 in hexadecimal, or NULL if nothing states that. */
} ar_blob;

typedef struct ar_image {
    cp_vector names;
    const char *platform; /* As in linux/arm64 or linux/arm/v7. */
    const char *id;       /* As in sha256:..., its configuration's digest. */
    cp_image_settings settings;
    cp_vector layers; /* Of blob. */
} ar_image;

typedef struct ar_layout {
    ar_reading *reading;
    cp_member *files; /* The tar's tree, or NULL for a directory. */
    cp_vector images;
    size_t documents_read;
} ar_layout;

bool layout_has(ar_layout *layout, const char *path);
/* NULL after a fault. */
ar_stream *layout_open(ar_layout *layout, const char *path);

/* Fills in `images`. */
void list_images(ar_layout *layout);

/* The one that the request chooses. Else NULL, and a fault that says how to choose. */
const ar_image *choose_image(ar_layout *layout);

#endif
