#include "catalog/compatibility.h"
#include "catalog/processors.h"
#include "formats/elf.h"
#include "formats/pe.h"
#include "formats/strings.h"
#include "support/fuzz.h"

static bool is_wanted(const char *file_name) {
    return cp_after(file_name, "lib") || cp_after(file_name, "cu");
}

static void use_code(cp_arena *arena, cp_gpu_code code) {
    cp_vector targets = cp_targets_of(arena, &code);
    CP_EACH(const cp_image, image, &targets) {
        use_text(cp_target_name(arena, *image));
    }
    cp_code_verdict verdict = cp_judge_code(&code, 90, 535);
    REQUIRE(verdict.running_count <= verdict.fatbin_count);
    REQUIRE(!code.is_incomplete || (cp_may_run(verdict.fit) && !verdict.is_partial));
}

static void use_sections(cp_input *input, const cp_binary *binary, const cp_vector *sections) {
    use_code(input->arena, cp_read_gpu_code(input, sections));
    use_code(input->arena, cp_search_gpu_code(input, sections));
    cp_strings strings = cp_read_strings(input, binary, sections, is_wanted);
    use_texts(&strings.libraries);
}

void fuzz(sample given) {
    cp_input input;
    cp_binary binary;
    open_sample(given, &input);
    cp_elf_read(&input, cp_native_processor()->elf_machine, &binary);
    if (binary.form == CP_FORM_OTHER)
        cp_pe_read(&input, &binary);
    if (binary.form == CP_FORM_SOUND) {
        cp_vector sections = cp_read_sections(&input, &binary);
        use_sections(&input, &binary, &sections);
    } else if (binary.form == CP_FORM_OTHER) {
        /* Any other sample is a section, which gets the fuzzer to the fatbins sooner. */
        cp_section code = {CP_SECTION_FATBINS, 0, input.size},
                   data = {CP_SECTION_STRINGS, 0, input.size};
        use_sections(&input, &binary, &(cp_vector){(void *[]){&code, &data}, 2, 2});
    }
}
