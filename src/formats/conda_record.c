#include "formats/conda_record.h"

#include "base/text.h"
#include "formats/address.h"
#include "formats/conda_match.h"
#include "formats/literal.h"

#include <stdlib.h>

/* Each step returns the text that follows what it took, or NULL where the JSON is not sound. */

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static const char *skip_value(const char *text) {
    for (size_t depth = 0; text && *(text += strcspn(text, depth ? "\"[]{}" : "\"[]{},"));) {
        if (*text == '"') {
            text = cp_skip_literal(text);
        } else if (*text == '[' || *text == '{') {
            depth++;
            text++;
        } else if (!depth) {
            return text;
        } else {
            depth--;
            text++;
        }
    }
    return NULL;
}

static const char *take_string(cp_arena *arena, const char *text, const char **value) {
    const char *end = cp_take_literal(arena, text, value);
    return end ? skip_blanks(end) : NULL;
}

static const char *take_strings(cp_arena *arena, const char *text, cp_vector *values) {
    const char *first = skip_blanks(text + 1), *value;
    if (*first == ']')
        return skip_blanks(first + 1);
    do {
        text = take_string(arena, skip_blanks(text + 1), &value);
        if (!text)
            return NULL;
        cp_push(arena, values, value);
    } while (*text == ',');
    return *text == ']' ? skip_blanks(text + 1) : NULL;
}

static const char *take_member(cp_arena *arena, const char *text, cp_conda_record *record) {
    const struct {
        const char *key, **string;
        cp_vector *strings;
    } members[] = {
        {"name", &record->name, NULL},
        {"version", &record->version, NULL},
        {"build", &record->build, NULL},
        {"channel", &record->channel, NULL},
        {"url", &record->url, NULL},
        {"subdir", &record->subdir, NULL},
        {"files", NULL, &record->files},
        {"depends", NULL, &record->depends},
        {"constrains", NULL, &record->constrains},
    };
    const char *key;
    text = take_string(arena, text, &key);
    if (!text || *text != ':')
        return NULL;
    text = skip_blanks(text + 1);
    for (size_t index = 0; index < CP_COUNT(members); index++) {
        if (strcmp(key, members[index].key) != 0)
            continue;
        if (*text == '"' && members[index].string)
            return take_string(arena, text, members[index].string);
        if (*text == '[' && members[index].strings)
            return take_strings(arena, text, members[index].strings);
    }
    return skip_value(text);
}

bool cp_conda_record_read(cp_arena *arena, const char *json, cp_conda_record *record) {
    *record = (cp_conda_record){0};
    json = skip_blanks(json);
    if (*json != '{')
        return false;
    do {
        json = take_member(arena, skip_blanks(json + 1), record);
    } while (json && *json == ',');
    return json && *json == '}';
}

static const char *without_last(cp_arena *arena, const char *url) {
    const char *slash = strrchr(url, '/');
    return slash ? cp_copy_n(arena, url, (size_t)(slash - url)) : url;
}

static bool ends_in_platform(const char *url) {
    const char *last = strrchr(url, '/');
    return last && (cp_equal(last, "/noarch") || cp_after(last, "/linux-") ||
                    cp_after(last, "/win-") || cp_after(last, "/osx-"));
}

/* As in "nvidia" or "nvidia/label/cuda-12.4.1". */
static bool is_channel_name(const char *text) {
    return !strpbrk(text, ":@?#=%") && cp_matches_any("* */label/*", text);
}

const char *cp_conda_channel(cp_arena *arena, const cp_conda_record *record) {
    const char *channel = record->channel;
    bool has_url = record->url && *record->url;
    /* A bare name is the end of the address's path, which may be a token. */
    if (!channel || !*channel || *channel == '<' ||
        (has_url && is_channel_name(channel) &&
         !cp_is_public_address(arena, cp_concat(arena, "https://host/", channel, ""))))
        channel = has_url ? without_last(arena, record->url) : NULL;
    if (!channel)
        return NULL;
    if (cp_ends_with(channel, "/"))
        channel = without_last(arena, channel);
    if (ends_in_platform(channel))
        channel = without_last(arena, channel);
    if (cp_after(channel, "https://repo.anaconda.com/pkgs/") || cp_after(channel, "pkgs/"))
        return "defaults";
    const char *name = cp_after(channel, "https://conda.anaconda.org/");
    name = name ? name : channel;
    return is_channel_name(name) || cp_is_public_address(arena, name) ? name : "";
}

bool cp_conda_depends_on(cp_arena *arena, const cp_conda_record *record, const char *name) {
    CP_EACH(const char, spec, &record->depends) {
        if (cp_equal(cp_conda_match_parse(arena, spec).name, name))
            return true;
    }
    return false;
}
