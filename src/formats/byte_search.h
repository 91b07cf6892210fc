/* Finds byte strings in sections of any size, in little memory. */
#ifndef CP_BYTE_SEARCH_H
#define CP_BYTE_SEARCH_H

#include "formats/sections.h"

typedef struct cp_byte_search {
    unsigned roles;             /* Which sections: a bit for each cp_section_role. */
    const char *const *needles; /* Each has 3 to 64 bytes. */
    size_t needle_count;
    /* Gets each match, with the needle's index and its offset in the file. It may read the input.
     * One needle's matches within a section come in order. */
    void (*found)(void *state, size_t needle, uint64_t offset);
    void *state;
} cp_byte_search;

void cp_search_bytes(cp_input *input, const cp_vector *sections, const cp_byte_search *search);

#endif
