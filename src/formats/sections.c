#include "formats/sections.h"

#include "formats/elf_layout.h"
#include "formats/pe_layout.h"

#include <string.h>

enum {
    ELF_PROGRAM_BITS = 1,
    ELF_IS_LOADED = 2,
    PE_NAME_SIZE = 8,
    PE_IS_CODE = 0x20,
    LONGEST_NAME = 20
};

/* A name counts by its start, as in .rodata.str1.1. PE keeps only the first 8 bytes. */
static const struct {
    char name[LONGEST_NAME];
    cp_section_role role;
} roles[] = {
    {".rodata", CP_SECTION_STRINGS},
    {".lrodata", CP_SECTION_STRINGS},
    {".rdata", CP_SECTION_STRINGS},
    {".nv_fatbin", CP_SECTION_FATBINS},
    {"__nv_relfatbin", CP_SECTION_RELOCATABLE},
    {".nvFatBinSegment", CP_SECTION_WRAPPERS},
};

typedef struct listing {
    cp_input *input;
    cp_vector sections;
    uint64_t bytes_left; /* Sections may overlap, so only a budget bounds a search of them all. */
} listing;

static cp_section_role role_of(const char *name, size_t longest) {
    for (size_t index = 0; index < CP_COUNT(roles); index++) {
        if (strncmp(name, roles[index].name, strnlen(roles[index].name, longest)) == 0)
            return roles[index].role;
    }
    return CP_SECTION_DATA;
}

static void add(listing *list, cp_section found) {
    if (!found.size || found.size > list->bytes_left ||
        !cp_input_holds(list->input, found.offset, found.size))
        return;
    cp_section *section = CP_NEW(list->input->arena, cp_section);
    if (section)
        *section = found;
    list->bytes_left -= found.size;
    cp_push(list->input->arena, &list->sections, section);
}

/* False if the file has no section table. */
static bool add_elf_sections(listing *list) {
    unsigned char header[CP_ELF_HEADER_SIZE], entry[CP_ELF_SECTION_SIZE];
    if (!cp_input_read(list->input, 0, header, sizeof header))
        return false;
    uint64_t table = cp_le64(header + 40), count = cp_le16(header + 60),
             names_index = cp_le16(header + 62);
    if (names_index >= count ||
        !cp_input_read(list->input, table + names_index * sizeof entry, entry, sizeof entry))
        return false;
    uint64_t names = cp_le64(entry + 24);
    for (uint64_t index = 0; index < count; index++) {
        if (!cp_input_read(list->input, table + index * sizeof entry, entry, sizeof entry))
            break;
        if (cp_le32(entry + 4) != ELF_PROGRAM_BITS ||
            (cp_le64(entry + 8) & (ELF_IS_LOADED | CP_ELF_IS_CODE)) != ELF_IS_LOADED)
            continue;
        char name[LONGEST_NAME] = "";
        uint64_t at = names + cp_le32(entry),
                 left = at < list->input->size ? list->input->size - at : 0;
        cp_input_read(list->input, at, name, left < sizeof name ? (size_t)left : sizeof name);
        add(list,
            (cp_section){role_of(name, sizeof name), cp_le64(entry + 24), cp_le64(entry + 32)});
    }
    return true;
}

static void add_elf_segments(listing *list, const cp_elf_layout *layout) {
    for (size_t index = 0; index < layout->segment_count; index++) {
        cp_elf_segment segment = cp_elf_segment_at(layout, index);
        if (segment.type == CP_ELF_LOAD)
            add(list, (cp_section){CP_SECTION_SEGMENT, segment.offset, segment.size});
    }
}

static void add_pe_sections(listing *list, const cp_pe_layout *layout) {
    for (size_t index = 0; index < layout->section_count; index++) {
        cp_pe_section section = cp_pe_section_at(layout, index);
        if (!(section.flags & PE_IS_CODE))
            add(list,
                (cp_section){role_of(section.name, PE_NAME_SIZE), section.offset, section.size});
    }
}

cp_vector cp_read_sections(cp_input *input, const cp_binary *binary) {
    listing list = {.input = input, .bytes_left = input->size};
    if (binary->pe)
        add_pe_sections(&list, binary->pe);
    else if (binary->elf && !add_elf_sections(&list))
        add_elf_segments(&list, binary->elf);
    return list.sections;
}
