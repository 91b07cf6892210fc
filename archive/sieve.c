/* A wrong guess here costs time or scratch space, and changes no answer. formats/fatbin.c has the
 * layout of a fatbin, and shows which bytes are read. */
#include "sieve.h"

#include "formats/fatbin.h"

#include <string.h>

enum {
    LARGEST_TEXT = 16 << 20,
    START = 64, /* It tells any reader that a file is not of its format. */
    ENTRY_HEADER_SIZE = 4,
    PAYLOAD_SIZE = 8,
    UNPACKED_SIZE = 56
};

static const char fatbin_start[8] = CP_FATBIN_MAGIC "\x01\x00\x10";

static bool starts_with(const unsigned char *bytes, size_t size, const char *magic) {
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static size_t take(uint64_t *left, size_t size) {
    size_t count = *left < size ? (size_t)*left : size;
    *left -= count;
    return count;
}

static void start(ar_sieve *sieve, const unsigned char *bytes, size_t size) {
    sieve->has_started = true;
    sieve->is_binary = starts_with(bytes, size, "\177ELF") || starts_with(bytes, size, "!<arch>");
    bool is_text = sieve->size <= LARGEST_TEXT && !memchr(bytes, 0, size < 512 ? size : 512);
    bool is_cache = starts_with(bytes, size, "glibc-ld.so") || starts_with(bytes, size, "ld.so-");
    sieve->usual = sieve->is_binary || is_text || is_cache ? WORTH_SOME : WORTH_LITTLE;
}

static void take_header(ar_sieve *sieve) {
    uint64_t size = cp_le32(sieve->header + ENTRY_HEADER_SIZE),
             payload = cp_le64(sieve->header + PAYLOAD_SIZE);
    if (!sieve->fatbin_left) {
        sieve->fatbin_left = payload <= sieve->size ? payload : 0;
    } else if (size < sizeof sieve->header || size > sieve->fatbin_left ||
               payload > sieve->fatbin_left - size) {
        sieve->fatbin_left = 0;
    } else {
        /* A small cubin that is not compressed is read, to see whether it has any kernel. */
        bool is_read = payload <= CP_INPUT_BLOCK && !cp_le64(sieve->header + UNPACKED_SIZE);
        sieve->fatbin_left -= size + payload;
        sieve->header_left = size - sizeof sieve->header + (is_read ? payload : 0);
        sieve->payload_left = is_read ? 0 : payload;
    }
    sieve->gathered = 0;
    sieve->is_in_fatbin = sieve->fatbin_left != 0;
}

static size_t gather_header(ar_sieve *sieve, const unsigned char *bytes, size_t size) {
    uint64_t missing =
        (sieve->fatbin_left ? sizeof sieve->header : CP_FATBIN_HEADER_SIZE) - sieve->gathered;
    size_t count = take(&missing, size);
    memcpy(sieve->header + sieve->gathered, bytes, count);
    sieve->gathered += count;
    if (!missing)
        take_header(sieve);
    return count;
}

/* memchr() is several times as fast as memmem(), and this byte is rare in code and text. */
static size_t bytes_before_fatbin(const unsigned char *bytes, size_t size) {
    const unsigned char *end = bytes + size;
    for (const unsigned char *at = bytes + 1;
         at < end && (at = memchr(at, fatbin_start[1], (size_t)(end - at))) != NULL; at++) {
        if (end - at >= 7 && memcmp(at - 1, fatbin_start, sizeof fatbin_start) == 0)
            return (size_t)(at - 1 - bytes);
    }
    return size;
}

size_t sieve_next(ar_sieve *sieve, const unsigned char *bytes, size_t size, ar_worth *worth) {
    if (!sieve->has_started) {
        start(sieve, bytes, size);
        *worth = WORTH_SOME;
        return size < START ? size : START;
    }
    *worth = WORTH_MUCH;
    if (sieve->header_left)
        return take(&sieve->header_left, size);
    if (sieve->payload_left) {
        *worth = WORTH_LITTLE;
        return take(&sieve->payload_left, size);
    }
    size_t plain = sieve->is_in_fatbin ? 0
                   : sieve->is_binary  ? bytes_before_fatbin(bytes, size)
                                       : size;
    if (plain) {
        *worth = sieve->usual;
        return plain;
    }
    sieve->is_in_fatbin = true;
    return gather_header(sieve, bytes, size);
}
