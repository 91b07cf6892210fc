#include "formats/byte_search.h"

#include <string.h>

enum {
    CHUNK = 1 << 16, /* It stays in the processor's cache while each needle goes over it. */
    LONGEST_NEEDLE = 64
};

/* memchr() is as fast as the processor allows, so it should stop rarely: not at a lower-case letter
 * or an underscore, of which a binary's strings mostly consist. */
static size_t rare_byte_of(const char *needle) {
    size_t index = strspn(needle, "abcdefghijklmnopqrstuvwxyz_");
    return needle[index] && needle[index + 1] ? index : 0;
}

/* The first place from `at` on that may hold these two bytes, or `end`. The byte at `end` is read.
 */
static const unsigned char *next_pair(const unsigned char *at, const unsigned char *end,
                                      const unsigned char pair[2]) {
#ifdef __GNUC__
    /* Tables of numbers hold every single byte too often for memchr(). */
    typedef unsigned char bytes __attribute__((vector_size(16), aligned(1), may_alias));
    typedef uint64_t words __attribute__((vector_size(16)));
    for (; end - at >= 64; at += 64) {
        const bytes *first = (const bytes *)at, *second = (const bytes *)(at + 1);
        words found = (words)(((first[0] == pair[0]) & (second[0] == pair[1])) |
                              ((first[1] == pair[0]) & (second[1] == pair[1])) |
                              ((first[2] == pair[0]) & (second[2] == pair[1])) |
                              ((first[3] == pair[0]) & (second[3] == pair[1])));
        if (found[0] | found[1])
            break;
    }
#endif
    while ((at = memchr(at, pair[0], (size_t)(end - at))) != NULL && at[1] != pair[1])
        at++;
    return at ? at : end;
}

/* A match starts within the first CHUNK of the `size` bytes. */
static void search_chunk(const cp_byte_search *search, size_t needle, const unsigned char *bytes,
                         size_t size, uint64_t offset) {
    const char *wanted = search->needles[needle];
    size_t length = strlen(wanted), rare = rare_byte_of(wanted);
    if (size < length)
        return;
    size_t starts = size - length < CHUNK ? size - length + 1 : CHUNK;
    const unsigned char *end = bytes + rare + starts;
    for (const unsigned char *at = bytes + rare;
         (at = next_pair(at, end, (const unsigned char *)wanted + rare)) < end; at++) {
        const unsigned char *start = at - rare;
        if (memcmp(start, wanted, length) == 0)
            search->found(search->state, needle, offset + (size_t)(start - bytes));
    }
}

static void search_section(cp_input *input, const cp_section *section, const cp_byte_search *search,
                           unsigned char *buffer) {
    for (uint64_t done = 0; done < section->size; done += CHUNK) {
        uint64_t left = section->size - done;
        size_t size = left < CHUNK + LONGEST_NEEDLE ? (size_t)left : CHUNK + LONGEST_NEEDLE;
        if (!cp_input_read(input, section->offset + done, buffer, size))
            return;
        for (size_t needle = 0; needle < search->needle_count; needle++)
            search_chunk(search, needle, buffer, size, section->offset + done);
    }
}

void cp_search_bytes(cp_input *input, const cp_vector *sections, const cp_byte_search *search) {
    cp_arena scratch = {0};
    char *buffer = cp_alloc_bytes(&scratch, CHUNK + LONGEST_NEEDLE);
    if (!buffer)
        cp_fail(input->arena, scratch.fault, scratch.fault_message);
    CP_EACH(const cp_section, section, sections) {
        if (buffer && search->roles & 1U << section->role)
            search_section(input, section, search, (unsigned char *)buffer);
    }
    cp_arena_free(&scratch);
}
