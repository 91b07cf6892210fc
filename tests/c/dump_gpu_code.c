/* Prints what the readers see of a file's GPU code, for comparison with cuobjdump.
 *
 * dump_gpu_code FILE */
#include "base/text.h"
#include "catalog/compatibility.h"
#include "catalog/processors.h"
#include "formats/elf.h"
#include "formats/pe.h"
#include "formats/strings.h"

#include <stdio.h>

/* Every image of every fatbin, with those that hold no kernel. */
static void print_images(cp_input *input, const cp_section *section) {
    static const char *const kinds[] = {"elf", "ptx", "nvvm", "unknown"};
    static cp_fatbin fatbin;
    uint64_t end = section->offset + section->size;
    for (uint64_t at = section->offset; at < end; at = (at + 8) / 8 * 8) {
        if (cp_fatbin_read(input, at, end, &fatbin) != CP_FORM_SOUND)
            continue;
        for (const cp_image *image = fatbin.images; image < fatbin.images + fatbin.image_count;
             image++)
            printf("image\t%s sm_%d%.1s %d\n", kinds[image->kind], image->architecture,
                   &image->suffix, image->ptx_isa);
        at += fatbin.size - 1;
    }
}

static void print_targets(cp_arena *arena, const char *key, cp_gpu_code code) {
    cp_vector targets = cp_targets_of(arena, &code);
    CP_EACH(const cp_image, image, &targets) {
        printf("%s\t%s\n", key, cp_target_name(arena, *image));
    }
}

static bool is_any_name(const char *file_name) {
    return cp_after(file_name, "lib") || cp_ends_with(file_name, ".dll");
}

static void dump(cp_input *input) {
    cp_binary binary;
    cp_elf_read(input, cp_native_processor()->elf_machine, &binary);
    if (binary.form == CP_FORM_OTHER)
        cp_pe_read(input, &binary);
    if (binary.form != CP_FORM_SOUND)
        return;
    cp_vector sections = cp_read_sections(input, &binary);
    CP_EACH(const cp_section, section, &sections) {
        if (section->role == CP_SECTION_FATBINS || section->role == CP_SECTION_RELOCATABLE)
            print_images(input, section);
    }
    print_targets(input->arena, "target", cp_read_gpu_code(input, &sections));
    print_targets(input->arena, "elsewhere", cp_search_gpu_code(input, &sections));
    cp_strings strings = cp_read_strings(input, &binary, &sections, is_any_name);
    CP_EACH(const char, name, &strings.libraries) {
        printf("names\t%s\n", name);
    }
    if (strings.has_static_runtime)
        printf("runtime\t%d\n", strings.runtime_major);
}

int main(int count, char **arguments) {
    cp_arena arena = {0};
    cp_file file;
    cp_input input;
    if (count != 2 || !cp_os_open(&arena, arguments[1], NULL, &file))
        return 2;
    cp_input_from_file(&input, &arena, &file);
    dump(&input);
    cp_os_close(&file);
    int status = arena.fault != CUPATH_OK;
    cp_arena_free(&arena);
    return status;
}
