/* A DLL's version is in its resources. */
#include "facts/facts.h"
#include "formats/pe.h"

static cp_pe_version resource_of(cp_machine *machine, const cp_candidate *candidate) {
    const cp_binary *binary = cp_binary_of(machine, candidate);
    cp_input input;
    if (!binary->pe || !cp_disk_open(machine, candidate->file, &input))
        return (cp_pe_version){0};
    cp_pe_version version = cp_pe_read_version(&input, binary);
    cp_input_close(&input);
    return version;
}

/* The last five digits: 32.0.15.6094 is driver 560.94. */
static const char *driver_version(cp_arena *arena, cp_version file) {
    int digits = file.number[2] % 10 * 10000 + file.number[3];
    bool is_of_that_form = file.number[2] >= 11 && file.number[2] <= 19 && file.number[3] < 10000;
    return is_of_that_form ? cp_format(arena, "%d.%02d", digits / 100, digits % 100) : NULL;
}

/* The toolkit's files state it as in "NVIDIA NVRTC Library, Version 12.9.86", and their numeric
 * version is a constant. cuDNN's have it the other way round. The major tells which is true. */
const char *cp_named_version(cp_machine *machine, const cp_candidate *candidate) {
    unsigned flags = candidate->component->product->flags;
    cupath_kind kind = candidate->component->kind;
    bool is_release = (flags & CP_RELEASED_AS_CUDA) != 0;
    if (kind != CUPATH_LIB && (kind != CUPATH_TOOL || !is_release))
        return NULL;
    cp_pe_version resource = resource_of(machine, candidate);
    if (flags & CP_DRIVER)
        return driver_version(machine->arena, resource.file);
    const char *words = resource.description ? strstr(resource.description, "Version ") : NULL;
    cp_version stated = cp_version_parse(words ? cp_after(words, "Version ") : NULL);
    cp_version named = cp_file_name_version(cp_soname_of(machine, candidate));
    bool names_major = named.count && !(flags & CP_SONAME_IS_NOT_VERSION);
    if (stated.count >= 3 &&
        (names_major ? stated.number[0] == named.number[0] : is_release && stated.number[0] >= 10))
        return cp_version_text(machine->arena, stated);
    bool is_own_number = names_major && !(flags & CP_TOOLKIT) && resource.file.count &&
                         resource.file.number[0] == named.number[0];
    return is_own_number ? cp_version_text(machine->arena, resource.file) : NULL;
}
