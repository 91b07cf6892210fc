/* The sections of an ELF or PE file that hold data. The loader needs none of this. */
#ifndef CP_SECTIONS_H
#define CP_SECTIONS_H

#include "formats/binary.h"

typedef enum cp_section_role {
    CP_SECTION_DATA,
    CP_SECTION_STRINGS,     /* Where compilers put string literals. */
    CP_SECTION_FATBINS,     /* The GPU code that the CUDA runtime registers. */
    CP_SECTION_RELOCATABLE, /* The GPU code of -rdc objects, from before the device link. */
    CP_SECTION_WRAPPERS,    /* One record for each fatbin that is registered. */
    CP_SECTION_SEGMENT,     /* A whole segment of a file without a section table. */
} cp_section_role;

typedef struct cp_section {
    cp_section_role role;
    uint64_t offset, size; /* Within the file. */
} cp_section;

/* Of cp_section. Together they are no larger than the file. `binary` is sound, and was read from
 * the same input. */
cp_vector cp_read_sections(cp_input *input, const cp_binary *binary);

#endif
