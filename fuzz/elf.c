#include "formats/elf.h"
#include "formats/elf_notes.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    cp_input input;
    cp_binary binary;
    cp_vector imports = {0}, exports = {0}, versions = {0};
    open_sample(given, &input);
    cp_elf_read(&input, cp_native_processor()->elf_machine, &binary);
    if (binary.form != CP_FORM_SOUND)
        return;
    use_binary(&binary);
    use_text(cp_elf_build_id(&input, &binary));
    cp_vector branches = cp_elf_served_branches(&input, &binary);
    use_texts(&branches);
    cp_elf_is_stub(&input, &binary);
    if (cp_elf_read_imports(&input, &binary, &imports))
        use_imports(&imports);
    if (cp_elf_read_exports(&input, &binary, &exports))
        use_texts(&exports);
    if (cp_elf_read_versions(&input, &binary, &versions))
        use_texts(&versions);
}
