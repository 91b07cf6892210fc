/* SHA-256, as FIPS 180-4 gives it. Poetry names its environments with it. */
#ifndef CP_SHA256_H
#define CP_SHA256_H

#include <stdint.h>

typedef struct cp_digest {
    uint32_t words[8]; /* The most significant byte of each comes first. */
} cp_digest;

cp_digest cp_sha256(const char *text);

#endif
