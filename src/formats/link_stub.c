/* Linkers read a library's sections, and cupath reads its segments, so a stub has both. One segment
 * maps the whole file at address 0, which makes every address equal to its offset. */
#include "formats/link_stub.h"

#include "formats/elf_layout.h"

#include <string.h>

enum {
    FUNCTION_SIZE = 4,
    SEGMENTS = 2,
    TAGS = 11
};

enum section {
    NO_SECTION,
    HASH,
    SYMBOLS,
    STRINGS,
    RELOCATIONS,
    TEXT,
    DYNAMIC,
    SECTION_NAMES,
    SECTIONS
};

/* The numbers are the System V ABI's. The flags are 1 to write, 2 to map and 4 to execute. */
static const struct {
    const char *name;
    unsigned type, flags, link, info, entry_size;
} sections[SECTIONS] = {
    [NO_SECTION] = {"", 0, 0, 0, 0, 0},
    [HASH] = {".hash", 5, 2, SYMBOLS, 0, 4},
    [SYMBOLS] = {".dynsym", 11, 2, STRINGS, 1, CP_ELF_SYMBOL_SIZE},
    [STRINGS] = {".dynstr", 3, 2, 0, 0, 0},
    [RELOCATIONS] = {".rela.dyn", 4, 2, SYMBOLS, 0, CP_ELF_RELOCATION_SIZE},
    [TEXT] = {".text", 1, 6, 0, 0, 0},
    [DYNAMIC] = {".dynamic", 6, 3, STRINGS, 0, CP_ELF_TAG_SIZE},
    [SECTION_NAMES] = {".shstrtab", 3, 0, 0, 0, 0},
};

typedef struct image {
    unsigned char *bytes;
    size_t start[SECTIONS], size[SECTIONS], section_headers, total;
} image;

/* Writes one little-endian number for each digit of `sizes`, and returns where they end. */
static size_t put(const image *file, size_t at, const char *sizes, const uint64_t *values) {
    for (; *sizes; sizes++, values++) {
        for (int byte = 0; byte < *sizes - '0'; byte++)
            file->bytes[at++] = (unsigned char)(*values >> 8 * byte);
    }
    return at;
}

#define PUT(file, at, sizes, ...) put((file), (at), (sizes), (const uint64_t[]){__VA_ARGS__})

static size_t put_string(const image *file, size_t at, const char *text) {
    memcpy(file->bytes + at, text, strlen(text) + 1);
    return at + strlen(text) + 1;
}

static image lay_out(const char *soname, const cp_vector *functions) {
    size_t symbols = functions->count + 1;
    image file = {.size = {[HASH] = 4 * (3 + symbols),
                           [SYMBOLS] = CP_ELF_SYMBOL_SIZE * symbols,
                           [STRINGS] = strlen(soname) + 2,
                           [RELOCATIONS] = CP_ELF_RELOCATION_SIZE,
                           [TEXT] = FUNCTION_SIZE * symbols,
                           [DYNAMIC] = (size_t)CP_ELF_TAG_SIZE * TAGS}};
    CP_EACH(const char, name, functions) {
        file.size[STRINGS] += strlen(name) + 1;
    }
    for (size_t index = 0; index < SECTIONS; index++)
        file.size[SECTION_NAMES] += strlen(sections[index].name) + 1;
    size_t at = CP_ELF_HEADER_SIZE + SEGMENTS * CP_ELF_SEGMENT_SIZE;
    for (size_t index = HASH; index < SECTIONS; index++) {
        file.start[index] = at;
        at += (file.size[index] + 7) / 8 * 8;
    }
    file.section_headers = at;
    file.total = at + (size_t)SECTIONS * CP_ELF_SECTION_SIZE;
    return file;
}

static void put_headers(const image *file, unsigned machine) {
    enum {
        READ_WRITE = 6,
        LARGEST_PAGE = 0x10000
    };
    put_string(file, 0, "\177ELF\2\1\1");
    size_t at = PUT(file, 16, "2248884222222", CP_ELF_SHARED_OBJECT, machine, 1, 0,
                    CP_ELF_HEADER_SIZE, file->section_headers, 0, CP_ELF_HEADER_SIZE,
                    CP_ELF_SEGMENT_SIZE, SEGMENTS, CP_ELF_SECTION_SIZE, SECTIONS, SECTION_NAMES);
    size_t mapped = file->start[SECTION_NAMES], tags = file->start[DYNAMIC];
    at = PUT(file, at, "44888888", CP_ELF_LOAD, READ_WRITE, 0, 0, 0, mapped, mapped, LARGEST_PAGE);
    PUT(file, at, "44888888", CP_ELF_DYNAMIC, READ_WRITE, tags, tags, tags, file->size[DYNAMIC],
        file->size[DYNAMIC], 8);
    size_t name = file->start[SECTION_NAMES] + 1;
    at = file->section_headers + CP_ELF_SECTION_SIZE;
    for (size_t index = HASH; index < SECTIONS; index++) {
        at = PUT(file, at, "4488884488", name - file->start[SECTION_NAMES], sections[index].type,
                 sections[index].flags, sections[index].flags ? file->start[index] : 0,
                 file->start[index], file->size[index], sections[index].link, sections[index].info,
                 8, sections[index].entry_size);
        name = put_string(file, name, sections[index].name);
    }
}

/* The hash table has one bucket, whose chain runs from the last symbol down to the first. */
static void put_symbols(const image *file, const char *soname, const cp_vector *functions) {
    enum {
        GLOBAL_FUNCTION = 0x12
    };
    size_t chain =
        PUT(file, file->start[HASH], "4444", 1, functions->count + 1, functions->count, 0);
    size_t symbol = file->start[SYMBOLS] + CP_ELF_SYMBOL_SIZE;
    size_t text = put_string(file, file->start[STRINGS] + 1, soname);
    CP_EACH(const char, name, functions) {
        chain = PUT(file, chain, "4", name_index);
        symbol = PUT(file, symbol, "411288", text - file->start[STRINGS], GLOBAL_FUNCTION, 0, TEXT,
                     file->start[TEXT] + FUNCTION_SIZE * name_index, FUNCTION_SIZE);
        text = put_string(file, text, name);
    }
}

/* Linkers ignore the two things that stop the loader. The flag makes dlopen() refuse the file, and
 * a relocation of a type that does not exist stops a program that needs it at its start. */
static void put_tags(const image *file) {
    enum {
        NO_DLOPEN = 0x40,
        NO_SUCH_RELOCATION = 0xFF
    };
    const uint64_t tags[TAGS][2] = {
        {14, 1},                       /* DT_SONAME */
        {4, file->start[HASH]},        /* DT_HASH */
        {5, file->start[STRINGS]},     /* DT_STRTAB */
        {10, file->size[STRINGS]},     /* DT_STRSZ */
        {6, file->start[SYMBOLS]},     /* DT_SYMTAB */
        {11, CP_ELF_SYMBOL_SIZE},      /* DT_SYMENT */
        {7, file->start[RELOCATIONS]}, /* DT_RELA */
        {8, CP_ELF_RELOCATION_SIZE},   /* DT_RELASZ */
        {9, CP_ELF_RELOCATION_SIZE},   /* DT_RELAENT */
        {0x6FFFFFFB, NO_DLOPEN},       /* DT_FLAGS_1 */
    };
    for (size_t index = 0; index < TAGS; index++)
        put(file, file->start[DYNAMIC] + CP_ELF_TAG_SIZE * index, "88", tags[index]);
    PUT(file, file->start[RELOCATIONS], "88", file->start[TEXT], NO_SUCH_RELOCATION);
}

cp_bytes cp_link_stub(cp_arena *arena, unsigned machine, const char *soname,
                      const cp_vector *functions) {
    image file = lay_out(soname, functions);
    file.bytes = cp_alloc(arena, file.total);
    if (!file.bytes)
        return (cp_bytes){0};
    put_headers(&file, machine);
    put_symbols(&file, soname, functions);
    put_tags(&file);
    return (cp_bytes){file.bytes, file.total};
}
