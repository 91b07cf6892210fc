/* A module of a Python package. */
#include "formats/python_source.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    const char *text = text_of(given);
    cp_python_source source = cp_python_source_read(given.arena, text);
    CP_EACH(const cp_python_import, import, &source.imports) {
        REQUIRE(*import->name && !strpbrk(import->name, " \n,") && import->when < CP_RUNS_UNSEEN);
    }
    CP_EACH(const cp_python_load, load, &source.loads) {
        REQUIRE(strstr(text, load->name));
    }
}
