/* What a PE file imports and exports by name. */
#include "formats/pe_layout.h"

enum {
    MOST_SYMBOLS = 1 << 18,
    NAME_BYTES = 1 << 26,
    LOOKUP_SIZE = 8,
    HINT_SIZE = 2
};

bool cp_pe_read_exports(cp_input *input, const cp_binary *binary, cp_vector *exports) {
    cp_pe_layout layout = *binary->pe;
    layout.name_bytes_left = NAME_BYTES;
    unsigned char directory[CP_PE_EXPORTS_SIZE];
    if (!layout.exports)
        return true;
    if (!cp_pe_read_at(input, &layout, layout.exports, directory, sizeof directory))
        return false;
    size_t count = cp_le32(directory + 24);
    const unsigned char *addresses =
        count <= MOST_SYMBOLS
            ? cp_input_slice(input, cp_pe_offset(&layout, cp_le32(directory + 32)), count * 4)
            : NULL;
    for (size_t index = 0; index < count; index++) {
        const char *name =
            addresses ? cp_pe_name_at(input, &layout, cp_le32(addresses + index * 4)) : NULL;
        if (!name)
            return false;
        cp_push(input->arena, exports, name);
    }
    return true;
}

static bool read_lookups(cp_input *input, cp_pe_layout *layout, uint64_t address,
                         const cp_version_need *need, size_t *entries_left, cp_vector *imports) {
    for (unsigned char entry[LOOKUP_SIZE]; *entries_left; address += sizeof entry) {
        --*entries_left;
        if (!cp_pe_read_at(input, layout, address, entry, sizeof entry))
            return false;
        if (!cp_le64(entry))
            return true;
        bool is_ordinal = cp_le64(entry) >> 63 != 0;
        if (is_ordinal)
            continue;
        const char *name = cp_pe_name_at(input, layout, cp_le64(entry) + HINT_SIZE);
        cp_import *import = name ? CP_NEW(input->arena, cp_import) : NULL;
        if (!import)
            return false;
        *import = (cp_import){.name = name, .need = need};
        cp_push(input->arena, imports, import);
    }
    return false;
}

bool cp_pe_read_imports(cp_input *input, const cp_binary *binary, cp_vector *imports) {
    cp_pe_layout layout = *binary->pe;
    size_t entries_left = MOST_SYMBOLS;
    layout.name_bytes_left = NAME_BYTES;
    CP_EACH(const char, library, &binary->needed) {
        unsigned char entry[CP_PE_IMPORT_SIZE];
        cp_version_need *need = CP_NEW(input->arena, cp_version_need);
        if (!need || !cp_pe_read_at(input, &layout, layout.imports + library_index * sizeof entry,
                                    entry, sizeof entry))
            return false;
        *need = (cp_version_need){.file = library, .name = ""};
        /* Some linkers write only the address table, which holds the same until it is bound. */
        uint32_t lookups = cp_le32(entry) ? cp_le32(entry) : cp_le32(entry + 16);
        if (!read_lookups(input, &layout, lookups, need, &entries_left, imports))
            return false;
    }
    return true;
}
