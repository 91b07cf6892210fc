/* A fatbin's header is a magic number, a version, its own size and that of the entries. Each entry
 * is a header and a payload. */
#include "formats/fatbin.h"

#include "formats/elf_layout.h"

#include <string.h>

/* Offsets in an entry's header. */
enum {
    KIND = 0,
    HEADER_SIZE = 4,
    PAYLOAD_SIZE = 8,
    OPTIONS = 20, /* Where an {offset, length} pair lies; for a group, where its members do. */
    VERSION_MINOR = 24,
    VERSION_MAJOR = 26,
    ARCHITECTURE = 28,
    NAME = 32, /* An {offset, length} pair. */
    FLAGS = 40,
    UNPACKED_SIZE = 56,
    ENTRY_SIZE = 64
};
enum {
    KIND_PTX = 1,
    KIND_CUBIN = 2,
    KIND_LTO_IR = 8,
    KIND_GROUP = 0x100
};
enum {
    FLAG_ZSTD = 0x8000,
    FLAG_ARCHITECTURE_SPECIFIC = 0x100000,
    FLAG_FAMILY_SPECIFIC = 0x200000
};
enum {
    LARGEST_ARCHITECTURE = 999,
    /* PTX with nothing but .version, .target and .address_size. The least kernel adds 34 bytes. */
    LARGEST_EMPTY_PTX = 72,
    LARGEST_EMPTY_CUBIN = CP_INPUT_BLOCK
};
enum {
    ELF_MACHINE_CUDA = 190
};

int cp_cubin_architecture(cp_input *input, uint64_t offset) {
    const unsigned char *header = cp_input_peek(input, offset, CP_ELF_HEADER_SIZE);
    if (!header || memcmp(header, "\177ELF\2", 5) != 0 || cp_le16(header + 18) != ELF_MACHINE_CUDA)
        return 0;
    /* It is a byte of e_flags: the second since version 8 of the ABI. */
    return header[8] >= 8 ? header[49] : header[48];
}

static bool is_cubin_without_code(cp_input *input, uint64_t offset, uint64_t size) {
    const unsigned char *cubin = size >= CP_ELF_HEADER_SIZE && size <= LARGEST_EMPTY_CUBIN &&
                                         cp_cubin_architecture(input, offset)
                                     ? cp_input_peek(input, offset, (size_t)size)
                                     : NULL;
    if (!cubin)
        return false;
    uint64_t table = cp_le64(cubin + 40), count = cp_le16(cubin + 60);
    if (!count || table > size || count > (size - table) / CP_ELF_SECTION_SIZE)
        return false;
    while (count && !(cubin[table + (count - 1) * CP_ELF_SECTION_SIZE + 8] & CP_ELF_IS_CODE))
        count--;
    return !count;
}

static cp_image_kind kind_of(const unsigned char *entry) {
    if (!cp_le32(entry + ARCHITECTURE) || cp_le32(entry + ARCHITECTURE) > LARGEST_ARCHITECTURE)
        return CP_IMAGE_UNKNOWN;
    switch (cp_le16(entry + KIND)) {
    case KIND_CUBIN:
        return CP_IMAGE_CUBIN;
    case KIND_PTX:
        return CP_IMAGE_PTX;
    case KIND_LTO_IR:
        return CP_IMAGE_LTO_IR;
    default:
        return CP_IMAGE_UNKNOWN;
    }
}

static bool add_image(cp_fatbin *fatbin, const unsigned char *entry, uint64_t more_flags) {
    if (fatbin->image_count == CP_MOST_IMAGES)
        return false;
    uint64_t flags = cp_le64(entry + FLAGS) | more_flags, size = cp_le64(entry + UNPACKED_SIZE);
    size = size ? size : cp_le64(entry + PAYLOAD_SIZE);
    cp_image image = {.kind = (uint8_t)kind_of(entry), .is_zstd = (flags & FLAG_ZSTD) != 0};
    if (image.kind != CP_IMAGE_UNKNOWN) {
        image.architecture = cp_le16(entry + ARCHITECTURE);
        if (flags & (FLAG_ARCHITECTURE_SPECIFIC | FLAG_FAMILY_SPECIFIC))
            image.suffix = flags & FLAG_ARCHITECTURE_SPECIFIC ? 'a' : 'f';
    }
    if (image.kind == CP_IMAGE_PTX)
        image.ptx_isa = (uint16_t)(entry[VERSION_MAJOR] * 100 + entry[VERSION_MINOR]);
    fatbin->images[fatbin->image_count++] = image;
    if (size > fatbin->largest_image)
        fatbin->largest_image = size;
    return true;
}

/* The end of the text that an {offset, length} pair gives, with its NUL. */
static uint64_t end_of_text(const unsigned char *pair) {
    return cp_le32(pair) ? (uint64_t)cp_le32(pair) + cp_le32(pair + 4) + 1 : 0;
}

/* `nvcc --concat` compresses several images as one, and lists their headers in the group's. */
static bool add_group(cp_input *input, uint64_t offset, const unsigned char *group,
                      cp_fatbin *fatbin) {
    unsigned char member[ENTRY_SIZE], pair[8];
    uint64_t at = offset + cp_le32(group + OPTIONS), end = offset + cp_le32(group + HEADER_SIZE);
    if (!cp_le32(group + OPTIONS) || !cp_input_read(input, at, pair, sizeof pair))
        return false;
    at += sizeof pair;
    for (uint32_t left = cp_le32(pair); left; left--) {
        if (at + ENTRY_SIZE > end || !cp_input_read(input, at, member, sizeof member) ||
            !add_image(fatbin, member, cp_le64(group + FLAGS) & FLAG_ZSTD))
            return false;
        /* A member's HEADER_SIZE field holds its place in the payload instead. */
        uint64_t size = ENTRY_SIZE, options = cp_le32(member + OPTIONS);
        if (end_of_text(member + NAME) > size)
            size = end_of_text(member + NAME);
        if (options && options + sizeof pair > size)
            size = options + sizeof pair;
        if (options && cp_input_read(input, at + options, pair, sizeof pair) &&
            end_of_text(pair) > size)
            size = end_of_text(pair);
        at += (size + 7) / 8 * 8;
    }
    return true;
}

static bool shows_no_kernels(cp_input *input, const unsigned char *entry, uint64_t payload) {
    uint64_t unpacked = cp_le64(entry + UNPACKED_SIZE);
    if (kind_of(entry) == CP_IMAGE_PTX)
        return unpacked && unpacked <= LARGEST_EMPTY_PTX;
    return kind_of(entry) == CP_IMAGE_CUBIN && !unpacked &&
           is_cubin_without_code(input, payload, cp_le64(entry + PAYLOAD_SIZE));
}

cp_form cp_fatbin_read(cp_input *input, uint64_t offset, uint64_t end, cp_fatbin *fatbin) {
    unsigned char header[CP_FATBIN_HEADER_SIZE], entry[ENTRY_SIZE];
    if (end - offset < sizeof header || !cp_input_read(input, offset, header, sizeof header) ||
        memcmp(header, CP_FATBIN_MAGIC, 4) != 0)
        return CP_FORM_OTHER;
    if (cp_le16(header + 4) != 1 || cp_le16(header + 6) != sizeof header ||
        cp_le64(header + 8) > end - offset - sizeof header)
        return CP_FORM_DAMAGED;
    fatbin->size = sizeof header + cp_le64(header + 8);
    fatbin->largest_image = fatbin->image_count = 0;
    /* Conditional compilation can leave one target empty and not the next, so all must be. */
    fatbin->lacks_kernels = true;
    end = offset + fatbin->size;
    for (uint64_t at = offset + sizeof header; at < end;) {
        bool is_first = at == offset + sizeof header;
        if (!(is_first ? cp_input_read : cp_input_read_alone)(input, at, entry, sizeof entry))
            return CP_FORM_DAMAGED;
        uint64_t size = cp_le32(entry + HEADER_SIZE), payload = cp_le64(entry + PAYLOAD_SIZE);
        if (size < ENTRY_SIZE || size > end - at || payload > end - at - size ||
            !(cp_le16(entry + KIND) == KIND_GROUP ? add_group(input, at, entry, fatbin)
                                                  : add_image(fatbin, entry, 0)))
            return CP_FORM_DAMAGED;
        fatbin->lacks_kernels = fatbin->lacks_kernels && shows_no_kernels(input, entry, at + size);
        at += size + payload;
    }
    return CP_FORM_SOUND;
}
