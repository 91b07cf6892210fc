/* Whether an ELF file defines a symbol, without reading its whole table. */
#ifndef CP_ELF_LOOKUP_H
#define CP_ELF_LOOKUP_H

#include "formats/binary.h"

typedef struct cp_elf_lookup {
    cp_input *input;
    const struct cp_elf_layout *layout;
    uint64_t buckets;
    uint32_t bucket_count, first_hashed;
} cp_elf_lookup;

/* False if the file has no sound GNU hash table. */
bool cp_elf_open_lookup(cp_input *input, const cp_binary *binary, cp_elf_lookup *lookup);
bool cp_elf_defines(const cp_elf_lookup *lookup, const char *name);

#endif
