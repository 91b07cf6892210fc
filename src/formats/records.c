#include "formats/records.h"

#include "base/text.h"

#include <stdlib.h>

static char canonical(char c) {
    return (char)(c == '-' || c == '.' ? '_' : cp_lower(c));
}

const char *cp_dist_info_version(cp_arena *arena, const char *entry, const char *package,
                                 int *number) {
    static const char suffix[] = ".dist-info";
    int found = 0;
    for (; *package; package++) {
        if (*package == '#' && cp_is_digit(*entry)) {
            found = cp_version_parse(entry).number[0];
            entry += strspn(entry, "0123456789");
        } else if (*entry == *package || (*entry && canonical(*entry) == canonical(*package))) {
            entry++;
        } else {
            return NULL;
        }
    }
    if (entry[0] != '-' || !cp_is_digit(entry[1]) || !cp_ends_with(entry, suffix))
        return NULL;
    *number = found;
    return cp_copy_n(arena, entry + 1, strlen(entry + 1) - strlen(suffix));
}

const char *cp_conda_record_name(cp_arena *arena, const char *entry) {
    size_t length = cp_ends_with(entry, ".json") ? strlen(entry) : 0;
    for (int dashes = 0; length && dashes < 2;)
        dashes += entry[--length] == '-';
    return length ? cp_copy_n(arena, entry, length) : NULL;
}

cp_version cp_conda_record_version(const char *entry, const char *package) {
    const char *rest = cp_after(entry, package);
    /* Neither a version nor a build string holds a dash, so a third one belongs to a longer name.
     */
    if (!rest || *rest != '-' || strchr(rest + 1, '-') != strrchr(rest, '-') ||
        !cp_ends_with(rest, ".json"))
        return (cp_version){0};
    return cp_version_parse(rest + 1);
}

/* A CSV field in quotes, where two quotes stand for one. */
static const char *unquote(cp_arena *arena, const char *field, size_t length) {
    char *text = cp_alloc(arena, length + 1);
    for (size_t in = 1, out = 0; text && in + 1 < length; in++) {
        text[out++] = field[in];
        in += field[in] == '"';
    }
    return text ? text : "";
}

bool cp_record_next(cp_arena *arena, const char **rest, cp_record_row *row) {
    for (const char *line; (line = cp_next_field(arena, rest, "\r\n")) != NULL;) {
        /* Only the path can hold a comma, so the row is split from its end. */
        const char *size = strrchr(line, ','), *hash = size;
        while (hash && hash > line && *--hash != ',')
            continue;
        if (!hash || hash == line)
            continue;
        size_t length = (size_t)(hash - line);
        row->path = *line == '"' ? unquote(arena, line, length) : cp_copy_n(arena, line, length);
        row->size = cp_is_digit(size[1]) ? strtoll(size + 1, NULL, 10) : -1;
        return true;
    }
    return false;
}
