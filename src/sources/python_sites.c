/* Follows the rules of Python's `site` module. */
#include "sources/python.h"

void cp_python_add_site(cp_machine *machine, cp_python *python, const char *site) {
    if (python->sites.count)
        cp_push(machine->arena, &python->possible_sites, site);
    else
        cp_push_new_dir(machine, &python->sites, site);
}

const cp_vector *cp_python_sites(cp_machine *machine, cp_python *python) {
    CP_EACH(const char, site, &python->possible_sites) {
        cp_push_new_dir(machine, &python->sites, site);
    }
    if (python->possible_sites.count)
        python->possible_sites = (cp_vector){0};
    return &python->sites;
}

void cp_python_add_entry(cp_arena *arena, const char *entry, cp_map *seen, cp_vector *path) {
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
            cp_python_add_entry(arena, cp_is_absolute(entry) ? entry : cp_join(arena, site, entry),
                                seen, path);
        }
    }
}

const cp_vector *cp_python_later_path(cp_machine *machine, cp_python *python) {
    if (!python->has_later_path) {
        cp_map seen = {0};
        CP_EACH(const char, site, cp_python_sites(machine, python)) {
            if (site_index)
                cp_push(machine->arena, &python->later_path, site);
            add_path_files(machine, site, &seen, &python->later_path);
        }
    }
    python->has_later_path = true;
    return &python->later_path;
}
