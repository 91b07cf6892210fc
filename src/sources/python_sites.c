/* Follows the rules of Python's `site` module. */
#include "sources/python.h"

/* Appends an absolute entry as os.path.abspath() spells it, unless it was seen. */
static void add_entry(cp_arena *arena, const char *entry, cp_map *seen, cp_vector *path) {
    const char *dir = cp_collapse(arena, entry);
    if (cp_map_add(arena, seen, dir, dir))
        cp_push(arena, path, dir);
}

static void add_path_files(cp_machine *machine, const char *site, cp_map *seen, cp_vector *path) {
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
            if (!*entry || line[0] == '#' || cp_after(line, "import ") ||
                cp_after(line, "import\t"))
                continue;
            /* Blanks at the start are part of the name. */
            entry = cp_copy_n(arena, line, strspn(line, " \t") + strlen(entry));
            add_entry(arena, cp_is_absolute(entry) ? entry : cp_join(arena, site, entry), seen,
                      path);
        }
    }
}

cp_vector cp_python_path(cp_machine *machine, const cp_python *python) {
    cp_vector path = {0};
    cp_map seen = {0};
    CP_EACH_FIELD(machine->arena, entry, cp_getenv(machine, "PYTHONPATH"), CP_PATH_LIST_SEPARATOR) {
        if (cp_is_absolute(entry))
            add_entry(machine->arena, entry, &seen, &path);
    }
    CP_EACH(const char, site, &python->sites) {
        add_entry(machine->arena, site, &seen, &path);
        add_path_files(machine, site, &seen, &path);
    }
    return path;
}
