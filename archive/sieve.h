/* Says, while a member streams past, which of its bytes a verdict is likely to read. */
#ifndef ARCHIVE_SIEVE_H
#define ARCHIVE_SIEVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ar_worth {
    WORTH_LITTLE, /* Kernels, models' weights and the like. */
    WORTH_SOME,   /* Text, and the rest of a binary. */
    WORTH_MUCH,   /* Headers of GPU code: a few bytes each, strewn over most of a library. */
} ar_worth;

/* Start from {.size = the member's}. */
typedef struct ar_sieve {
    uint64_t size;
    bool has_started, is_binary, is_in_fatbin;
    /* What is left of the fatbin past the entry at hand, and of that entry's two parts. */
    uint64_t fatbin_left, header_left, payload_left;
    ar_worth usual;
    size_t gathered;
    unsigned char header[64];
} ar_sieve;

/* Takes some of the member's next `size` bytes, which are of one worth, and returns their count. */
size_t sieve_next(ar_sieve *sieve, const unsigned char *bytes, size_t size, ar_worth *worth);

#endif
