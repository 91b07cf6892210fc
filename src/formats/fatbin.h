/* Reads the headers of one fatbin: nvcc's container for one source file's GPU code.
 *
 * NVIDIA does not publish the layout. It was worked out from nvcc's output, and the tests compare
 * it with cuobjdump. Nothing is decompressed. */
#ifndef CP_FATBIN_H
#define CP_FATBIN_H

#include "formats/input.h"

#define CP_FATBIN_MAGIC "\x50\xED\x55\xBA"

enum {
    CP_FATBIN_HEADER_SIZE = 16,
    CP_MOST_IMAGES = 256 /* In one fatbin. NVIDIA's own have up to about 20. */
};

typedef enum cp_image_kind {
    CP_IMAGE_CUBIN,
    CP_IMAGE_PTX,
    CP_IMAGE_LTO_IR,
    CP_IMAGE_UNKNOWN, /* Tile IR, or anything newer than this reader. */
} cp_image_kind;

/* The code of one source file for one target. It has no padding, so memcmp() compares two. */
typedef struct cp_image {
    uint16_t architecture; /* As in sm_90. */
    uint16_t ptx_isa;      /* 807 is 8.7. Only PTX has one. */
    uint8_t kind;          /* A cp_image_kind. */
    char suffix;           /* 'a', 'f' or 0. */
    bool is_zstd;
    bool unused;
} cp_image;

typedef struct cp_fatbin {
    uint64_t size;          /* With its header. */
    uint64_t largest_image; /* In bytes, unpacked. */
    bool lacks_kernels;     /* False where only decompressing would tell. */
    size_t image_count;
    cp_image images[CP_MOST_IMAGES];
} cp_fatbin;

/* Reads the fatbin at `offset`, which must end by `end`. CP_FORM_OTHER if none starts there. */
cp_form cp_fatbin_read(cp_input *input, uint64_t offset, uint64_t end, cp_fatbin *fatbin);

/* The architecture of a cubin at `offset` that has no fatbin around it, or 0. */
int cp_cubin_architecture(cp_input *input, uint64_t offset);

#endif
