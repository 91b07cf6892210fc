/* Values in small text files: version macros, pyvenv.cfg, the kernel's reports, version.json. */
#ifndef CP_SETTINGS_H
#define CP_SETTINGS_H

#include "base/version.h"

/* The version that a header's `macros` spell, in the notation of cp_product.version_macros. */
cp_version cp_macros_version(cp_arena *arena, const char *header, const char *macros);

/* Whether the start of a header defines each of those macros on a whole line. */
bool cp_defines_all(cp_arena *arena, const char *header, const char *macros);

/* The trimmed value on the last line that reads "KEY SEPARATOR VALUE", or NULL. */
const char *cp_setting(cp_arena *arena, const char *text, const char *key, char separator);

/* The release in a toolkit's version.json. */
cp_version cp_manifest_version(const char *json);

#endif
