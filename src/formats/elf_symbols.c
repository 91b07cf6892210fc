/* The dynamic symbol table: what a file imports and exports, and whether it is a stub. */
#include "formats/elf_layout.h"

#include <string.h>

enum {
    SYMBOL_SIZE = 24,
    BIND_LOCAL = 0,
    BIND_WEAK = 2,
    TYPE_FUNCTION = 2
};
enum {
    MOST_SYMBOLS = 1 << 21,
    LARGEST_STRINGS = 1 << 27,
    MOST_OVERLAP = 16 /* A linker stores a name that ends another only once. */
};

/* Only the hash table knows how many symbols there are. GNU's leaves it to the end of the chain
 * of the highest bucket. Returns more than MOST_SYMBOLS for a damaged table. */
static uint64_t count_symbols(cp_input *input, const cp_elf_layout *layout) {
    unsigned char header[16], word[4];
    if (cp_input_read(input, layout->hash, header, 8))
        return cp_le32(header + 4);
    if (!cp_input_read(input, layout->gnu_hash, header, sizeof header) ||
        cp_le32(header) > MOST_SYMBOLS)
        return UINT64_MAX;
    uint64_t bucket_count = cp_le32(header), first_hashed = cp_le32(header + 4), last = 0;
    uint64_t buckets_at = layout->gnu_hash + sizeof header + (uint64_t)cp_le32(header + 8) * 8;
    const unsigned char *buckets = cp_input_slice(input, buckets_at, bucket_count * 4);
    if (!buckets)
        return UINT64_MAX;
    for (uint64_t index = 0; index < bucket_count; index++) {
        if (cp_le32(buckets + index * 4) > last)
            last = cp_le32(buckets + index * 4);
    }
    if (last < first_hashed || !last)
        return first_hashed;
    uint64_t chains_at = buckets_at + bucket_count * 4;
    for (; last <= MOST_SYMBOLS; last++) {
        if (!cp_input_read(input, chains_at + (last - first_hashed) * 4, word, sizeof word))
            break;
        if (word[0] & 1)
            return last + 1;
    }
    return UINT64_MAX;
}

static const unsigned char *symbol_at(cp_input *input, const cp_elf_layout *layout,
                                      uint64_t index) {
    return cp_input_peek(input, layout->symbols + index * SYMBOL_SIZE, SYMBOL_SIZE);
}

static bool is_defined(const unsigned char *symbol) {
    return cp_le16(symbol + 6) != 0;
}

static unsigned binding(const unsigned char *symbol) {
    return symbol[4] >> 4U;
}

/* The file's version needs by their index, which is how symbols refer to them. */
static const cp_version_need **index_needs(cp_arena *arena, const cp_binary *binary,
                                           size_t *count) {
    *count = 1;
    CP_EACH(const cp_version_need, need, &binary->version_needs) {
        if (need->index >= *count)
            *count = need->index + 1;
    }
    const cp_version_need **needs = cp_alloc(arena, *count * sizeof(void *));
    CP_EACH(const cp_version_need, need, &binary->version_needs) {
        if (needs)
            needs[need->index] = need;
    }
    return needs;
}

typedef struct table {
    cp_input *input;
    const cp_elf_layout *layout;
    uint64_t count;
    const char *strings;
    uint64_t name_bytes;
} table;

static bool open_table(cp_input *input, const cp_binary *binary, table *symbols) {
    const cp_elf_layout *layout = binary->elf;
    *symbols = (table){.input = input, .layout = layout, .count = count_symbols(input, layout)};
    if (symbols->count <= MOST_SYMBOLS && layout->strings_size <= LARGEST_STRINGS &&
        cp_input_holds(input, layout->symbols, symbols->count * SYMBOL_SIZE))
        symbols->strings =
            (const char *)cp_input_slice(input, layout->strings, layout->strings_size);
    return symbols->strings != NULL;
}

/* The name of an import or of an export; "" for any other symbol, and NULL for damage. */
static const char *name_at(table *symbols, uint64_t index, bool wants_export) {
    const unsigned char *symbol = symbol_at(symbols->input, symbols->layout, index);
    uint64_t size = symbols->layout->strings_size;
    if (!symbol || cp_le32(symbol) >= size)
        return NULL;
    if (binding(symbol) == BIND_LOCAL || is_defined(symbol) != wants_export ||
        (!wants_export && binding(symbol) == BIND_WEAK))
        return "";
    const char *name = symbols->strings + cp_le32(symbol);
    return (symbols->name_bytes += strlen(name)) <= size * MOST_OVERLAP ? name : NULL;
}

bool cp_elf_read_imports(cp_input *input, const cp_binary *binary, cp_vector *imports) {
    table symbols;
    size_t need_count;
    const cp_version_need **needs = index_needs(input->arena, binary, &need_count);
    if (!needs || !open_table(input, binary, &symbols))
        return false;
    const unsigned char *versions =
        cp_input_slice(input, binary->elf->symbol_versions, symbols.count * 2);
    for (size_t index = 1; index < symbols.count; index++) {
        const char *name = name_at(&symbols, index, false);
        if (!name)
            return false;

        size_t version = versions ? cp_le16(versions + index * 2) & 0x7FFFU : 0;
        if (*name)
            cp_push(input->arena, imports,
                    CP_MAKE(input->arena, cp_import, name,
                            version < need_count ? needs[version] : NULL));
    }
    return true;
}

bool cp_elf_read_exports(cp_input *input, const cp_binary *binary, cp_vector *exports) {
    /* The loader finds no symbol before the first that GNU's hash table holds. */
    const unsigned char *header = cp_input_peek(input, binary->elf->gnu_hash, 8);
    uint64_t first = header ? cp_le32(header + 4) : 1;
    table symbols;
    if (!open_table(input, binary, &symbols))
        return false;
    if (first < symbols.count)
        cp_reserve(input->arena, exports, (size_t)(symbols.count - first));
    for (uint64_t index = first; index < symbols.count; index++) {
        const char *name = name_at(&symbols, index, true);
        if (!name)
            return false;
        if (*name)
            cp_push(input->arena, exports, name);
    }
    return true;
}

/* NVIDIA's stubs are under 1 MiB, and their functions return an error or print a line in 6 to 28
 * bytes on x86-64. A real library of thunks that small needs a relocated pointer for each. */
bool cp_elf_is_stub(cp_input *input, const cp_binary *binary) {
    enum {
        LARGEST_STUB = 2 << 20,
        LARGEST_FUNCTION = 64,
        FEWEST_FUNCTIONS = 6
    };
    enum {
        RELOCATION_SIZE = 24,
        STARTUP_RELOCATIONS = 16,
        MOST_RELOCATIONS = 128
    };
    size_t functions = 0, commonest = 0, of_size[LARGEST_FUNCTION + 1] = {0};
    uint64_t relocations = binary->elf->relocations_size / RELOCATION_SIZE;
    uint64_t count = input->size <= LARGEST_STUB && relocations <= MOST_RELOCATIONS
                         ? count_symbols(input, binary->elf)
                         : 0;
    /* Defined symbols come last, and the first large one settles it. */
    for (uint64_t index = count <= MOST_SYMBOLS ? count : 0; index-- > 1;) {
        const unsigned char *symbol = symbol_at(input, binary->elf, index);
        if (!symbol)
            return false;
        uint64_t size = cp_le64(symbol + 16);
        if (!is_defined(symbol) || (symbol[4] & 15) != TYPE_FUNCTION || !size)
            continue;
        if (size > LARGEST_FUNCTION)
            return false;
        functions++;
        if (++of_size[size] > commonest)
            commonest = of_size[size];
    }
    return functions >= FEWEST_FUNCTIONS && commonest * 10 >= functions * 9 &&
           relocations <= STARTUP_RELOCATIONS + functions / 2;
}
