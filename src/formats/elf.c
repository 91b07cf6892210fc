/* Offsets and numbers are those of the System V gABI for 64-bit little-endian files. */
#include "formats/elf_layout.h"

#include <string.h>

enum {
    NEED_SIZE = 16, /* Of a library's record, and of each of its versions'. */
    DEFINITION_SIZE = 20,
};
enum {
    MOST_SEGMENTS = 1024,
    MOST_ENTRIES = 8192,
    MOST_VERSION_RECORDS = 4096,
    LONGEST_NAME = 4096,
    LONGEST_PATH_LIST = 1 << 18,
    NAME_BYTES = 1 << 20
};

enum {
    TAG_END = 0,
    TAG_NEEDED = 1
};
enum {
    FLAG_NO_DEFAULT_DIRS = 0x800,
    FLAG_PROGRAM = 0x8000000
};

static const char *machine_name(unsigned machine, bool is_64_bit) {
    switch (machine) {
    case 3:
        return "32-bit x86";
    case 21:
        return "64-bit PowerPC";
    case 40:
        return "32-bit Arm";
    case 62:
        return is_64_bit ? "x86-64" : "32-bit x86";
    case 183:
        return is_64_bit ? "64-bit Arm" : "32-bit Arm";
    default:
        return "another processor";
    }
}

cp_form cp_elf_identify(cp_input *input, uint64_t offset, unsigned processor,
                        const char **machine) {
    unsigned char start[20];
    if (!cp_input_read(input, offset, start, 4) || memcmp(start, "\177ELF", 4) != 0)
        return CP_FORM_OTHER;
    if (!cp_input_read(input, offset, start, sizeof start))
        return CP_FORM_TRUNCATED;
    bool is_64_bit = start[4] == 2, is_little_endian = start[5] == 1;
    unsigned number = is_little_endian ? cp_le16(start + 18) : 0;
    *machine = machine_name(number, is_64_bit);
    return is_64_bit && number == processor ? CP_FORM_SOUND : CP_FORM_FOREIGN;
}

/* The entries of the dynamic section that occur once. */
typedef enum slot {
    HASH,
    STRINGS,
    SYMBOLS,
    RELOCATIONS_SIZE,
    STRINGS_SIZE,
    SONAME,
    RPATH,
    RUNPATH,
    GNU_HASH,
    SYMBOL_VERSIONS,
    FLAGS_1,
    VERSIONS_DEFINED,
    VERSIONS_NEEDED,
    SLOT_COUNT
} slot;

static const uint32_t tag_of[SLOT_COUNT] = {
    [HASH] = 4,
    [STRINGS] = 5,
    [SYMBOLS] = 6,
    [RELOCATIONS_SIZE] = 8,
    [STRINGS_SIZE] = 10,
    [SONAME] = 14,
    [RPATH] = 15,
    [RUNPATH] = 29,
    [GNU_HASH] = 0x6FFFFEF5,
    [SYMBOL_VERSIONS] = 0x6FFFFFF0,
    [FLAGS_1] = 0x6FFFFFFB,
    [VERSIONS_DEFINED] = 0x6FFFFFFC,
    [VERSIONS_NEEDED] = 0x6FFFFFFE,
};

typedef struct reading {
    cp_input *input;
    cp_binary *binary;
    bool has[SLOT_COUNT];
    uint64_t value[SLOT_COUNT];
    size_t needed_count;
    size_t records_left; /* Version records link to each other, so a budget ends any cycle. */
    size_t name_bytes;   /* Names may overlap, so only a budget bounds their total. */
} reading;

/* The file offset of the table whose address is in that slot. */
static uint64_t table_offset(const reading *file, slot table) {
    const cp_elf_layout *layout = file->binary->elf;
    uint64_t address = file->value[table];
    if (!file->has[table])
        return CP_ELF_NOWHERE;
    for (size_t index = 0; index < layout->segment_count; index++) {
        cp_elf_segment segment = cp_elf_segment_at(layout, index);
        if (segment.type == CP_ELF_LOAD && address >= segment.address &&
            address - segment.address < segment.size)
            return segment.offset + (address - segment.address);
    }
    file->binary->form = CP_FORM_DAMAGED;
    return CP_ELF_NOWHERE;
}

static const char *string_at(reading *file, uint64_t index, uint64_t limit) {
    const cp_elf_layout *layout = file->binary->elf;
    bool is_readable = file->binary->form == CP_FORM_SOUND && index < layout->strings_size &&
                       index < file->input->size;
    const char *text =
        is_readable ? cp_input_string(file->input, layout->strings + index, limit) : NULL;
    if (!text || (file->name_bytes += strlen(text)) > NAME_BYTES)
        file->binary->form = CP_FORM_DAMAGED;
    return text ? text : "";
}

static const char *string_in(reading *file, slot entry, uint64_t limit) {
    return file->has[entry] ? string_at(file, file->value[entry], limit) : NULL;
}

/* It lasts until the next read. */
static const unsigned char *record_at(reading *file, uint64_t offset, size_t size) {
    if (file->binary->form != CP_FORM_SOUND || offset == CP_ELF_NOWHERE)
        return NULL;
    const unsigned char *record =
        file->records_left-- ? cp_input_peek(file->input, offset, size) : NULL;
    if (!record)
        file->binary->form = CP_FORM_DAMAGED;
    return record;
}

static uint64_t next_record(uint64_t offset, const unsigned char *link) {
    return cp_le32(link) ? offset + cp_le32(link) : CP_ELF_NOWHERE;
}

static void read_versions_needed(reading *file) {
    cp_arena *arena = file->input->arena;
    const unsigned char *record;
    for (uint64_t at = table_offset(file, VERSIONS_NEEDED);
         (record = record_at(file, at, NEED_SIZE));) {
        uint64_t inner = next_record(at, record + 8);
        at = next_record(at, record + 12);
        const char *library = string_at(file, cp_le32(record + 4), LONGEST_NAME);
        while ((record = record_at(file, inner, NEED_SIZE)) != NULL) {
            cp_version_need *need = CP_NEW(arena, cp_version_need);
            if (!need)
                return;
            inner = next_record(inner, record + 12);
            *need = (cp_version_need){.file = library,
                                      .index = cp_le16(record + 6),
                                      .weak = (cp_le16(record + 4) & 2) != 0};
            need->name = string_at(file, cp_le32(record + 8), LONGEST_NAME);
            cp_push(arena, &file->binary->version_needs, need);
        }
    }
}

/* With `names` NULL it only checks the records, which spares reading the strings. */
static void read_versions_defined(reading *file, cp_vector *names) {
    const cp_elf_layout *layout = file->binary->elf;
    const unsigned char *record;
    for (uint64_t at = layout->versions; (record = record_at(file, at, DEFINITION_SIZE));) {
        uint64_t name_at = next_record(at, record + 12);
        at = next_record(at, record + 16);
        record = record_at(file, name_at, 4);
        if (record && cp_le32(record) >= layout->strings_size)
            file->binary->form = CP_FORM_DAMAGED;
        else if (record && names)
            cp_push(file->input->arena, names, string_at(file, cp_le32(record), LONGEST_NAME));
    }
}

bool cp_elf_read_versions(cp_input *input, const cp_binary *binary, cp_vector *names) {
    cp_binary judged = *binary;
    reading file = {.input = input, .binary = &judged, .records_left = MOST_VERSION_RECORDS};
    read_versions_defined(&file, names);
    return judged.form == CP_FORM_SOUND;
}

/* NULL at the end of the dynamic section. */
static const unsigned char *entry_at(reading *file, cp_elf_segment dynamic, uint64_t index) {
    const unsigned char *entry =
        index < dynamic.size / CP_ELF_TAG_SIZE
            ? cp_input_peek(file->input, dynamic.offset + index * CP_ELF_TAG_SIZE, CP_ELF_TAG_SIZE)
            : NULL;
    return entry && cp_le64(entry) != TAG_END ? entry : NULL;
}

static void read_needed(reading *file, cp_elf_segment dynamic) {
    cp_map seen = {0};
    const unsigned char *entry;
    cp_map_reserve(file->input->arena, &seen, file->needed_count);
    for (uint64_t index = 0, left = file->needed_count;
         left && (entry = entry_at(file, dynamic, index)); index++) {
        if (cp_le64(entry) != TAG_NEEDED)
            continue;
        left--;
        const char *name = string_at(file, cp_le64(entry + 8), LONGEST_NAME);
        if (cp_map_add(file->input->arena, &seen, name, name))
            cp_push(file->input->arena, &file->binary->needed, name);
    }
}

/* As for the loader, the last entry of each tag counts. */
static void fill_slots(reading *file, cp_elf_segment dynamic) {
    const unsigned char *entry;
    for (uint64_t index = 0; (entry = entry_at(file, dynamic, index)); index++) {
        slot found = 0;
        while (found < SLOT_COUNT && tag_of[found] != cp_le64(entry))
            found++;
        if (found < SLOT_COUNT) {
            file->has[found] = true;
            file->value[found] = cp_le64(entry + 8);
        }
        file->needed_count += cp_le64(entry) == TAG_NEEDED;
    }
}

static void read_dynamic(cp_input *input, cp_binary *binary, cp_elf_segment dynamic) {
    reading file = {.input = input, .binary = binary, .records_left = MOST_VERSION_RECORDS};
    if (dynamic.size / CP_ELF_TAG_SIZE > MOST_ENTRIES ||
        !cp_input_holds(input, dynamic.offset, dynamic.size)) {
        binary->form = CP_FORM_DAMAGED;
        return;
    }
    fill_slots(&file, dynamic);

    cp_elf_layout *layout = binary->elf;
    layout->strings = table_offset(&file, STRINGS);
    layout->symbols = table_offset(&file, SYMBOLS);
    layout->hash = table_offset(&file, HASH);
    layout->gnu_hash = table_offset(&file, GNU_HASH);
    layout->symbol_versions = table_offset(&file, SYMBOL_VERSIONS);
    layout->versions = table_offset(&file, VERSIONS_DEFINED);
    layout->strings_size = file.value[STRINGS_SIZE];
    layout->relocations_size = file.value[RELOCATIONS_SIZE];

    read_needed(&file, dynamic);
    binary->soname = string_in(&file, SONAME, LONGEST_NAME);
    binary->rpath = string_in(&file, RPATH, LONGEST_PATH_LIST);
    binary->runpath = string_in(&file, RUNPATH, LONGEST_PATH_LIST);
    binary->skips_default_dirs = (file.value[FLAGS_1] & FLAG_NO_DEFAULT_DIRS) != 0;
    binary->is_library = !(file.value[FLAGS_1] & FLAG_PROGRAM);
    /* No loader gets far without these: their absence means the section was overwritten. */
    if (layout->strings == CP_ELF_NOWHERE || layout->symbols == CP_ELF_NOWHERE)
        binary->form = CP_FORM_DAMAGED;
    read_versions_defined(&file, NULL);
    read_versions_needed(&file);
}

static cp_form read_segments(cp_input *input, const unsigned char *header, cp_elf_layout *layout) {
    size_t count = cp_le16(header + 56);
    if (count > MOST_SEGMENTS || (count && cp_le16(header + 54) != CP_ELF_SEGMENT_SIZE))
        return CP_FORM_DAMAGED;
    layout->segments = cp_input_slice(input, cp_le64(header + 32), count * CP_ELF_SEGMENT_SIZE);
    if (!layout->segments)
        return CP_FORM_TRUNCATED;
    layout->segment_count = count;
    for (size_t index = 0; index < count; index++) {
        cp_elf_segment segment = cp_elf_segment_at(layout, index);
        if (segment.type == CP_ELF_LOAD && segment.size &&
            !cp_input_holds(input, segment.offset, segment.size))
            return CP_FORM_TRUNCATED;
    }
    /* The section table usually comes last, so it shows a cut that spared the segments. */
    uint64_t sections_size = (uint64_t)cp_le16(header + 58) * cp_le16(header + 60);
    if (sections_size && !cp_input_holds(input, cp_le64(header + 40), sections_size))
        return CP_FORM_TRUNCATED;
    return CP_FORM_SOUND;
}

void cp_elf_read(cp_input *input, unsigned processor, cp_binary *binary) {
    unsigned char header[CP_ELF_HEADER_SIZE];
    *binary = (cp_binary){0};
    binary->form = cp_elf_identify(input, 0, processor, &binary->machine);
    if (binary->form != CP_FORM_SOUND)
        return;
    binary->elf = CP_NEW(input->arena, cp_elf_layout);
    if (!binary->elf || !cp_input_read(input, 0, header, sizeof header)) {
        binary->form = CP_FORM_TRUNCATED;
        return;
    }
    cp_elf_layout *layout = binary->elf;
    layout->strings = layout->symbols = layout->symbol_versions = CP_ELF_NOWHERE;
    layout->hash = layout->gnu_hash = layout->versions = CP_ELF_NOWHERE;
    binary->form = read_segments(input, header, layout);

    cp_elf_segment dynamic = {0}, interpreter = {0};
    for (size_t index = 0; index < layout->segment_count; index++) {
        cp_elf_segment segment = cp_elf_segment_at(layout, index);
        if (segment.type == CP_ELF_DYNAMIC)
            dynamic = segment;
        if (segment.type == CP_ELF_INTERPRETER)
            interpreter = segment;
    }
    if (binary->form == CP_FORM_SOUND && interpreter.size)
        binary->interpreter = cp_input_string(input, interpreter.offset, LONGEST_NAME);
    if (binary->form == CP_FORM_SOUND && dynamic.size)
        read_dynamic(input, binary, dynamic);
    binary->is_library &= cp_le16(header + 16) == CP_ELF_SHARED_OBJECT;
}
