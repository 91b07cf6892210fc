/* Looks one symbol up through GNU's hash table, as the loader does. A framework's table of names
 * can be 100 MB, of which this reads a few bytes. */
#include "formats/elf_lookup.h"
#include "formats/elf_layout.h"

#include <string.h>

enum {
    LONGEST_CHAIN = 1 << 16
};

static uint32_t hash_of(const char *name) {
    uint32_t hash = 5381;
    for (; *name; name++)
        hash = hash * 33 + (unsigned char)*name;
    return hash;
}

bool cp_elf_open_lookup(cp_input *input, const cp_binary *binary, cp_elf_lookup *lookup) {
    const unsigned char *header =
        binary->elf ? cp_input_peek(input, binary->elf->gnu_hash, 16) : NULL;
    if (!header || !cp_le32(header))
        return false;
    *lookup = (cp_elf_lookup){.input = input,
                              .layout = binary->elf,
                              .bucket_count = cp_le32(header),
                              .first_hashed = cp_le32(header + 4)};
    lookup->buckets = binary->elf->gnu_hash + 16 + (uint64_t)cp_le32(header + 8) * 8;
    return cp_input_holds(input, lookup->buckets, (uint64_t)lookup->bucket_count * 4);
}

static bool is_named(const cp_elf_lookup *lookup, uint64_t index, const char *name) {
    const unsigned char *symbol = cp_input_peek(
        lookup->input, lookup->layout->symbols + index * CP_ELF_SYMBOL_SIZE, CP_ELF_SYMBOL_SIZE);
    /* The loader binds to no symbol that is undefined or local. */
    if (!symbol || !cp_le16(symbol + 6) || !(symbol[4] >> 4U))
        return false;
    uint64_t offset = lookup->layout->strings + cp_le32(symbol);
    for (size_t left = strlen(name) + 1, size; left; left -= size, name += size, offset += size) {
        size = left < CP_INPUT_BLOCK ? left : CP_INPUT_BLOCK;
        const unsigned char *bytes = cp_input_peek(lookup->input, offset, size);
        if (!bytes || memcmp(bytes, name, size) != 0)
            return false;
    }
    return true;
}

bool cp_elf_defines(const cp_elf_lookup *lookup, const char *name) {
    uint32_t hash = hash_of(name);
    const unsigned char *word = cp_input_peek(
        lookup->input, lookup->buckets + (uint64_t)(hash % lookup->bucket_count) * 4, 4);
    uint64_t first = word ? cp_le32(word) : 0;
    uint64_t chains = lookup->buckets + (uint64_t)lookup->bucket_count * 4;
    /* A chain holds each symbol's hash, with the lowest bit set on its last. */
    for (uint64_t index = first;
         first && first >= lookup->first_hashed && index - first < LONGEST_CHAIN; index++) {
        word = cp_input_peek(lookup->input, chains + (index - lookup->first_hashed) * 4, 4);
        uint32_t link = word ? cp_le32(word) : 1;
        if (word && (link | 1) == (hash | 1) && is_named(lookup, index, name))
            return true;
        if (link & 1)
            break;
    }
    return false;
}
