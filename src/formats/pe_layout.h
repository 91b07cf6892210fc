/* Where a PE file keeps its tables. Offsets are those of Microsoft's "PE Format". */
#ifndef CP_PE_LAYOUT_H
#define CP_PE_LAYOUT_H

#include "formats/pe.h"

#define CP_PE_NOWHERE UINT64_MAX

enum {
    CP_PE_IMPORT_SIZE = 20,
    CP_PE_EXPORTS_SIZE = 40
};

/* Tables are given by address in the loaded image, which is 0 for one that is absent. */
typedef struct cp_pe_layout {
    const unsigned char *sections;
    size_t section_count;
    uint32_t headers_size;
    uint32_t exports, imports, resources;
    size_t name_bytes_left; /* Names may overlap, so only a budget bounds their total. */
} cp_pe_layout;

typedef struct cp_pe_section {
    const char *name; /* 8 bytes, with no NUL if it fills them. */
    uint32_t address, offset, size, flags;
} cp_pe_section;

cp_pe_section cp_pe_section_at(const cp_pe_layout *layout, size_t index);

/* The file offset of an address, or CP_PE_NOWHERE. */
uint64_t cp_pe_offset(const cp_pe_layout *layout, uint64_t address);

bool cp_pe_read_at(cp_input *input, const cp_pe_layout *layout, uint64_t address, void *buffer,
                   size_t size);

/* NULL if there is none or the budget is spent. */
const char *cp_pe_name_at(cp_input *input, cp_pe_layout *layout, uint64_t address);

#endif
