/* The record of what cupath made: a line with the format version, then a line for each entry. */
#include "view/tree.h"

const char cp_manifest_name[] = ".cupath-manifest";
static const char format_name[] = "cupath view ", first_line[] = "cupath view 1";

enum {
    LARGEST_MANIFEST = 64 << 20
};

static const char special[] = "\\\t\n", letters[] = "\\tn";

const char *cp_escaped(cp_arena *arena, const char *text) {
    if (!strpbrk(text, special))
        return text;
    char *escaped = cp_alloc(arena, strlen(text) * 2 + 1), *out = escaped;
    for (; escaped && *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            *out++ = '\\';
        *out++ = *(found ? letters + (found - special) : text);
    }
    return escaped ? escaped : "";
}

const char *cp_unescaped(cp_arena *arena, const char *text) {
    char *plain = cp_alloc(arena, strlen(text) + 1), *out = plain;
    for (; plain && *text; text++) {
        const char *found = text[0] == '\\' && text[1] ? strchr(letters, *++text) : NULL;
        *out++ = *(found ? special + (found - letters) : text);
    }
    return plain ? plain : "";
}

const char *cp_manifest_line(cp_arena *arena, cp_entry_type type, const char *name,
                             const char *text) {
    return cp_format(arena, "%c\t%s\t%s", type, cp_escaped(arena, name), cp_escaped(arena, text));
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(const cp_entry *const *)a)->name, (*(const cp_entry *const *)b)->name);
}

void cp_tree_seal(cp_tree *tree) {
    cp_arena *arena = tree->machine->arena;
    cp_vector lines = {0};
    cp_sort(&tree->entries, by_name);
    cp_push(arena, &lines, first_line);
    CP_EACH(const cp_entry, entry, &tree->entries) {
        cp_push(arena, &lines, cp_manifest_line(arena, entry->type, entry->name, entry->text));
        const char *identity =
            entry->type == CP_ENTRY_LINK ? cp_link_identity(arena, entry->text) : NULL;
        if (identity)
            cp_push(arena, &lines,
                    cp_manifest_line(arena, CP_ENTRY_IDENTITY, entry->name, identity));
    }
    cp_push(arena, &lines, "");
    tree->manifest = cp_join_all(arena, &lines, "\n");
    tree->name = cp_concat(arena, "view-", cp_digest(arena, tree->manifest), "");
}

cp_manifest cp_manifest_parse(cp_arena *arena, const char *text) {
    cp_manifest manifest = {0};
    const char *first = cp_next_field(arena, &text, "\n");
    /* Anything else is a manifest that was cut short or damaged, which vouches for nothing. */
    if (!first || !cp_equal(first, first_line)) {
        manifest.is_newer = first && cp_after(first, format_name) && !cp_after(first_line, first);
        return manifest;
    }
    CP_EACH_FIELD(arena, line, text, "\n") {
        if (cp_map_add(arena, &manifest.has_line, line, line))
            cp_push(arena, &manifest.lines, line);
    }
    return manifest;
}

cp_manifest cp_manifest_read(cp_arena *arena, const char *dir) {
    return cp_manifest_parse(
        arena, cp_read_text(arena, cp_join(arena, dir, cp_manifest_name), NULL, LARGEST_MANIFEST));
}

const char *cp_link_target_in(cp_arena *arena, const char *line) {
    const char *tab = strrchr(line, '\t');
    return *line == CP_ENTRY_LINK && tab ? cp_unescaped(arena, tab + 1) : NULL;
}
