/* Reads ELF files as the loader does: through program headers, with no need of sections. */
#ifndef CP_ELF_H
#define CP_ELF_H

#include "formats/binary.h"

/* A file for any other `processor`, which is an ELF machine number, is CP_FORM_FOREIGN. */
void cp_elf_read(cp_input *input, unsigned processor, cp_binary *binary);

/* Judges only the header of the object at `offset`, and names its processor in `machine`. */
cp_form cp_elf_identify(cp_input *input, uint64_t offset, unsigned processor, const char **machine);

/* The rest take a sound `binary` that was read from the same input. */

/* These append each cp_import, each exported name, or the name of each symbol version that the file
 * defines. False if the tables are damaged. */
bool cp_elf_read_imports(cp_input *input, const cp_binary *binary, cp_vector *imports);
bool cp_elf_read_exports(cp_input *input, const cp_binary *binary, cp_vector *exports);
bool cp_elf_read_versions(cp_input *input, const cp_binary *binary, cp_vector *names);

/* Whether it is a link-time stub: many exported functions, all tiny and alike, and no state. */
bool cp_elf_is_stub(cp_input *input, const cp_binary *binary);

/* The GNU build ID in hexadecimal, or NULL. */
const char *cp_elf_build_id(cp_input *input, const cp_binary *binary);

#endif
