#include "formats/metadata.h"

#include "base/text.h"

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (*line == '\r' && line[1] == '\n') + (*line != '\0');
}

/* As in an e-mail's header, a line that starts with a blank continues the field above it. */
static const char *next_field(const char *field) {
    do {
        field = next_line(field);
    } while (*field == ' ' || *field == '\t');
    return field;
}

/* The field's value on one line, if it has this key. */
static const char *value_of(cp_arena *arena, const char *field, const char *end, const char *key) {
    const char *start = cp_after_any_case(field, key);
    char *value = start ? cp_alloc(arena, (size_t)(end - start) + 1) : NULL;
    for (char *out = value; out && start < end; start++) {
        if (*start != '\r' && *start != '\n')
            *out++ = *start;
    }
    return value ? cp_trim(arena, value) : NULL;
}

static const cp_requirement *requirement_in(cp_arena *arena, const char *field, const char *end,
                                            cp_map *parsed) {
    size_t length = (size_t)(end - field);
    const cp_requirement *known = cp_map_get_n(parsed, field, length);
    const char *value = known ? NULL : value_of(arena, field, end, "Requires-Dist:");
    if (value && (known = cp_requirement_parse(arena, value)) != NULL)
        cp_map_add(arena, parsed, cp_copy_n(arena, field, length), known);
    return known;
}

void cp_metadata_read(cp_arena *arena, const char *text, cp_map *parsed, cp_metadata *metadata) {
    *metadata = (cp_metadata){0};
    for (const char *end; *text && *text != '\r' && *text != '\n'; text = end) {
        end = next_field(text);
        cp_push(arena, &metadata->requirements, requirement_in(arena, text, end, parsed));
        const char *extra = value_of(arena, text, end, "Provides-Extra:");
        if (extra)
            cp_push(arena, &metadata->extras, cp_canonical_name(arena, extra));
        if (!metadata->name)
            metadata->name = value_of(arena, text, end, "Name:");
        if (!metadata->version)
            metadata->version = value_of(arena, text, end, "Version:");
    }
    metadata->is_whole = *text != '\0';
}

/* The marker that a heading such as [EXTRA], [:MARKER] or [EXTRA:MARKER] stands for. */
static const char *marker_of_heading(cp_arena *arena, const char *heading) {
    int length = (int)strcspn(++heading, ":]");
    const char *extra = cp_format(arena, "extra == '%.*s'", length, heading);
    const char *rest = heading + length;
    if (*rest != ':')
        return extra;
    const char *marker = cp_copy_n(arena, rest + 1, strcspn(rest + 1, "]"));
    return length ? cp_format(arena, "(%s) and %s", marker, extra) : marker;
}

void cp_egg_requirements_read(cp_arena *arena, const char *text, cp_metadata *metadata) {
    const char *marker = NULL;
    CP_EACH_FIELD(arena, line, text, "\r\n") {
        cp_requirement *requirement = cp_requirement_parse(arena, line);
        if (*line == '[')
            marker = marker_of_heading(arena, line);
        else if (requirement && marker)
            requirement->marker = marker;
        cp_push(arena, &metadata->requirements, requirement);
    }
}
