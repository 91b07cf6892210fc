#include "formats/toml.h"

#include "base/map.h"
#include "base/text.h"

/* Each level of nesting lengthens the key, so this bounds the depth too. */
enum {
    LONGEST_KEY = 256
};

typedef struct reader {
    cp_arena *arena;
    const char *at;
    cp_vector entries;
    cp_map repeats; /* For each [[heading]], a list with an item for each time that it came. */
} reader;

static void skip_space(reader *in) {
    while (*(in->at += strspn(in->at, " \t\r\n")) == '#')
        in->at += strcspn(in->at, "\n");
}

static bool take(reader *in, char sign) {
    skip_space(in);
    bool is_there = *in->at == sign;
    in->at += is_there;
    return is_there;
}

/* Only a quote and a backslash are unescaped: no name, path or requirement holds the others. */
static const char *read_string(reader *in) {
    char quote = *in->at;
    size_t quotes = in->at[1] == quote && in->at[2] == quote ? 3 : 1, size = 0;
    const char *start = in->at + quotes, *end = start;
    while (*end && strncmp(end, in->at, quotes) != 0)
        end += quote == '"' && *end == '\\' && end[1] ? 2 : 1;
    /* The text of a long string may end in quotes. */
    while (*end && quotes == 3 && end[3] == quote)
        end++;
    char *text = *end ? cp_alloc(in->arena, (size_t)(end - start) + 1) : NULL;
    if (!text)
        return NULL;
    for (; start < end; start++) {
        start += quote == '"' && *start == '\\' && (start[1] == '"' || start[1] == '\\');
        text[size++] = *start;
    }
    text[size] = '\0';
    in->at = end + quotes;
    return text;
}

/* A string, or else what comes before any of `ends`. NULL if that is nothing. */
static const char *read_word(reader *in, const char *ends) {
    skip_space(in);
    if (*in->at == '"' || *in->at == '\'')
        return read_string(in);
    size_t length = strcspn(in->at, ends);
    in->at += length;
    return length ? cp_trim(in->arena, cp_copy_n(in->arena, in->at - length, length)) : NULL;
}

static const char *read_key(reader *in, const char *table) {
    const char *key = table;
    do {
        const char *part = read_word(in, " \t\r\n.=]#");
        if (!part || strlen(key) + strlen(part) > LONGEST_KEY)
            return NULL;
        key = cp_concat(in->arena, key, *key ? "/" : "", part);
    } while (take(in, '.'));
    return key;
}

static bool add(reader *in, const char *key, const char *value) {
    cp_push(in->arena, &in->entries, value ? CP_MAKE(in->arena, cp_toml_entry, key, value) : NULL);
    return value && !in->arena->fault;
}

/* NOLINTNEXTLINE(misc-no-recursion): LONGEST_KEY bounds it. */
static bool read_value(reader *in, const char *key) {
    if (!key || strlen(key) > LONGEST_KEY || in->arena->fault)
        return false;
    bool is_list = take(in, '[');
    if (!is_list && !take(in, '{'))
        return add(in, key, read_word(in, ",]}#\r\n"));
    for (size_t index = 0; !take(in, is_list ? ']' : '}'); index++) {
        const char *inner =
            is_list ? cp_format(in->arena, "%s/%zu", key, index) : read_key(in, key);
        if ((!is_list && !take(in, '=')) || !read_value(in, inner))
            return false;
        take(in, ',');
    }
    return true;
}

/* After its first bracket. */
static const char *read_heading(reader *in) {
    bool repeats = take(in, '[');
    const char *key = read_key(in, "");
    if (!key || !take(in, ']') || (repeats && !take(in, ']')))
        return NULL;
    if (repeats) {
        cp_map_append(in->arena, &in->repeats, key, key);
        key = cp_format(in->arena, "%s/%zu", key, cp_map_list(&in->repeats, key).count - 1);
    }
    return add(in, key, "") ? key : NULL;
}

cp_vector cp_toml_read(cp_arena *arena, const char *text) {
    const char *past_mark = text ? cp_after(text, "\xEF\xBB\xBF") : "";
    reader in = {arena, .at = past_mark ? past_mark : text};
    for (const char *table = ""; table;) {
        if (take(&in, '[')) {
            table = read_heading(&in);
            continue;
        }
        const char *key = read_key(&in, table);
        if (!take(&in, '=') || !read_value(&in, key))
            break;
    }
    return in.entries;
}

const char *cp_toml_value(const cp_vector *entries, const char *patterns) {
    CP_EACH(const cp_toml_entry, entry, entries) {
        if (cp_matches_any(patterns, entry->key))
            return entry->value;
    }
    return NULL;
}

bool cp_toml_has(const cp_vector *entries, const char *key) {
    CP_EACH(const cp_toml_entry, entry, entries) {
        const char *rest = cp_after(entry->key, key);
        if (rest && (!*rest || *rest == '/'))
            return true;
    }
    return false;
}
