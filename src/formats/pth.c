#include "formats/pth.h"

#include "base/path.h"
#include "formats/literal.h"

static void add_entry(cp_arena *arena, cp_vector *entries, cp_pth_entry entry) {
    entry.path = cp_collapse(arena, entry.path);
    cp_push(arena, entries, cp_duplicate(arena, &entry, sizeof entry));
}

/* uv layers environments with statements such as site.addsitedir("/env/site-packages"). */
static const char *added_site(cp_arena *arena, const char *statement) {
    const char *argument = cp_after(statement, "site.addsitedir("), *dir = NULL;
    if (!argument)
        return NULL;
    const char *bytes = cp_after(argument, "__import__(\"os\").fsdecode(b");
    bool is_raw = *argument == 'r';
    const char *literal = bytes ? bytes : argument + is_raw;
    const char *end = cp_take_literal(arena, literal, &dir);
    if (!end || *end != ')')
        return NULL;
    return is_raw ? cp_copy_n(arena, literal + 1, (size_t)(end - literal - 2)) : dir;
}

static void read_code(cp_arena *arena, const char *site, const char *line, cp_vector *entries) {
    CP_EACH_FIELD(arena, field, line, ";") {
        const char *statement = cp_trim(arena, field);
        const char *module = cp_after(statement, "import "), *dir = added_site(arena, statement);
        if (module)
            add_entry(arena, entries,
                      (cp_pth_entry){CP_PTH_IMPORT, cp_format(arena, "%s/%s.py", site, module)});
        else if (dir && cp_is_absolute(dir))
            add_entry(arena, entries, (cp_pth_entry){CP_PTH_SITE, dir});
    }
}

cp_vector cp_pth_read(cp_arena *arena, const char *site, const char *text) {
    cp_vector entries = {0};
    CP_EACH_FIELD(arena, line, text, "\r\n") {
        size_t length = strlen(cp_trim(arena, line));
        if (cp_after(line, "import ") || cp_after(line, "import\t")) {
            read_code(arena, site, line, &entries);
        } else if (length && *line != '#') {
            /* Blanks at the start are part of the name. */
            const char *dir = cp_copy_n(arena, line, strspn(line, " \t") + length);
            add_entry(
                arena, &entries,
                (cp_pth_entry){CP_PTH_DIR, cp_is_absolute(dir) ? dir : cp_join(arena, site, dir)});
        }
    }
    return entries;
}

static bool follows_name(const char *text, const char *quote) {
    return quote - text >= 4 && cp_is_in_identifier(quote[-4]) && quote[-3] == *quote &&
           strchr(":,", quote[-2]) && quote[-1] == ' ';
}

/* Comments hold lone quotes, so each quote is tried as the start of a path. */
cp_vector cp_quoted_paths(cp_arena *arena, const char *text) {
    cp_vector paths = {0};
    for (const char *at = text; at && (at = strpbrk(at, "'\"")) != NULL;) {
        const char *path = NULL;
        const char *end = cp_is_absolute(at + 1) ? cp_take_literal(arena, at, &path) : NULL;
        if (end && *cp_basename(path = cp_normalize(arena, path)))
            cp_push(arena, &paths,
                    CP_MAKE(arena, cp_quoted_path, path, follows_name(text, at), *end == ':'));
        at = end ? end : at + 1;
    }
    return paths;
}
