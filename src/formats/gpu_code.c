#include "formats/gpu_code.h"

#include "base/text.h"
#include "base/version.h"
#include "formats/byte_search.h"

#include <stdlib.h>

/* Of one file. NVIDIA's largest libraries have 24,000 fatbins in about 30 sets. */
enum {
    MOST_SETS = 512,
    MOST_IMAGES_IN_SETS = 4096,
    MOST_FATBINS = 1 << 20
};
enum {
    ALIGNMENT = 8,
    WRAPPER_SIZE = 24,
    WRAPPER_MAGIC = 0x466243B1,
    WRAPPER_OF_DEVICE_LINK = 2,
    LARGEST_EMPTY_LINK = 4096,
    LARGEST_PADDING = 4096
};

typedef struct reading {
    cp_input *input;
    cp_gpu_code code;
    size_t fatbin_count, images_in_sets;
    uint64_t next_wrapper, wrappers_end;
    uint64_t fatbin_start, fatbin_end; /* Of the last one that a search found. */
    cp_fatbin fatbin;
} reading;

int cp_compare_images(const void *a, const void *b) {
    const cp_image *left = a, *right = b;
    if (left->kind != right->kind)
        return left->kind - right->kind;
    if (left->architecture != right->architecture)
        return left->architecture - right->architecture;
    return left->suffix != right->suffix ? left->suffix - right->suffix
                                         : memcmp(left, right, sizeof *left);
}

static bool has_room(reading *file) {
    file->code.is_incomplete |= ++file->fatbin_count > MOST_FATBINS;
    return file->fatbin_count <= MOST_FATBINS;
}

static void add_fatbin(reading *file, bool is_relocatable) {
    cp_fatbin *fatbin = &file->fatbin;
    size_t size = fatbin->image_count * sizeof(cp_image);
    if (fatbin->lacks_kernels || !size)
        return;
    qsort(fatbin->images, fatbin->image_count, sizeof(cp_image), cp_compare_images);
    CP_EACH(cp_target_set, known, &file->code.sets) {
        if (known->is_relocatable == is_relocatable && known->image_count == fatbin->image_count &&
            memcmp(known->images, fatbin->images, size) == 0) {
            known->fatbin_count++;
            return;
        }
    }
    file->images_in_sets += fatbin->image_count;
    bool fits = file->code.sets.count < MOST_SETS && file->images_in_sets <= MOST_IMAGES_IN_SETS;
    cp_target_set *set = fits ? cp_alloc(file->input->arena, sizeof *set + size) : NULL;
    if (!set) {
        file->code.is_incomplete = true;
        return;
    }
    set->fatbin_count = 1;
    set->is_relocatable = is_relocatable;
    set->image_count = fatbin->image_count;
    memcpy(set->images, fatbin->images, size);
    cp_push(file->input->arena, &file->code.sets, set);
}

/* The linker lays out wrappers and fatbins in the same order, so no address is needed. */
static bool next_wrapper_is_of_device_link(reading *file) {
    for (; file->next_wrapper + WRAPPER_SIZE <= file->wrappers_end;
         file->next_wrapper += ALIGNMENT) {
        const unsigned char *wrapper = cp_input_peek(file->input, file->next_wrapper, ALIGNMENT);
        if (wrapper && cp_le32(wrapper) == WRAPPER_MAGIC) {
            file->next_wrapper += WRAPPER_SIZE;
            return cp_le32(wrapper + 4) == WRAPPER_OF_DEVICE_LINK;
        }
    }
    return false;
}

static void add_bare_image(reading *file, cp_image image) {
    file->fatbin.images[0] = image;
    file->fatbin.image_count = 1;
    file->fatbin.lacks_kernels = false;
    if (has_room(file))
        add_fatbin(file, false);
}

static uint64_t past_zeros(cp_input *input, uint64_t at, uint64_t end) {
    static const unsigned char zeros[512] = {0};
    for (size_t step = ALIGNMENT; at + ALIGNMENT <= end;) {
        const unsigned char *bytes = step <= end - at ? cp_input_peek(input, at, step) : NULL;
        if (bytes && memcmp(bytes, zeros, step) == 0) {
            at += step;
            step = at % sizeof zeros ? ALIGNMENT : sizeof zeros;
        } else if (step > ALIGNMENT) {
            step = ALIGNMENT;
        } else {
            break;
        }
    }
    return at;
}

static void read_section(reading *file, const cp_section *section) {
    uint64_t end = section->offset + section->size;
    for (uint64_t at = section->offset; at + ALIGNMENT <= end;) {
        uint64_t next = past_zeros(file->input, at, end);
        if (at == section->offset && next + ALIGNMENT > end &&
            section->size > CP_FATBIN_HEADER_SIZE) {
            file->code.is_zeroed = true;
            add_bare_image(file, (cp_image){.kind = CP_IMAGE_UNKNOWN});
            return;
        }
        file->code.is_incomplete |= next - at > LARGEST_PADDING;
        at = next;
        if (at + ALIGNMENT > end)
            return;
        if (!has_room(file) ||
            cp_fatbin_read(file->input, at, end, &file->fatbin) != CP_FORM_SOUND) {
            file->code.is_incomplete = true;
            return;
        }
        /* nvcc links device code even where there is none, for the link step's own -arch. */
        if (next_wrapper_is_of_device_link(file) &&
            file->fatbin.largest_image <= LARGEST_EMPTY_LINK)
            file->fatbin.lacks_kernels = true;
        add_fatbin(file, section->role == CP_SECTION_RELOCATABLE);
        at += (file->fatbin.size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
}

cp_image cp_target_named(const char *number) {
    cp_image image = {.architecture = (uint16_t)cp_version_parse(number).number[0]};
    const char *suffix = number + strspn(number, "0123456789");
    if (*suffix == 'a' || *suffix == 'f')
        image.suffix = *suffix;
    return image;
}

/* The ISA of the .version that comes before the .target at `offset`, or 0. */
static uint16_t isa_before(cp_input *input, uint64_t offset) {
    char text[256] = "";
    size_t size = offset < sizeof text ? (size_t)offset : sizeof text - 1;
    if (!cp_input_read(input, offset - size, text, size))
        return 0;
    for (const char *at = text + size; at > text && at[-1]; at--) {
        const char *number = cp_after(at - 1, ".version");
        cp_version isa = cp_version_parse(number ? cp_past_blanks(number) : NULL);
        if (isa.count == 2 && isa.number[0] < 100 && isa.number[1] < 100)
            return (uint16_t)(isa.number[0] * 100 + isa.number[1]);
    }
    return 0;
}

static cp_image ptx_at(cp_input *input, uint64_t offset) {
    char text[32] = "";
    uint64_t left = input->size - offset;
    cp_input_read(input, offset, text, left < sizeof text ? (size_t)left : sizeof text - 1);
    const char *rest = cp_after(text, ".target");
    const char *number = rest ? cp_after(cp_past_blanks(rest), "sm_") : NULL;
    if (!number)
        return (cp_image){0};
    cp_image image = cp_target_named(number);
    image.kind = CP_IMAGE_PTX;
    image.ptx_isa = isa_before(input, offset);
    return image;
}

enum needle {
    FATBIN,
    CUBIN,
    PTX
};
static const char *const needles[] = {CP_FATBIN_MAGIC, "\177ELF\2", ".target"};

static void found_fatbin(void *state, size_t needle, uint64_t offset) {
    reading *file = state;
    (void)needle;
    if ((offset >= file->fatbin_start && offset < file->fatbin_end) || !has_room(file) ||
        cp_fatbin_read(file->input, offset, file->input->size, &file->fatbin) != CP_FORM_SOUND)
        return;
    file->fatbin_start = offset;
    file->fatbin_end = offset + file->fatbin.size;
    add_fatbin(file, false);
}

/* An image inside a fatbin may be counted again by itself, which adds no target. */
static void found_code(void *state, size_t needle, uint64_t offset) {
    reading *file = state;
    cp_image image = {.kind = CP_IMAGE_CUBIN};
    if (needle == FATBIN)
        found_fatbin(state, needle, offset);
    else if (needle == PTX)
        image = ptx_at(file->input, offset);
    else if (offset < file->fatbin_start || offset >= file->fatbin_end)
        image.architecture = (uint16_t)cp_cubin_architecture(file->input, offset);
    if (image.architecture)
        add_bare_image(file, image);
}

cp_gpu_code cp_read_gpu_code(cp_input *input, const cp_vector *sections) {
    reading file = {.input = input};
    bool has_relocatable = false, has_only_segments = false;
    CP_EACH(const cp_section, section, sections) {
        has_relocatable |= section->role == CP_SECTION_RELOCATABLE;
        has_only_segments |= section->role == CP_SECTION_SEGMENT;
        if (section->role == CP_SECTION_WRAPPERS) {
            file.next_wrapper = section->offset;
            file.wrappers_end = section->offset + section->size;
        }
    }
    /* With -rdc the device link has work to do, and its result holds the kernels. */
    if (has_relocatable)
        file.wrappers_end = 0;
    CP_EACH(const cp_section, section, sections) {
        if (section->role == CP_SECTION_FATBINS || section->role == CP_SECTION_RELOCATABLE)
            read_section(&file, section);
    }
    if (has_only_segments)
        cp_search_bytes(
            input, sections,
            &(cp_byte_search){1U << CP_SECTION_SEGMENT, needles, 1, found_fatbin, &file});
    return file.code;
}

cp_gpu_code cp_search_gpu_code(cp_input *input, const cp_vector *sections) {
    reading file = {.input = input};
    cp_search_bytes(input, sections,
                    &(cp_byte_search){1U << CP_SECTION_DATA | 1U << CP_SECTION_STRINGS, needles,
                                      CP_COUNT(needles), found_code, &file});
    return file.code;
}
