#include "formats/containers.h"
#include "formats/gpu_file.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    cp_input input;
    const char *machine = NULL;
    open_sample(given, &input);
    cp_form archive = cp_archive_check(&input, cp_native_processor()->elf_machine, &machine),
            bitcode = cp_bitcode_check(&input);
    cp_gpu_file kernels = cp_read_gpu_file(&input);
    REQUIRE(kernels.form != CP_FORM_OTHER || !kernels.code.sets.count);
    REQUIRE(archive != CP_FORM_FOREIGN || machine);
    REQUIRE(archive == CP_FORM_OTHER || bitcode == CP_FORM_OTHER);
}
