/* A PE file's headers, and the libraries that it needs. */
#include "formats/pe_layout.h"

#include <string.h>

enum {
    DOS_HEADER_SIZE = 64,
    COFF_HEADER_SIZE = 20,
    OPTIONAL_FIXED_SIZE = 112,
    DIRECTORY_SIZE = 8,
    SECTION_SIZE = 40,
    DELAYED_IMPORT_SIZE = 32,
    MAGIC_64_BIT = 0x20B,
    FLAG_DLL = 0x2000
};
enum {
    MOST_SECTIONS = 1024,
    MOST_LIBRARIES = 4096,
    LONGEST_NAME = 1 << 16,
    LIBRARY_NAME_BYTES = 1 << 20
};
enum directory {
    EXPORTS = 0,
    IMPORTS = 1,
    RESOURCES = 2,
    DELAYED_IMPORTS = 13,
    DIRECTORY_COUNT = 16
};
enum machine {
    X86 = 0x14C,
    ARM = 0x1C4,
    X86_64 = 0x8664,
    ARM64 = 0xAA64,
#if defined(__aarch64__) || defined(_M_ARM64)
    NATIVE_MACHINE = ARM64
#else
    NATIVE_MACHINE = X86_64
#endif
};

static const char *machine_name(unsigned machine) {
    switch (machine) {
    case X86:
        return "32-bit x86";
    case ARM:
        return "32-bit Arm";
    case X86_64:
        return "x86-64";
    case ARM64:
        return "64-bit Arm";
    default:
        return NULL;
    }
}

cp_form cp_coff_identify(cp_input *input, uint64_t offset, const char **machine) {
    unsigned char start[8];
    if (!cp_input_read(input, offset, start, sizeof start))
        return CP_FORM_OTHER;
    /* Import stubs and big objects start with 0 and 0xFFFF, and name their processor later. */
    unsigned number = cp_le16(cp_le32(start) == 0xFFFF0000 ? start + 6 : start);
    if (!machine_name(number))
        return CP_FORM_OTHER;
    *machine = machine_name(number);
    return number == NATIVE_MACHINE ? CP_FORM_SOUND : CP_FORM_FOREIGN;
}

cp_pe_section cp_pe_section_at(const cp_pe_layout *layout, size_t index) {
    const unsigned char *entry = layout->sections + index * SECTION_SIZE;
    /* What the file holds past the section's size in memory is padding. */
    uint32_t in_memory = cp_le32(entry + 8), in_file = cp_le32(entry + 16);
    return (cp_pe_section){(const char *)entry, cp_le32(entry + 12), cp_le32(entry + 20),
                           in_memory && in_memory < in_file ? in_memory : in_file,
                           cp_le32(entry + 36)};
}

uint64_t cp_pe_offset(const cp_pe_layout *layout, uint64_t address) {
    for (size_t index = 0; index < layout->section_count; index++) {
        cp_pe_section section = cp_pe_section_at(layout, index);
        if (address >= section.address && address - section.address < section.size)
            return section.offset + (address - section.address);
    }
    return address && address < layout->headers_size ? address : CP_PE_NOWHERE;
}

bool cp_pe_read_at(cp_input *input, const cp_pe_layout *layout, uint64_t address, void *buffer,
                   size_t size) {
    return cp_input_read(input, cp_pe_offset(layout, address), buffer, size);
}

const char *cp_pe_name_at(cp_input *input, cp_pe_layout *layout, uint64_t address) {
    size_t limit = layout->name_bytes_left < LONGEST_NAME ? layout->name_bytes_left : LONGEST_NAME;
    const char *name = cp_input_string(input, cp_pe_offset(layout, address), limit);
    if (name)
        layout->name_bytes_left -= strlen(name) + 1;
    return name;
}

/* Reads a table of libraries, which ends at the first entry that names none. */
static bool read_libraries(cp_input *input, cp_pe_layout *layout, uint64_t address,
                           size_t entry_size, size_t name_field, cp_vector *names) {
    for (size_t index = 0; address; index++) {
        unsigned char field[4];
        if (index > MOST_LIBRARIES ||
            !cp_pe_read_at(input, layout, address + index * entry_size + name_field, field,
                           sizeof field))
            return false;
        if (!cp_le32(field))
            break;
        const char *name = cp_pe_name_at(input, layout, cp_le32(field));
        if (!name)
            return false;
        cp_push(input->arena, names, name);
    }
    return true;
}

static cp_form read_sections(cp_input *input, uint64_t offset, size_t count, cp_pe_layout *layout) {
    if (count > MOST_SECTIONS)
        return CP_FORM_DAMAGED;
    layout->sections = cp_input_slice(input, offset, count * SECTION_SIZE);
    if (!layout->sections)
        return CP_FORM_TRUNCATED;
    layout->section_count = count;
    for (size_t index = 0; index < count; index++) {
        const unsigned char *section = layout->sections + index * SECTION_SIZE;
        uint32_t size = cp_le32(section + 16), start = cp_le32(section + 20);
        if (size && start && !cp_input_holds(input, start, size))
            return CP_FORM_TRUNCATED;
    }
    return CP_FORM_SOUND;
}

static uint32_t directory_address(const unsigned char *optional, enum directory which) {
    return (uint32_t)which < cp_le32(optional + 108)
               ? cp_le32(optional + OPTIONAL_FIXED_SIZE + (size_t)which * DIRECTORY_SIZE)
               : 0;
}

static cp_form read_image(cp_input *input, uint64_t coff_at, const unsigned char *coff,
                          cp_binary *binary) {
    unsigned char optional[OPTIONAL_FIXED_SIZE + DIRECTORY_COUNT * DIRECTORY_SIZE] = {0};
    uint64_t optional_at = coff_at + COFF_HEADER_SIZE;
    size_t size = cp_le16(coff + 16);
    cp_pe_layout *layout = binary->pe = CP_NEW(input->arena, cp_pe_layout);
    if (size < OPTIONAL_FIXED_SIZE)
        return CP_FORM_DAMAGED;
    if (!layout || !cp_input_read(input, optional_at, optional,
                                  size < sizeof optional ? size : sizeof optional))
        return CP_FORM_TRUNCATED;
    if (cp_le16(optional) != MAGIC_64_BIT)
        return CP_FORM_DAMAGED;
    cp_form form = read_sections(input, optional_at + size, cp_le16(coff + 2), layout);
    if (form != CP_FORM_SOUND)
        return form;
    layout->headers_size = cp_le32(optional + 60);
    layout->exports = directory_address(optional, EXPORTS);
    layout->imports = directory_address(optional, IMPORTS);
    layout->resources = directory_address(optional, RESOURCES);
    layout->name_bytes_left = LIBRARY_NAME_BYTES;
    if (!read_libraries(input, layout, layout->imports, CP_PE_IMPORT_SIZE, 12, &binary->needed))
        return CP_FORM_DAMAGED;

    /* The loader reads neither of these, so a fault in them proves nothing. */
    if (!read_libraries(input, layout, directory_address(optional, DELAYED_IMPORTS),
                        DELAYED_IMPORT_SIZE, 4, &binary->delayed))
        binary->delayed = (cp_vector){0};
    unsigned char exports[CP_PE_EXPORTS_SIZE];
    if (cp_pe_read_at(input, layout, layout->exports, exports, sizeof exports))
        binary->soname = cp_pe_name_at(input, layout, cp_le32(exports + 12));
    binary->is_library = (cp_le16(coff + 18) & FLAG_DLL) != 0;
    return CP_FORM_SOUND;
}

static cp_form read_headers(cp_input *input, cp_binary *binary) {
    unsigned char dos[DOS_HEADER_SIZE], header[4 + COFF_HEADER_SIZE];
    if (!cp_input_read(input, 0, dos, 2) || memcmp(dos, "MZ", 2) != 0)
        return CP_FORM_OTHER;
    if (!cp_input_read(input, 0, dos, sizeof dos) ||
        !cp_input_read(input, cp_le32(dos + 60), header, sizeof header))
        return CP_FORM_TRUNCATED;
    if (memcmp(header, "PE\0\0", 4) != 0)
        return CP_FORM_OTHER;
    const char *name = machine_name(cp_le16(header + 4));
    binary->machine = name ? name : "another processor";
    if (cp_le16(header + 4) != NATIVE_MACHINE)
        return CP_FORM_FOREIGN;
    return read_image(input, (uint64_t)cp_le32(dos + 60) + 4, header + 4, binary);
}

void cp_pe_read(cp_input *input, cp_binary *binary) {
    *binary = (cp_binary){0};
    binary->form = read_headers(input, binary);
}
