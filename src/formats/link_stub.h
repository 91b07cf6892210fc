/* Writes the ELF library that a linker takes in place of one that is not installed. */
#ifndef CP_LINK_STUB_H
#define CP_LINK_STUB_H

#include "base/vector.h"

typedef struct cp_bytes {
    const unsigned char *data;
    size_t size;
} cp_bytes;

/* A 64-bit library for the processor with this ELF number, which exports each name of `functions`.
 * It has no code, and the loader refuses it. Equal arguments give equal bytes. */
cp_bytes cp_link_stub(cp_arena *arena, unsigned machine, const char *soname,
                      const cp_vector *functions);

#endif
