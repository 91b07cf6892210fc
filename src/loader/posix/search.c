#include "loader/loader.h"

/* glibc comes as one package, and its version says all that its libraries' contents would. */
static bool is_beside_running_libc(cp_machine *machine, const char *path) {
    const cp_module *libc = cp_module_named(machine, "libc.so.6");
    size_t length = (size_t)(cp_basename(path) - path);
    if (!libc || !cp_is_glibc_library(path + length) || strncmp(path, libc->path, length) != 0 ||
        cp_basename(libc->path) != libc->path + length)
        return false;
    return cp_disk_is_file(machine, path) && cp_disk_info(machine, path).size;
}

/* The loader passes over what it cannot open and what is for another processor. */
static cp_inspection *acceptable(const cp_loader *loader, const char *path) {
    cp_machine *machine = loader->machine;
    if (path && loader->is_running && is_beside_running_libc(machine, path))
        return cp_unread_library(machine, path);
    if (!path || !cp_disk_has_entry(machine, path) || cp_disk_unreachable(machine, path))
        return NULL;
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
    bool is_skipped = file->flaw == CP_FLAW_MISSING || file->flaw == CP_FLAW_UNREADABLE ||
                      file->flaw == CP_FLAW_PROCESSOR;
    return is_skipped ? NULL : file;
}

/* A search path with what each name led to, so that the thousandth file to ask costs one look. */
typedef struct search_path {
    cp_vector dirs;
    bool is_doubtful; /* Only the loader knows what some entry means. */
    cp_map picks;     /* Of cp_pick. */
    size_t effort;    /* Spent on those. */
} search_path;

/* Files of one directory mostly have one run path, which is then read once. */
static search_path *read_path(const cp_loader *loader, const char *list, const char *separators,
                              const char *owner) {
    cp_machine *machine = loader->machine;
    cp_arena *arena = machine->arena;
    const char *origin = owner && strchr(list, '$') ? cp_parent(arena, owner) : "";
    const char *bases = cp_concat(arena, separators, origin,
                                  loader->is_running    ? "//!"
                                  : loader->working_dir ? "//."
                                                        : "//");
    cp_map *known = cp_memory(machine, bases);
    search_path *path = cp_map_get(known, list);
    if (!path && (path = CP_NEW(arena, search_path)) != NULL) {
        path->is_doubtful = !cp_expand_list(machine, list, separators,
                                            (cp_bases){owner, loader->working_dir}, &path->dirs);
        path->dirs = cp_with_hwcaps(machine, &path->dirs);
        cp_map_add(arena, known, list, path);
    }
    return path;
}

static bool try_path(const cp_loader *loader, search_path *path, const char *name,
                     const char *route, cp_pick *pick) {
    enum {
        MOST_EFFORT = 1 << 25,
        EFFORT_OF_A_TRY = 64 /* And one more for each byte of its path. */
    };
    cp_machine *machine = loader->machine;
    if (!path)
        return false;
    pick->route = route;
    pick->is_doubtful |= path->is_doubtful;
    const cp_pick *kept = cp_map_get(&path->picks, name);
    if (kept)
        return (pick->file = kept->file) != NULL;
    /* Names times directories, which a small file can make huge. */
    if (path->effort > MOST_EFFORT) {
        pick->is_doubtful = true;
        return false;
    }
    for (size_t index = 0; index < path->dirs.count && !pick->file; index++) {
        const char *tried = cp_join(machine->arena, path->dirs.items[index], name);
        path->effort += EFFORT_OF_A_TRY + strlen(tried);
        pick->file = acceptable(loader, tried);
    }
    cp_map_add(machine->arena, &path->picks, name,
               CP_MAKE(machine->arena, cp_pick, .file = pick->file));
    return pick->file != NULL;
}

static bool try_run_path(const cp_loader *loader, const cp_importer *owner, const char *name,
                         cp_pick *pick) {
    const cp_binary *binary = owner->binary;
    const char *list = binary->runpath ? binary->runpath : binary->rpath;
    return list && try_path(loader, read_path(loader, list, ":", owner->path), name,
                            binary->runpath ? "RUNPATH" : "RPATH", pick);
}

/* An RPATH also serves what its owner loads, however indirectly. A RUNPATH voids its owner's RPATH,
 * and keeps its owner from inheriting any. */
static bool try_rpaths(const cp_loader *loader, const cp_importer *user, const char *name,
                       cp_pick *pick) {
    for (const cp_importer *owner = user; owner && !user->binary->runpath;
         owner = owner->loaded_by) {
        if (!owner->binary->runpath && try_run_path(loader, owner, name, pick))
            return true;
    }
    return false;
}

static bool try_imagined(const cp_loader *loader, const cp_map *own, const cp_map *configured,
                         const char *name, cp_pick *pick) {
    const cp_map *view = own ? own : configured;
    pick->route = CP_LIBRARY_PATH;
    pick->file = view ? acceptable(loader, cp_map_get(view, name)) : NULL;
    return pick->is_imagined = pick->file != NULL;
}

/* Before 2.35, glibc sends each call between libraries through a hook if there is any auditor. Red
 * Hat's 2.28 and 2.34 have the work that ended this, and so the function that came with it. */
bool cp_loader_suits_auditor(cp_machine *machine) {
    static const cp_version first_without_hook = {2, {2, 35}};
    cp_version glibc = cp_version_parse(cp_glibc_version(machine));
    if (glibc.count && !cp_version_older(glibc, first_without_hook))
        return true;
    cp_inspection *loader = cp_inspect(machine, CUPATH_LIB, cp_processor_of(machine)->loader);
    return cp_is_binary(&loader->binary) && cp_exports(machine, loader, "_dl_audit_preinit");
}

/* LD_LIBRARY_PATH in two parts. Under the auditor, the directories of views yield to the other
 * entries and to a RUNPATH. */
typedef struct library_path {
    const char *usual, *yielding;
} library_path;

static library_path library_path_of(const cp_loader *loader) {
    cp_machine *machine = loader->machine;
    cp_arena *arena = machine->arena;
    const char *list = cp_getenv(machine, CP_LIBRARY_PATH);
    const char *auditors = list ? cp_getenv(machine, "LD_AUDIT") : NULL;
    if (!auditors || !strstr(auditors, "/" CP_AUDITOR_NAME) || !cp_loader_suits_auditor(machine))
        return (library_path){list, NULL};
    cp_vector usual = {0}, yielding = {0};
    for (const char *end = list; *end; list = end + 1) {
        end = list + strcspn(list, ":;");
        const char *dir = cp_copy_n(arena, list, (size_t)(end - list));
        cp_push(arena, cp_strip_elements(arena, dir, "view-*/lib64") ? &yielding : &usual,
                *dir ? dir : ".");
    }
    return (library_path){cp_join_all(arena, &usual, ":"), cp_join_all(arena, &yielding, ":")};
}

static bool try_library_path(const cp_loader *loader, const char *list, const cp_importer *program,
                             const char *name, cp_pick *pick) {
    while (program->loaded_by)
        program = program->loaded_by;
    return list && try_path(loader, read_path(loader, list, ":;", program->path), name,
                            CP_LIBRARY_PATH, pick);
}

static bool is_below_default_dir(cp_machine *machine, const char *path) {
    const char *real_dir = cp_disk_real_path(machine, cp_parent(machine->arena, path));
    CP_EACH(const char, dir, cp_default_dirs(machine)) {
        if (cp_is_below(real_dir, cp_disk_real_path(machine, dir)))
            return true;
    }
    return false;
}

static cp_inspection *in_cache(const cp_loader *loader, const char *name) {
    cp_machine *machine = loader->machine;
    cp_arena *arena = machine->arena;
    cp_map *picks = cp_memory(machine, loader->is_running ? "cached picks here" : "cached picks");
    const cp_pick *kept = cp_map_get(picks, name);
    if (kept)
        return kept->file;
    const char *path = NULL;
    cp_vector entries =
        cp_cached_libraries(machine, cp_copy_n(arena, name, strcspn(name, "0123456789")));
    CP_EACH(const cp_ldcache_entry, entry, &entries) {
        if (!path && cp_equal(entry->name, name))
            path = entry->path;
    }
    cp_inspection *file = acceptable(loader, path);
    cp_map_add(arena, picks, name, CP_MAKE(arena, cp_pick, .file = file));
    return file;
}

cp_pick cp_loader_pick(const cp_loader *loader, const cp_importer *user, const char *name) {
    cp_machine *machine = loader->machine;
    cp_pick pick = {.route = "path"};
    if (strchr(name, '/')) {
        cp_bases bases = {user->path, loader->working_dir};
        pick.file = acceptable(loader, cp_expand_entry(machine, name, bases, &pick.is_doubtful));
        pick.is_doubtful |= !loader->working_dir && !strchr("/$", *name);
        return pick;
    }
    const cp_config *config = machine->config;
    library_path path = library_path_of(loader);
    if (try_rpaths(loader, user, name, &pick) ||
        try_imagined(loader, loader->in_front, config->in_front, name, &pick) ||
        try_library_path(loader, path.usual, user, name, &pick) ||
        (user->binary->runpath && try_run_path(loader, user, name, &pick)) ||
        try_library_path(loader, path.yielding, user, name, &pick) ||
        try_imagined(loader, loader->fallbacks, config->fallbacks, name, &pick))
        return pick;

    bool skips_defaults = user->binary->skips_default_dirs;
    pick.is_systems = true;
    pick.route = "cache";
    pick.file = in_cache(loader, name);
    if (pick.file && !(skips_defaults && is_below_default_dir(machine, pick.file->path)))
        return pick;
    pick.file = NULL;
    if (!skips_defaults)
        try_path(loader,
                 read_path(loader, cp_join_all(machine->arena, cp_default_dirs(machine), ":"), ":",
                           NULL),
                 name, "default", &pick);
    return pick;
}

void cp_loader_preloads(cp_machine *machine, cp_vector *names) {
    enum {
        LONGEST_LIST = 1 << 16
    };

    CP_EACH_FIELD(machine->arena, name, cp_getenv(machine, "LD_PRELOAD"), " :") {
        cp_push(machine->arena, names, name);
    }
    const char *text = cp_disk_text(machine, "/etc/ld.so.preload", LONGEST_LIST);
    CP_EACH_FIELD(machine->arena, line, text, "\n") {
        CP_EACH_FIELD(machine->arena, name, cp_copy_n(machine->arena, line, strcspn(line, "#")),
                      " \t:") {
            cp_push(machine->arena, names, name);
        }
    }
}

/* The loader answers to its own name, wherever its file is. */
bool cp_loader_takes_for_granted(cp_machine *machine, const char *name) {
    return cp_equal(name, cp_basename(cp_processor_of(machine)->loader));
}

const char *cp_why_not_found(const char *name) {
    (void)name;
    return "the loader would not find it";
}
