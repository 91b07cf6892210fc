/* pyvenv.cfg, the kernel's reports and a toolkit's version.json. */
#include "formats/settings.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    const char *text = text_of(given);
    const char *value = given.size % 2 ? cp_setting(given.arena, text, "home", '=')
                                       : cp_setting(given.arena, text, "Model", ':');
    REQUIRE(!value || (!strchr(value, '\n') && *value != ' ' && strstr(text, value)));
    REQUIRE(cp_manifest_version(text).count <= CP_VERSION_NUMBERS);
}
