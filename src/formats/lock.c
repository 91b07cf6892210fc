#include "formats/lock.h"

#include "base/map.h"
#include "base/message.h"
#include "base/version.h"

#include <cupath/lock.h>

enum {
    FORMAT = 2,
    FIELDS = 5,
    LONGEST_WORD = 200
};

static const char magic[] = "cupath-lock";
static const char unknown[] = "-";
static const char hex_digits[] = "0123456789abcdef";

const char *cp_lock_key(cp_arena *arena, const cp_lock_entry *entry) {
    return cp_concat(arena, entry->kind, " ", entry->name);
}

bool cp_is_lock_word(const char *text) {
    size_t length = 0;
    while (text[length] > ' ' && text[length] <= '~' && text[length] != '#')
        length++;
    return length && length <= LONGEST_WORD && !text[length];
}

/* ---- Writing ---- */

static const char *field(const char *value) {
    return value ? value : unknown;
}

/* Columns have fixed widths, so that a change to one entry changes one line. */
static const char *row(cp_arena *arena, const cp_lock_entry *entry) {
    return cp_format(arena, "%-7s %-28s %-14s %-4s %s", entry->kind, entry->name,
                     field(entry->version), field(entry->cuda), field(entry->build));
}

const char *cp_lock_write(cp_arena *arena, const cp_vector *entries) {
    static const cp_lock_entry headings = {
        .kind = "# kind", .name = "name", .version = "version", .cuda = "CUDA", .build = "build"};
    cp_vector lines = {0};
    cp_push(arena, &lines, cp_format(arena, "%s %d", magic, FORMAT));
    cp_push(arena, &lines, row(arena, &headings));
    CP_EACH(const cp_lock_entry, entry, entries) {
        cp_push(arena, &lines, row(arena, entry));
    }
    cp_push(arena, &lines, "end\n");
    return cp_join_all(arena, &lines, "\n");
}

/* ---- Reading ---- */

/* The text without its byte-order mark. Windows PowerShell's `>` writes UTF-16; outside comments a
 * lock is ASCII, so any other character need only stay recognisably wrong. So must a NUL. */
static const char *decode(cp_arena *arena, const unsigned char *bytes, size_t size) {
    bool is_little = size >= 2 && bytes[0] == 0xFF && bytes[1] == 0xFE;
    bool is_wide = is_little || (size >= 2 && bytes[0] == 0xFE && bytes[1] == 0xFF);
    size_t at = is_wide ? 2 : size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    unsigned char *text = cp_alloc(arena, size + 1), *end = text;
    for (; text && at + is_wide < size; at += is_wide ? 2 : 1) {
        unsigned unit = !is_wide    ? bytes[at]
                        : is_little ? bytes[at] | (unsigned)bytes[at + 1] << 8
                                    : (unsigned)bytes[at] << 8 | bytes[at + 1];
        *end++ = unit && unit <= 0xFF ? (unsigned char)unit : 0xFF;
    }
    return text ? (const char *)text : "";
}

typedef struct reading {
    cp_arena *arena;
    cp_lock lock;
    cp_map keys;
    size_t line;
    bool has_begun, has_ended;
} reading;

static bool is_number(const char *word) {
    return cp_match("#", word) && strlen(word) < 5 && *word != '0';
}

static bool is_build(const char *word) {
    const char *digits = cp_after(word, "id:");
    size_t length = strlen(digits ? digits : word);
    if (digits)
        return length && length % 2 == 0 && strspn(digits, hex_digits) == length;
    digits = cp_after(word, "sum:");
    return digits && strlen(digits) == 16 && strspn(digits, hex_digits) == 16;
}

static bool is_kind(const char *word) {
    for (cupath_kind kind = 0; cupath_kind_name(kind); kind++) {
        if (cp_equal(word, cupath_kind_name(kind)))
            return true;
    }
    return cp_equal(word, "driver") || cp_equal(word, "gpu") || cp_equal(word, "part") ||
           cp_equal(word, "package");
}

/* Each of these returns what is wrong with the line, or NULL. */

static const char *read_heading(reading *file, const cp_vector *words) {
    const char *first = cp_at(words, 0), *number = cp_at(words, 1);
    file->has_begun = true;
    if (!cp_equal(first, magic) || !number || !is_number(number))
        return *first == '{'
                   ? "this is JSON; make a lock with cupath freeze, without --json"
                   : "a lock starts with 'cupath-lock' and a number, so this is none or is damaged";
    if (cp_version_parse(number).number[0] > FORMAT)
        return cp_format(file->arena,
                         "the lock is of format %s, newer than this cupath's %d; upgrade cupath",
                         number, FORMAT);
    file->lock.format = cp_version_parse(number).number[0];
    return words->count == 2 ? NULL : "nothing may follow the format's number";
}

static const char *read_entry(reading *file, const cp_vector *words) {
    cp_arena *arena = file->arena;
    const char *known[FIELDS];
    if (words->count != FIELDS)
        return cp_format(arena, "an entry has 5 fields (kind, name, version, CUDA, build), not %zu",
                         words->count);
    for (size_t index = 0; index < FIELDS; index++)
        known[index] =
            index > 1 && cp_equal(cp_at(words, index), unknown) ? NULL : cp_at(words, index);
    cp_lock_entry read = {known[0], known[1], known[2], known[3], known[4], file->line, NULL};
    if (!is_kind(read.kind))
        return cp_format(arena, "'%s' is not a kind of entry", read.kind);
    if (read.version && !cp_is_digit(*read.version))
        return cp_format(arena, "'%s' is not a version", read.version);
    if (read.cuda && !is_number(read.cuda))
        return cp_format(arena, "'%s' is not a CUDA major", read.cuda);
    if (read.build && !is_build(read.build))
        return cp_format(arena, "'%s' is not a build identity", read.build);
    const char *key = cp_lock_key(arena, &read);
    const cp_lock_entry *earlier = cp_map_get(&file->keys, key);
    if (earlier)
        return cp_format(arena, "%s is on line %zu already", key, earlier->line);
    cp_lock_entry *entry = CP_NEW(arena, cp_lock_entry);
    if (entry) {
        *entry = read;
        cp_map_add(arena, &file->keys, key, entry);
        cp_push(arena, &file->lock.entries, entry);
    }
    return NULL;
}

static const char *read_line(reading *file, const char *line) {
    cp_vector words = {0};
    CP_EACH_FIELD(file->arena, word, line, " \t") {
        if (!cp_is_lock_word(word))
            return "it holds something other than short words of ASCII, so it is damaged or in "
                   "another encoding";
        cp_push(file->arena, &words, word);
    }
    if (!words.count)
        return NULL;
    if (!file->has_begun)
        return read_heading(file, &words);
    if (file->has_ended)
        return "only comments may follow 'end'";
    file->has_ended = words.count == 1 && cp_equal(cp_at(&words, 0), "end");
    return file->has_ended ? NULL : read_entry(file, &words);
}

cp_lock cp_lock_read(cp_arena *arena, const void *bytes, size_t size) {
    if (size > CUPATH_LARGEST_LOCK)
        return (cp_lock){.reason = "it is over 1 MiB, which no lock is"};
    reading file = {.arena = arena};
    const char *reason = NULL;
    for (const char *rest = decode(arena, bytes, size); *rest && !reason;) {
        file.line++;
        reason = read_line(&file, cp_copy_n(arena, rest, strcspn(rest, "#\r\n")));
        rest += strcspn(rest, "\r\n");
        rest += cp_after(rest, "\r\n") ? 2 : *rest != '\0';
    }
    if (!reason && !file.has_ended)
        reason = file.has_begun ? "the lock stops here without 'end', so it was cut short"
                                : "the lock is empty";
    if (reason)
        return (cp_lock){.reason =
                             cp_phrase(arena, "line %zu: %s", file.line ? file.line : 1, reason)};
    return file.lock;
}
