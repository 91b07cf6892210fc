#include "formats/settings.h"

#include "base/text.h"

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

/* What follows "#define NAME ", or NULL. */
static const char *definition_of(const char *header, const char *name) {
    for (const char *at = header; (at = strchr(at, '#')) != NULL; at++) {
        const char *rest = cp_after(skip_blanks(at + 1), "define");
        rest = rest && rest != skip_blanks(rest) ? cp_after(skip_blanks(rest), name) : NULL;
        if (rest && rest != skip_blanks(rest))
            return skip_blanks(rest);
    }
    return NULL;
}

/* The macro's number, or -1. TensorRT defines each as another macro, so one such step is taken. */
static int macro_value(cp_arena *arena, const char *header, const char *name) {
    const char *text = definition_of(header, name);
    if (text && *text != '(' && !cp_is_digit(*text))
        text = definition_of(header, cp_copy_n(arena, text, strcspn(text, " \t\r\n/")));
    cp_version number = cp_version_parse(text ? text + (*text == '(') : NULL);
    return number.count ? number.number[0] : -1;
}

cp_version cp_macros_version(cp_arena *arena, const char *header, const char *macros) {
    cp_version version = {0};
    CP_EACH_WORD(arena, macro, macros) {
        const char *divisors = macro;
        const char *name = cp_next_field(arena, &divisors, "/");
        int value = name ? macro_value(arena, header, name) : -1;
        if (value < 0 || version.count == CP_VERSION_NUMBERS)
            break;
        if (!*divisors)
            version.number[version.count++] = value;
        CP_EACH_FIELD(arena, field, divisors, "/") {
            int divisor = cp_version_parse(field).number[0];
            if (!divisor || version.count == CP_VERSION_NUMBERS)
                break;
            version.number[version.count++] = value / divisor;
            value %= divisor;
        }
    }
    return version;
}

bool cp_defines_all(cp_arena *arena, const char *header, const char *macros) {
    CP_EACH_FIELD(arena, name, macros, " /") {
        const char *text = cp_is_digit(*name) ? "0\n" : definition_of(header, name);
        if (!text || !cp_is_digit(*text) || !strchr(text, '\n'))
            return false;
    }
    return true;
}

const char *cp_setting(cp_arena *arena, const char *text, const char *key, char separator) {
    const char *value = NULL;
    for (const char *line = text; line && *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        const char *rest = cp_after_any_case(line, key);
        if (rest && *skip_blanks(rest) == separator)
            value = skip_blanks(rest) + 1;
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
