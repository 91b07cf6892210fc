#include "formats/settings.h"

#include "base/text.h"

const char *cp_setting(cp_arena *arena, const char *text, const char *key, char separator) {
    const char *value = NULL;
    for (const char *line = text; line && *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        const char *rest = cp_after_any_case(line, key);
        if (rest && *cp_past_blanks(rest) == separator)
            value = cp_past_blanks(rest) + 1;
    }
    return value ? cp_trim(arena, cp_copy_n(arena, value, strcspn(value, "\r\n"))) : NULL;
}

cp_version cp_manifest_version(const char *json) {
    const char *toolkit = strstr(json, "\"cuda\"");
    const char *key = toolkit ? strstr(toolkit, "\"version\"") : NULL;
    if (!key)
        return (cp_version){0};
    key += strlen("\"version\"");
    return cp_version_parse(key + strspn(key, " \t\r\n:\""));
}
