#include "formats/byte_search.h"

#include <string.h>

enum {
    CHUNK = 1 << 16, /* It stays in the processor's cache while each needle goes over it. */
    LONGEST_NEEDLE = 64
};

/* The search stops at two bytes of the needle, and should do so rarely: not at a lower-case letter
 * or an underscore, of which a binary's strings mostly consist. */
static const char *rare_pair_of(const char *needle) {
    const char *rare = needle + strspn(needle, "abcdefghijklmnopqrstuvwxyz_");
    return rare[0] && rare[1] ? rare : needle;
}

/* Where the needle has these two bytes, or NULL. */
static const char *pair_in(const char *needle, const char *pair) {
    return strstr(needle, (const char[]){pair[0], pair[1], '\0'});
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
typedef struct chunk {
    const unsigned char *bytes;
    size_t size;
    uint64_t offset;
} chunk;

static void try_needle(const cp_byte_search *search, size_t needle, const chunk *in, size_t at,
                       size_t before_pair) {
    const char *wanted = search->needles[needle];
    size_t start = at - before_pair, length = strlen(wanted);
    if (at >= before_pair && start < CHUNK && length <= in->size - start &&
        memcmp(in->bytes + start, wanted, length) == 0)
        search->found(search->state, needle, in->offset + start);
}

/* One pass for a needle, and for those right after it that have its pair too. Returns the next. */
static size_t search_chunk(const cp_byte_search *search, size_t first, const chunk *in) {
    enum {
        MOST_TOGETHER = 4
    };
    const char *pair = rare_pair_of(search->needles[first]);
    size_t before_pair[MOST_TOGETHER], count = 0;
    for (const char *place; count < MOST_TOGETHER && first + count < search->needle_count &&
                            (place = pair_in(search->needles[first + count], pair)) != NULL;
         count++)
        before_pair[count] = (size_t)(place - search->needles[first + count]);
    const unsigned char *end = in->bytes + in->size - 1;
    for (const unsigned char *at = in->bytes;
         (at = next_pair(at, end, (const unsigned char *)pair)) < end; at++) {
        for (size_t index = 0; index < count; index++)
            try_needle(search, first + index, in, (size_t)(at - in->bytes), before_pair[index]);
    }
    return first + count;
}

static void search_section(cp_input *input, const cp_section *section, const cp_byte_search *search,
                           unsigned char *buffer) {
    for (uint64_t done = 0; done < section->size; done += CHUNK) {
        uint64_t left = section->size - done;
        size_t size = left < CHUNK + LONGEST_NEEDLE ? (size_t)left : CHUNK + LONGEST_NEEDLE;
        if (!cp_input_read(input, section->offset + done, buffer, size))
            return;
        for (size_t needle = 0; needle < search->needle_count;)
            needle = search_chunk(search, needle, &(chunk){buffer, size, section->offset + done});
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
