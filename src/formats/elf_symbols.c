/* The dynamic symbol table: what a file imports and exports, and whether it is a stub. */
#include "formats/elf_layout.h"

#include <string.h>

enum {
    BATCH = 512,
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
    return cp_input_peek(input, layout->symbols + index * CP_ELF_SYMBOL_SIZE, CP_ELF_SYMBOL_SIZE);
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

/* The count of symbols, or 0 if the tables are damaged or past a limit. */
static uint64_t open_table(cp_input *input, const cp_elf_layout *layout) {
    uint64_t count = count_symbols(input, layout);
    bool is_sound = count <= MOST_SYMBOLS && layout->strings_size <= LARGEST_STRINGS &&
                    cp_input_holds(input, layout->symbols, count * CP_ELF_SYMBOL_SIZE) &&
                    cp_input_holds(input, layout->strings, layout->strings_size);
    return !is_sound ? 0 : count ? count : 1; /* The null symbol is always there. */
}

/* For going through all `count` symbols from the first on. */
static const unsigned char *batched_symbol(cp_input *input, const cp_elf_layout *layout,
                                           uint64_t index, uint64_t count,
                                           unsigned char batch[BATCH * CP_ELF_SYMBOL_SIZE]) {
    size_t size = (count - index < BATCH ? (size_t)(count - index) : BATCH) * CP_ELF_SYMBOL_SIZE;
    if (index % BATCH == 0 &&
        !cp_input_read(input, layout->symbols + index * CP_ELF_SYMBOL_SIZE, batch, size))
        return NULL;
    return batch + index % BATCH * CP_ELF_SYMBOL_SIZE;
}

/* An import whose name is still to be read. */
typedef struct unnamed {
    cp_import import;
    uint32_t offset;
} unnamed;

/* A radix sort: for a framework's thousands of imports, qsort() took longer than reading them. */
static void sort_by_offset(cp_arena *arena, cp_vector *imports, uint64_t limit) {
    cp_vector spare = {0};
    cp_extend(arena, &spare, *imports);
    for (unsigned shift = 0; limit >> shift && spare.count == imports->count; shift += 8) {
        size_t starts[256 + 1] = {0};
        CP_EACH(const unnamed, each, imports) {
            starts[(each->offset >> shift & 255) + 1]++;
        }
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        CP_EACH(unnamed, each, imports) {
            spare.items[starts[each->offset >> shift & 255]++] = each;
        }
        cp_vector sorted = spare;
        spare = *imports;
        *imports = sorted;
    }
}

/* A large library's imports are a small part of its strings. In the file's order, no block of those
 * is read twice. */
static bool read_names(cp_input *input, const cp_elf_layout *layout, cp_vector *imports) {
    uint64_t bytes_left = layout->strings_size * MOST_OVERLAP;
    sort_by_offset(input->arena, imports, layout->strings_size);
    CP_EACH(unnamed, each, imports) {
        each->import.name = cp_input_string(input, layout->strings + each->offset,
                                            layout->strings_size - each->offset);
        if (!each->import.name || strlen(each->import.name) > bytes_left)
            return false;
        bytes_left -= strlen(each->import.name);
    }
    return true;
}

bool cp_elf_read_imports(cp_input *input, const cp_binary *binary, cp_vector *imports) {
    const cp_elf_layout *layout = binary->elf;
    size_t need_count;
    const cp_version_need **needs = index_needs(input->arena, binary, &need_count);
    uint64_t count = needs ? open_table(input, layout) : 0;
    cp_vector found = {0}, sorted = {0};
    unsigned char batch[BATCH * CP_ELF_SYMBOL_SIZE];
    for (uint64_t index = 0; index < count; index++) {
        const unsigned char *symbol = batched_symbol(input, layout, index, count, batch);
        if (!symbol || cp_le32(symbol) >= layout->strings_size)
            return false;
        if (!index || is_defined(symbol) || binding(symbol) == BIND_LOCAL ||
            binding(symbol) == BIND_WEAK)
            continue;
        uint32_t offset = cp_le32(symbol);
        const unsigned char *version = cp_input_peek(input, layout->symbol_versions + index * 2, 2);
        size_t need = version ? cp_le16(version) & 0x7FFFU : 0;
        cp_push(
            input->arena, &found,
            CP_MAKE(input->arena, unnamed, {NULL, need < need_count ? needs[need] : NULL}, offset));
    }
    cp_extend(input->arena, &sorted, found);
    if (!count || sorted.count != found.count || !read_names(input, layout, &sorted))
        return false;
    cp_reserve(input->arena, imports, found.count);
    CP_EACH(const unnamed, each, &found) {
        if (*each->import.name)
            cp_push(input->arena, imports, &each->import);
    }
    return true;
}

bool cp_elf_read_exports(cp_input *input, const cp_binary *binary, cp_vector *exports) {
    const cp_elf_layout *layout = binary->elf;
    /* The loader finds no symbol before the first that GNU's hash table holds. */
    const unsigned char *header = cp_input_peek(input, layout->gnu_hash, 8);
    uint64_t first = header ? cp_le32(header + 4) : 1, count = open_table(input, layout),
             bytes_left = layout->strings_size * MOST_OVERLAP;
    const char *strings =
        count ? (const char *)cp_input_slice(input, layout->strings, layout->strings_size) : NULL;
    if (!strings)
        return false;
    if (first < count)
        cp_reserve(input->arena, exports, (size_t)(count - first));
    for (uint64_t index = first; index < count; index++) {
        const unsigned char *symbol = symbol_at(input, layout, index);
        if (!symbol || cp_le32(symbol) >= layout->strings_size)
            return false;
        const char *name = strings + cp_le32(symbol);
        if (!is_defined(symbol) || binding(symbol) == BIND_LOCAL || !*name)
            continue;
        if (strlen(name) > bytes_left)
            return false;
        bytes_left -= strlen(name);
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
        STARTUP_RELOCATIONS = 16,
        MOST_RELOCATIONS = 128
    };
    size_t functions = 0, commonest = 0, of_size[LARGEST_FUNCTION + 1] = {0};
    uint64_t relocations = binary->elf->relocations_size / CP_ELF_RELOCATION_SIZE;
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
