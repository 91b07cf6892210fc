#include "formats/pe.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    cp_input input;
    cp_binary binary;
    cp_vector imports = {0}, exports = {0};
    open_sample(given, &input);
    cp_pe_read(&input, &binary);
    if (binary.form != CP_FORM_SOUND)
        return;
    use_text(cp_pe_read_version(&input, &binary).description);
    if (cp_pe_read_imports(&input, &binary, &imports))
        use_imports(&imports);
    if (cp_pe_read_exports(&input, &binary, &exports))
        use_texts(&exports);
    use_binary(&binary);
}
