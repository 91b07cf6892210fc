/* ELF notes: the build ID, and the driver's note on forward compatibility. */
#include "formats/elf_notes.h"

#include "base/text.h"
#include "formats/elf_layout.h"

enum {
    NOTE_HEADER_SIZE = 12,
    NOTE_BUILD_ID = 3,
    NOTE_FORWARD_COMPATIBILITY = 0,
    LARGEST_NOTES = 1 << 16,
    LONGEST_ID = 64
};

typedef struct note {
    const unsigned char *bytes;
    size_t size; /* 0 if there is none. */
} note;

static note find_in_segment(cp_input *input, cp_elf_segment segment, const char *owner,
                            uint32_t type) {
    uint64_t padding = segment.alignment == 8 ? 7 : 3;
    const unsigned char *notes = cp_input_slice(input, segment.offset, segment.size);
    for (uint64_t at = 0; notes && at + NOTE_HEADER_SIZE <= segment.size;) {
        uint64_t name_size = cp_le32(notes + at), size = cp_le32(notes + at + 4);
        uint64_t body = (at + NOTE_HEADER_SIZE + name_size + padding) & ~padding;
        if (body + size > segment.size)
            break;
        if (cp_le32(notes + at + 8) == type && size && name_size == strlen(owner) + 1 &&
            memcmp(notes + at + NOTE_HEADER_SIZE, owner, (size_t)name_size) == 0)
            return (note){notes + body, (size_t)size};
        at = (body + size + padding) & ~padding;
    }
    return (note){0};
}

static note find_note(cp_input *input, const cp_binary *binary, const char *owner, uint32_t type) {
    note found = {0};
    uint64_t left = LARGEST_NOTES;
    for (size_t index = 0; !found.size && index < binary->elf->segment_count; index++) {
        cp_elf_segment segment = cp_elf_segment_at(binary->elf, index);
        if (segment.type == CP_ELF_NOTE && segment.size <= left) {
            left -= segment.size;
            found = find_in_segment(input, segment, owner, type);
        }
    }
    return found;
}

const char *cp_elf_build_id(cp_input *input, const cp_binary *binary) {
    note id = find_note(input, binary, "GNU", NOTE_BUILD_ID);
    if (!id.size || id.size > LONGEST_ID)
        return NULL;
    const char *text = "";
    for (size_t index = 0; index < id.size; index++)
        text = cp_format(input->arena, "%s%02x", text, id.bytes[index]);
    return text;
}

/* The note is one flat JSON object: {"format":1,"CUDA version":"13.2","driver":[535,570],...}. */
static const char *compatibility_value(cp_input *input, const cp_binary *binary, const char *key) {
    note found = find_note(input, binary, "NVIDIA Corporation", NOTE_FORWARD_COMPATIBILITY);
    const char *json =
        found.size ? cp_copy_n(input->arena, (const char *)found.bytes, found.size) : "";
    const char *at = strstr(json, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), ": \"") : "";
}

cp_version cp_elf_driver_release(cp_input *input, const cp_binary *binary) {
    return cp_version_cut(cp_version_parse(compatibility_value(input, binary, "\"CUDA version\"")),
                          2);
}

cp_vector cp_elf_served_branches(cp_input *input, const cp_binary *binary) {
    cp_arena *arena = input->arena;
    cp_vector branches = {0};
    const char *start = compatibility_value(input, binary, "\"driver\"");
    const char *end = *start == '[' ? strchr(start, ']') : NULL;
    if (!end)
        return branches;
    CP_EACH_FIELD(arena, branch, cp_copy_n(arena, start, (size_t)(end - start)), "[, \n") {
        if (!cp_match("#", branch))
            return (cp_vector){0};
        cp_push(arena, &branches, branch);
    }
    return branches;
}
