/* Values in small text files: pyvenv.cfg, the kernel's reports, version.json. */
#ifndef CP_SETTINGS_H
#define CP_SETTINGS_H

#include "base/version.h"

/* The trimmed value on the last line that reads "KEY SEPARATOR VALUE", or NULL. */
const char *cp_setting(cp_arena *arena, const char *text, const char *key, char separator);

/* The release in a toolkit's version.json. */
cp_version cp_manifest_version(const char *json);

#endif
