/* Python packages that load libraries before the loader is asked for them. Where the loader alone
 * would fail, such a package may be perfectly healthy. */
#include "catalog/frameworks.h"
#include "check/check.h"
#include "resolve/choice.h"

/* What the __init__.py of a package that the catalog does not list says when it does so. */
static const char telltale_words[] =
    "preload pathfinder cupath load_library " CP_PER_OS("RTLD_GLOBAL", "add_dll_directory");

/* The entry of a site directory that holds `path`, else its outermost package, else NULL. */
static const char *top_level_of(cp_machine *machine, const char *path) {
    const char *outermost = NULL;
    for (const char *dir; *cp_basename(dir = cp_parent(machine->arena, path)); path = dir) {
        if (cp_is_site_dir(dir))
            return path;
        if (cp_disk_has_entry(machine, cp_join(machine->arena, dir, "__init__.py")))
            outermost = dir;
    }
    return outermost;
}

static bool mentions(cp_machine *machine, const char *dir, const char *file, const char *words) {
    enum {
        LONGEST_SOURCE = 1 << 20
    };
    const char *source = cp_disk_text(machine, cp_join(machine->arena, dir, file), LONGEST_SOURCE);
    CP_EACH_WORD(machine->arena, word, source ? words : NULL) {
        if (strstr(source, word))
            return true;
    }
    return false;
}

static cp_preloading preloading_of(cp_machine *machine, const char *package) {
    /* NVIDIA's own wheels are loaded, dependencies first, by whichever package uses them. */
    if (cp_is_among(cp_basename(package), cp_preloading_modules) ||
        cp_is_among(cp_basename(package), cp_wheel_top_dirs))
        return CP_PRELOADING_KNOWN;
    return mentions(machine, package, "__init__.py", telltale_words) ? CP_PRELOADING_LIKELY
                                                                     : CP_PRELOADING_NONE;
}

/* Conda's has an RPATH, which every extension without a RUNPATH inherits. */
static const cp_inspection *interpreter_of(cp_resolver *resolver, const char *site) {
    const char *prefix = cp_prefix_of_site(resolver->arena, site);
    const cp_inspection *file =
        prefix
            ? cp_inspect(resolver->machine, CUPATH_LIB,
                         cp_join(resolver->arena, prefix, CP_PER_OS("bin/python3", "python.exe")))
            : NULL;
    return file && (file->binary.interpreter || file->binary.pe) ? file : NULL;
}

static cp_client *client_at(cp_check *check, const char *package) {
    cp_resolver *resolver = check->resolver;
    cp_client *client = cp_map_get(&check->clients, package);
    if (client || !(client = CP_NEW(resolver->arena, cp_client)))
        return client;
    client->name = cp_basename(package);
    client->site = cp_parent(resolver->arena, package);
    client->preloading = preloading_of(resolver->machine, package);
    /* Before version 14, CuPy preloads only cuDNN, cuTENSOR and NCCL. */
    client->ignores_toolkit =
        cp_is_among(client->name, cp_cupy_modules) &&
        !mentions(resolver->machine, client->site, "cupy/cuda/__init__.py", "pathfinder");
    client->interpreter = interpreter_of(resolver, client->site);
    cp_map_add(resolver->arena, &check->clients, package, client);
    return client;
}

static bool reaches(cp_machine *machine, const cp_inspection *file, const char *dir) {
    cp_vector dirs = cp_run_path_dirs(machine, &file->binary, file->path);
    return cp_disk_is_among(machine, &dirs, dir);
}

/* auditwheel puts the libraries of the wheel NAME in NAME.libs, and gives its extensions an RPATH
 * there. Some of the libraries have none, and count on that. */
static const cp_inspection *extension_for(cp_machine *machine, const char *dir) {
    cp_arena *arena = machine->arena;
    const char *site = cp_parent(arena, dir), *name = cp_basename(dir);
    name = cp_copy_n(arena, name, strlen(name) - strlen(".libs"));
    cp_vector paths = {0};
    CP_EACH(const char, entry, *name ? cp_disk_list(machine, site) : NULL) {
        const char *rest = cp_after_any_case(entry, name), *path = cp_join(arena, site, entry);
        cp_distribution *wheel =
            rest && *rest == '-' ? cp_distribution_at(machine, site, entry) : NULL;
        CP_EACH(const cp_record_row, row, wheel ? cp_binaries_of(machine, wheel) : NULL) {
            cp_push(arena, &paths, row->path);
        }
        if (rest && !*rest)
            cp_extend(arena, &paths, cp_binaries_below(machine, path, NULL));
        else if (rest && *rest == '.' && cp_ends_with(rest, ".so"))
            cp_push(arena, &paths, path);
    }
    /* Older wheels keep a plain .libs inside the package. */
    if (!*name)
        paths = cp_binaries_below(machine, site, NULL);
    CP_EACH(const char, path, &paths) {
        const cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
        if (!cp_equal(cp_parent(arena, path), dir) && reaches(machine, file, dir))
            return file;
    }
    return NULL;
}

static void find_extension(cp_subject *subject) {
    cp_machine *machine = subject->check->resolver->machine;
    const char *dir = cp_parent(machine->arena, subject->file->path);
    if (!cp_ends_with(dir, ".libs") || cp_is_program(subject->file))
        return;
    const cp_inspection **known = cp_map_get(cp_memory(machine, "extensions"), dir);
    if (!known && (known = CP_NEW(machine->arena, const cp_inspection *)) != NULL) {
        *known = extension_for(machine, dir);
        cp_map_add(machine->arena, cp_memory(machine, "extensions"), dir, known);
    }
    subject->extension = known ? *known : NULL;
}

void cp_find_client(cp_subject *subject) {
    find_extension(subject);
    cp_resolver *resolver = subject->check->resolver;
    const char *path = subject->file->path, *package = top_level_of(resolver->machine, path);
    subject->client = package ? client_at(subject->check, package) : NULL;
    /* A program is a process of its own, in which the package has loaded nothing. */
    if (!subject->client || cp_is_program(subject->file))
        return;
    cp_map_add(resolver->arena, &subject->client->files, cp_basename(path), path);
    subject->preloading = subject->client->preloading;
    /* An extension can only be imported after its framework. */
    const cp_framework *host = cp_framework_linked_by(subject->file);
    if (host && host->preloads)
        subject->preloading = CP_PRELOADING_KNOWN;
}

/* The copy among the wheels beside the package, or NULL. */
static const char *copy_beside(cp_resolver *resolver, const cp_client *client, const char *name) {
    const char *key = cp_join(resolver->arena, client->site, name);
    const char *path = cp_map_get(cp_memory(resolver->machine, "copies beside"), key);
    if (!path) {
        cp_query query = {.component = cp_row_for(resolver->arena, name), .file_name = name};
        cp_vector copies = cp_copies_in(resolver->machine, query, CP_LAYOUT_WHEEL, client->site);
        path = copies.count ? ((const cp_candidate *)copies.items[0])->file : "";
        cp_map_add(resolver->arena, cp_memory(resolver->machine, "copies beside"), key, path);
    }
    return *path ? path : NULL;
}

static const char *own_copy(cp_machine *machine, const cp_client *client, const char *name) {
    const char *own = cp_map_get(&client->files, name);
    const char *in_torch = cp_concat(machine->arena, client->site, "/torch/lib/", name);
    return own ? own : cp_disk_has_entry(machine, in_torch) ? in_torch : NULL;
}

/* The copy that the subject's package would load, or NULL. */
static const char *supplied_by_client(const cp_subject *subject, const cp_binding *request,
                                      const cp_pick *pick) {
    const char *name = request->name;
    cp_resolver *resolver = subject->check->resolver;
    /* A search path may well be what the package itself goes by. */
    if (!cp_is_library_file_name(name) ||
        (pick->file && !(pick->is_systems && subject->preloading == CP_PRELOADING_KNOWN)))
        return NULL;
    const char *copy = pick->file ? NULL : own_copy(resolver->machine, subject->client, name);
    const cp_component *row =
        copy || !cp_is_nvidia_name(name) ? NULL : cp_row_for(resolver->arena, name);
    unsigned left_to_loader = CP_DRIVER | (subject->client->ignores_toolkit ? CP_TOOLKIT : 0U);
    if (!row || row->product->flags & left_to_loader)
        return copy;
    copy = copy_beside(resolver, subject->client, name);
    bool searches = subject->preloading == CP_PRELOADING_LIKELY ||
                    cp_is_among(subject->client->name, cp_searching_modules);
    if (copy || pick->file || !searches)
        return copy;
    const cp_candidate *chosen =
        cp_choose(resolver, cp_search_for_request(resolver, CUPATH_LIB, name, NULL));
    return chosen ? chosen->file : NULL;
}

/* What the extension links is loaded by then, even where its run path is not inherited. */
static const char *supplied(void *supplier, const cp_binding *request, const cp_pick *pick) {
    const cp_subject *subject = supplier;
    const cp_inspection *extension = subject->extension;
    if (extension && !pick->file && cp_contains(&extension->binary.needed, request->name)) {
        cp_importer importer = {.path = extension->path, .binary = &extension->binary};
        const cp_inspection *file =
            cp_loader_pick(&subject->check->loader, &importer, request->name).file;
        if (file)
            return file->path;
    }
    return subject->preloading ? supplied_by_client(subject, request, pick) : NULL;
}

cp_link_map cp_new_map_for(cp_subject *subject, const cp_loader *loader) {
    const cp_inspection *interpreter = subject->client ? subject->client->interpreter : NULL;
    return (cp_link_map){.loader = *loader,
                         .host = subject->extension ? subject->extension : interpreter,
                         .supply = supplied,
                         .supplier = subject};
}
