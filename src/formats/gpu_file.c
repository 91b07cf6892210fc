#include "formats/gpu_file.h"

#include "base/text.h"
#include "base/version.h"
#include "formats/byte_search.h"
#include "formats/containers.h"
#include "formats/elf_layout.h"

enum {
    ELF_OBJECT = 1,
    LONGEST_PTX_START = 64 << 10 /* Only comments come before .version and .target. */
};

static cp_vector whole_file(cp_input *input, cp_section_role role) {
    cp_vector sections = {0};
    cp_push(input->arena, &sections, CP_MAKE(input->arena, cp_section, role, 0, input->size));
    return sections;
}

static cp_gpu_code code_of(cp_arena *arena, cp_image image) {
    cp_gpu_code code = {0};
    cp_target_set *set = cp_alloc(arena, sizeof *set + sizeof image);
    if (set) {
        set->fatbin_count = set->image_count = 1;
        set->images[0] = image;
    }
    cp_push(arena, &code.sets, set);
    return code;
}

/* ---- What the compiler wrote about itself ---- */

typedef struct notes {
    cp_input *input;
    int major;
    char suffix;
} notes;

/* The last is a function that objects call since CUDA 13, where their cubins may be compressed. */
static const char *const marks[] = {"tools, release ", "-arch sm_", "__cudaGetKernel"};

static void found_mark(void *state, size_t mark, uint64_t offset) {
    notes *found = state;
    char text[5] = "";
    cp_input_read(found->input, offset + strlen(marks[mark]), text, sizeof text - 1);
    int major = mark == 0 ? cp_version_parse(text).number[0] : mark == 2 ? 13 : 0;
    found->major = major > found->major && major < 100 ? major : found->major;
    if (mark == 1)
        found->suffix = cp_target_named(text).suffix;
}

static notes read_notes(cp_input *input) {
    notes found = {.input = input};
    cp_vector all = whole_file(input, CP_SECTION_DATA);
    cp_search_bytes(
        input, &all,
        &(cp_byte_search){1U << CP_SECTION_DATA, marks, CP_COUNT(marks), found_mark, &found});
    return found;
}

/* ---- Objects, alone and in a static library ---- */

static size_t read_part(cp_arena *arena, const cp_packed_file *part, uint64_t offset, void *buffer,
                        size_t least, size_t most) {
    (void)arena;
    (void)least;
    return cp_input_read(part->archive, *(const uint64_t *)part->member + offset, buffer, most)
               ? most
               : 0;
}

static bool holds_section_table(const unsigned char *header, uint64_t size) {
    uint64_t table = cp_le64(header + 40);
    return table <= size && (size - table) / CP_ELF_SECTION_SIZE >= cp_le16(header + 60);
}

/* Appends the sections of the object at `start`, with their offsets in the whole file. */
static cp_form add_object(cp_input *input, uint64_t start, uint64_t size, cp_vector *sections,
                          bool *is_incomplete) {
    unsigned char header[CP_ELF_HEADER_SIZE];
    if (!cp_input_read(input, start, header, sizeof header) ||
        memcmp(header, "\177ELF\2\1", 6) != 0 || cp_le16(header + 16) != ELF_OBJECT)
        return CP_FORM_OTHER;
    if (!holds_section_table(header, size))
        return CP_FORM_TRUNCATED;
    /* The count is elsewhere if it does not fit in 16 bits. */
    *is_incomplete |= !cp_le16(header + 60);
    cp_input object;
    cp_input_from_packed(&object, input->arena, (cp_packed_file){read_part, input, &start},
                         (cp_file_info){.size = size});
    cp_vector own = cp_read_sections(&object, &(cp_binary){.elf = &(cp_elf_layout){0}});
    CP_EACH(cp_section, section, &own) {
        section->offset += start;
        /* Wrappers go with the fatbins of their own object alone. */
        if (section->role == CP_SECTION_FATBINS || section->role == CP_SECTION_RELOCATABLE ||
            (section->role == CP_SECTION_WRAPPERS && !start))
            cp_push(input->arena, sections, section);
    }
    return CP_FORM_SOUND;
}

static cp_form add_objects(cp_input *input, cp_vector *sections, bool *is_incomplete) {
    const unsigned char *magic = cp_input_peek(input, 0, CP_AR_MAGIC_SIZE);
    if (!magic || memcmp(magic, "!<arch>\n", CP_AR_MAGIC_SIZE) != 0)
        return add_object(input, 0, input->size, sections, is_incomplete);
    for (cp_ar_member member = {.next = CP_AR_MAGIC_SIZE}; member.next < input->size;) {
        cp_form form = cp_read_ar_member(input, member.next, &member);
        if (form != CP_FORM_SOUND)
            return form;
        if (add_object(input, member.start, member.size, sections, is_incomplete) ==
            CP_FORM_TRUNCATED)
            return CP_FORM_DAMAGED;
    }
    const char *processor;
    return cp_archive_check(input, 0, &processor) == CP_FORM_TRUNCATED ? CP_FORM_TRUNCATED
                                                                       : CP_FORM_SOUND;
}

/* ---- PTX ---- */

/* What follows the directive, if that is the next thing but for blanks and comments. */
static const char *after_directive(const char *text, const char *directive) {
    for (; text && *(text += strspn(text, " \t\r\n")) == '/';) {
        const char *end = text[1] == '/' ? strchr(text, '\n') : strstr(text, "*/");
        text = end ? end + 1 + (*end == '*') : NULL;
    }
    text = text ? cp_after(text, directive) : NULL;
    return text ? cp_past_blanks(text) : NULL;
}

static cp_gpu_file read_ptx(cp_input *input) {
    const char *text = input->size ? cp_input_text(input, LONGEST_PTX_START) : NULL;
    const char *version = after_directive(text, ".version");
    if (!version)
        return (cp_gpu_file){.form = CP_FORM_OTHER};
    const char *target = after_directive(version + strspn(version, "0123456789."), ".target");
    target = target ? strstr(target, "sm_") : NULL;
    cp_version isa = cp_version_parse(version);
    cp_image image = cp_target_named(target ? target + strlen("sm_") : "");
    if (!image.architecture || isa.count != 2 || isa.number[0] > 99 || isa.number[1] > 99)
        return (cp_gpu_file){.form = CP_FORM_DAMAGED};
    image.kind = CP_IMAGE_PTX;
    image.ptx_isa = (uint16_t)(isa.number[0] * 100 + isa.number[1]);
    return (cp_gpu_file){.code = code_of(input->arena, image)};
}

cp_gpu_file cp_read_gpu_file(cp_input *input) {
    unsigned char header[CP_ELF_HEADER_SIZE] = {0};
    int cubin = cp_cubin_architecture(input, 0);
    cp_input_read(input, 0, header, cubin ? sizeof header : strlen(CP_FATBIN_MAGIC));
    if (cubin && !holds_section_table(header, input->size))
        return (cp_gpu_file){.form = CP_FORM_TRUNCATED};
    if (cubin) {
        notes found = read_notes(input);
        cp_image image = {(uint16_t)cubin, .kind = CP_IMAGE_CUBIN, .suffix = found.suffix};
        return (cp_gpu_file){.code = code_of(input->arena, image), .major = found.major};
    }
    bool is_fatbin = memcmp(header, CP_FATBIN_MAGIC, strlen(CP_FATBIN_MAGIC)) == 0,
         is_incomplete = false;
    cp_vector sections = is_fatbin ? whole_file(input, CP_SECTION_FATBINS) : (cp_vector){0};
    cp_form form = is_fatbin ? CP_FORM_SOUND : add_objects(input, &sections, &is_incomplete);
    if (form != CP_FORM_SOUND)
        return form == CP_FORM_OTHER ? read_ptx(input) : (cp_gpu_file){.form = form};
    cp_gpu_file file = {.code = cp_read_gpu_code(input, &sections)};
    file.form = is_fatbin && file.code.is_incomplete ? CP_FORM_DAMAGED : CP_FORM_SOUND;
    file.code.is_incomplete |= is_incomplete;
    file.major = file.code.sets.count ? read_notes(input).major : 0;
    return file;
}
