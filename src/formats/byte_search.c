#include "formats/byte_search.h"

#include <string.h>

enum {
    CHUNK = 1 << 16, /* It stays in the processor's cache while each needle goes over it. */
    LONGEST_NEEDLE = 64,
    STRIDE = 256
};

/* No branch and a fixed count, so that compilers turn this into vector instructions. */
static bool may_start_in_stride(const unsigned char *bytes, const unsigned char *needle) {
    unsigned char first = needle[0], second = needle[1], third = needle[2], any = 0;
    for (size_t index = 0; index < STRIDE; index++)
        any |= (unsigned char)((bytes[index] == first) & (bytes[index + 1] == second) &
                               (bytes[index + 2] == third));
    return any;
}

/* A match starts within the first CHUNK of the `size` bytes. Zeros follow those. */
static void search_chunk(const cp_byte_search *search, size_t needle, const unsigned char *bytes,
                         size_t size, uint64_t offset) {
    const unsigned char *wanted = (const unsigned char *)search->needles[needle];
    size_t length = strlen(search->needles[needle]);
    for (size_t start = 0; start < size && start < CHUNK; start += STRIDE) {
        if (!may_start_in_stride(bytes + start, wanted))
            continue;
        const unsigned char *end = bytes + start + STRIDE;
        for (const unsigned char *at = bytes + start;
             (at = memchr(at, wanted[0], (size_t)(end - at))) != NULL; at++) {
            if (memcmp(at, wanted, length) == 0)
                search->found(search->state, needle, offset + (size_t)(at - bytes));
        }
    }
}

static void search_section(cp_input *input, const cp_section *section, const cp_byte_search *search,
                           unsigned char *buffer) {
    for (uint64_t done = 0; done < section->size; done += CHUNK) {
        uint64_t left = section->size - done;
        size_t size = left < CHUNK + LONGEST_NEEDLE ? (size_t)left : CHUNK + LONGEST_NEEDLE;
        if (!cp_input_read(input, section->offset + done, buffer, size))
            return;
        memset(buffer + size, 0, STRIDE + LONGEST_NEEDLE);
        for (size_t needle = 0; needle < search->needle_count; needle++)
            search_chunk(search, needle, buffer, size, section->offset + done);
    }
}

void cp_search_bytes(cp_input *input, const cp_vector *sections, const cp_byte_search *search) {
    cp_arena scratch = {0};
    char *buffer = cp_alloc_bytes(&scratch, CHUNK + STRIDE + 2 * LONGEST_NEEDLE);
    if (!buffer)
        cp_fail(input->arena, scratch.fault, scratch.fault_message);
    CP_EACH(const cp_section, section, sections) {
        if (buffer && search->roles & 1U << section->role)
            search_section(input, section, search, (unsigned char *)buffer);
    }
    cp_arena_free(&scratch);
}
