/* Follows the rules of Python's `site` module. */
#include "sources/python.h"

#include <stdlib.h>

/* Appends an absolute entry as os.path.abspath() spells it, unless it was seen. */
static void add_entry(cp_arena *arena, const char *entry, cp_map *seen, cp_vector *path) {
    const char *dir = cp_collapse(arena, entry);
    if (cp_map_add(arena, seen, dir, dir))
        cp_push(arena, path, dir);
}

static void add_site(cp_machine *machine, const char *site, int depth, cp_map *seen,
                     cp_vector *path);

/* The value of the Python string or bytes literal at `text`, if it is all of a call's argument. */
static const char *literal_argument(cp_arena *arena, const char *text) {
    bool is_raw = *text == 'r';
    text += is_raw || *text == 'b';
    char quote = *text++;
    char *value = quote == '"' || quote == '\'' ? cp_alloc(arena, strlen(text) + 1) : NULL;
    for (char *end = value; value && *text && *text != quote; text++) {
        bool is_escape = *text == '\\' && text[1] && !is_raw;
        text += is_escape;
        if (is_escape && *text == 'x' && text[1] && text[2]) {
            *end++ = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 2;
        } else {
            *end++ = *text;
        }
    }
    return value && *text && text[1] == ')' ? value : NULL;
}

/* uv layers environments with lines such as: import site; site.addsitedir("/env/site-packages") */
static void add_sites_of_line(cp_machine *machine, const char *line, int depth, cp_map *seen,
                              cp_vector *path) {
    CP_EACH_FIELD(machine->arena, statement, strstr(line, "addsitedir(") ? line : NULL, ";") {
        const char *argument = cp_after(cp_trim(machine->arena, statement), "site.addsitedir(");
        const char *bytes = argument ? cp_after(argument, "__import__(\"os\").fsdecode(") : NULL;
        const char *dir =
            argument ? literal_argument(machine->arena, bytes ? bytes : argument) : NULL;
        if (dir && cp_is_absolute(dir))
            add_site(machine, cp_collapse(machine->arena, dir), depth + 1, seen, path);
    }
}

static void add_path_files(cp_machine *machine, const char *site, int depth, cp_map *seen,
                           cp_vector *path) {
    cp_arena *arena = machine->arena;
    cp_vector files = {0};
    CP_EACH(const char, name, cp_disk_list(machine, site)) {
        if (name[0] != '.' && cp_ends_with(name, ".pth"))
            cp_push(arena, &files, name);
    }
    cp_sort_strings(&files);
    CP_EACH(const char, name, &files) {
        const char *text =
            cp_disk_whole_text(machine, cp_join(arena, site, name), CP_LARGEST_SETTINGS);
        CP_EACH_FIELD(arena, line, text, "\r\n") {
            const char *entry = cp_trim(arena, line);
            bool is_code = cp_after(line, "import ") || cp_after(line, "import\t");
            if (is_code)
                add_sites_of_line(machine, line, depth, seen, path);
            if (!*entry || line[0] == '#' || is_code)
                continue;
            /* Blanks at the start are part of the name. */
            entry = cp_copy_n(arena, line, strspn(line, " \t") + strlen(entry));
            add_entry(arena, cp_is_absolute(entry) ? entry : cp_join(arena, site, entry), seen,
                      path);
        }
    }
}

static void add_site(cp_machine *machine, const char *site, int depth, cp_map *seen,
                     cp_vector *path) {
    enum {
        DEEPEST = 32
    };
    add_entry(machine->arena, site, seen, path);
    if (depth > DEEPEST)
        cp_fail(machine->arena, CUPATH_IO_ERROR,
                cp_phrase(machine->arena, "site directories are nested over %d deep at %s", DEEPEST,
                          site));
    else if (cp_map_add(machine->arena, seen, cp_concat(machine->arena, "site ", site, ""), site))
        add_path_files(machine, site, depth, seen, path);
}

cp_vector cp_python_path(cp_machine *machine, const cp_python *python) {
    cp_vector path = {0};
    cp_map seen = {0};
    CP_EACH_FIELD(machine->arena, entry, cp_getenv(machine, "PYTHONPATH"), CP_PATH_LIST_SEPARATOR) {
        if (cp_is_absolute(entry))
            add_entry(machine->arena, entry, &seen, &path);
    }
    CP_EACH(const char, site, &python->sites) {
        add_site(machine, site, 0, &seen, &path);
    }
    return path;
}
