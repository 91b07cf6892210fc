/* Where an ELF file keeps its tables; shared by the ELF reader's files. */
#ifndef CP_ELF_LAYOUT_H
#define CP_ELF_LAYOUT_H

#include "formats/elf.h"

/* The sizes of the file's header, and of an entry in each table. */
enum {
    CP_ELF_HEADER_SIZE = 64,
    CP_ELF_SEGMENT_SIZE = 56,
    CP_ELF_SECTION_SIZE = 64,
    CP_ELF_SYMBOL_SIZE = 24,
    CP_ELF_RELOCATION_SIZE = 24,
    CP_ELF_TAG_SIZE = 16
};
/* Types of segment. */
enum {
    CP_ELF_LOAD = 1,
    CP_ELF_DYNAMIC = 2,
    CP_ELF_INTERPRETER = 3,
    CP_ELF_NOTE = 4
};
enum {
    CP_ELF_SHARED_OBJECT = 3, /* A type of file. */
    CP_ELF_IS_CODE = 4        /* A flag of a section. */
};

/* A table that the file lacks has an offset that no read can satisfy. */
#define CP_ELF_NOWHERE (UINT64_MAX / 2)

typedef struct cp_elf_segment {
    uint32_t type;
    uint64_t offset, address, size, alignment;
} cp_elf_segment;

typedef struct cp_elf_layout {
    const unsigned char *segments;
    size_t segment_count;
    uint64_t strings, symbols, hash, gnu_hash, symbol_versions, versions; /* File offsets. */
    uint64_t strings_size, relocations_size;
} cp_elf_layout;

static inline cp_elf_segment cp_elf_segment_at(const cp_elf_layout *layout, size_t index) {
    const unsigned char *entry = layout->segments + index * CP_ELF_SEGMENT_SIZE;
    return (cp_elf_segment){cp_le32(entry), cp_le64(entry + 8), cp_le64(entry + 16),
                            cp_le64(entry + 32), cp_le64(entry + 48)};
}

#endif
