/* Follows the rules of Python's `site` module. */
#include "formats/pth.h"
#include "sources/python.h"

typedef struct search_path {
    cp_machine *machine;
    cp_vector dirs;
    cp_map added, sites_read;
} search_path;

/* Appends an absolute entry as os.path.abspath() spells it, unless it is there. */
static void add_dir(search_path *path, const char *entry) {
    cp_arena *arena = path->machine->arena;
    const char *dir = cp_collapse(arena, entry);
    if (cp_map_add(arena, &path->added, dir, dir))
        cp_push(arena, &path->dirs, dir);
}

static cp_vector pth_entries_of(cp_machine *machine, const char *site) {
    cp_arena *arena = machine->arena;
    cp_vector files = {0}, entries = {0};
    CP_EACH(const char, name, cp_disk_list(machine, site)) {
        if (name[0] != '.' && cp_ends_with(name, ".pth"))
            cp_push(arena, &files, name);
    }
    cp_sort_strings(&files);
    CP_EACH(const char, name, &files) {
        const char *text = cp_disk_whole_text(machine, cp_join(arena, site, name), CP_LARGEST_PTH);
        cp_extend(arena, &entries, cp_pth_read(arena, site, text));
    }
    return entries;
}

static void add_site(search_path *path, const char *site, int depth) {
    enum {
        DEEPEST = 32
    };
    cp_arena *arena = path->machine->arena;
    add_dir(path, site);
    if (depth > DEEPEST)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena, "site directories are nested over %d deep at %s", DEEPEST, site));
    if (arena->fault || !cp_map_add(arena, &path->sites_read, site, site))
        return;
    cp_vector entries = pth_entries_of(path->machine, site);
    CP_EACH(const cp_pth_entry, entry, &entries) {
        if (entry->kind == CP_PTH_DIR)
            add_dir(path, entry->path);
        else if (entry->kind == CP_PTH_SITE)
            add_site(path, entry->path, depth + 1);
    }
}

cp_vector cp_python_path(cp_machine *machine, const cp_python *python) {
    search_path path = {.machine = machine};
    CP_EACH_FIELD(machine->arena, entry, cp_getenv(machine, "PYTHONPATH"), CP_PATH_LIST_SEPARATOR) {
        if (cp_is_absolute(entry))
            add_dir(&path, entry);
    }
    CP_EACH(const char, site, &python->sites) {
        add_site(&path, site, 0);
    }
    return path.dirs;
}
