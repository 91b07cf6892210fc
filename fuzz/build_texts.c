#include "formats/c_headers.h"
#include "formats/scripts.h"
#include "support/fuzz.h"

#include <string.h>

void fuzz(sample given) {
    const char *text = text_of(given);
    cp_function_names functions = {0};
    cp_vector words = {0}, commands = {0};
    cp_header_functions(given.arena, text, "cu", &functions);
    CP_EACH(const char, name, &functions.names) {
        REQUIRE(strncmp(name, "cu", 2) == 0);
    }
    cp_compiler_bounds bounds = cp_header_compiler_bounds(text);
    REQUIRE(bounds.gcc >= 0 && bounds.clang >= 0);
    cp_script_interpreter(given.arena, text, &words);
    cp_shell_commands(given.arena, text, &commands);
    CP_EACH(const cp_vector, command, &commands) {
        CP_EACH(const char, word, command) {
            REQUIRE(*word && strlen(word) <= given.size);
        }
    }
}
