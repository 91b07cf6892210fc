/* Reads Windows' DLLs and programs (PE32+) as its loader does: through the data directories. */
#ifndef CP_PE_H
#define CP_PE_H

#include "base/version.h"
#include "formats/binary.h"

/* The `soname` is the name that it was linked under. Windows' loader goes by the file's own. */
void cp_pe_read(cp_input *input, cp_binary *binary);

/* Judges only the processor of the COFF object at `offset`, as found in a static library. */
cp_form cp_coff_identify(cp_input *input, uint64_t offset, const char **machine);

/* The rest take a sound `binary` that was read from the same input. */

/* False if the tables are damaged. Each import names its library in `need`. Those that go by
 * ordinal, or are bound on first call, are left out. */
bool cp_pe_read_imports(cp_input *input, const cp_binary *binary, cp_vector *imports);
bool cp_pe_read_exports(cp_input *input, const cp_binary *binary, cp_vector *exports);

/* The version resource. Whatever is missing or damaged is left zero. */
typedef struct cp_pe_version {
    cp_version file;
    const char *description; /* Anything but ASCII becomes `?`. */
} cp_pe_version;

cp_pe_version cp_pe_read_version(cp_input *input, const cp_binary *binary);

#endif
