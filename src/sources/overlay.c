#include "sources/overlay.h"

#include "facts/facts.h"
#include "sources/installed.h"
#include "sources/python.h"

bool cp_is_package_file(const char *path) {
    return cp_ends_with(path, ".whl") || cp_ends_with(path, ".conda");
}

/* ---- What the archive says of itself ---- */

static const cp_member *child_like(const cp_member *dir, const char *pattern) {
    const cp_member *child = dir ? dir->first_child : NULL;
    while (child && !(child->type && cp_match(pattern, child->name)))
        child = child->next_sibling;
    return child;
}

/* Its site directory, as a path below its top, or NULL. */
static const char *site_within(cp_arena *arena, const cp_archive *archive, bool is_conda) {
    const cp_member *python = child_like(child_like(archive->top, "lib"), "python3.#*");
    if (!is_conda)
        return ".";
    if (child_like(python, "site-packages"))
        return cp_concat(arena, "lib/", python->name, "/site-packages");
    return child_like(archive->top, "site-packages") ? "site-packages" : NULL;
}

static const cp_member *record_within(const cp_archive *archive) {
    return child_like(child_like(archive->top, "conda-meta"), "*.json");
}

cp_distribution *cp_overlaid_distribution(cp_machine *machine) {
    cp_distribution *found = NULL;
    CP_EACH(cp_distribution, each, cp_distributions(machine)) {
        found = !found && cp_is_overlaid(machine, each->info) ? each : found;
    }
    return found;
}

static void read_record(cp_machine *machine, cp_vector *found) {
    cp_arena *arena = machine->arena;
    const cp_overlay *overlay = machine->config->overlay;
    const cp_member *file = record_within(overlay->archive);
    cp_conda_record record;
    if (file && file->text && cp_conda_record_read(arena, file->text, &record))
        cp_push(arena, found, cp_duplicate(arena, &record, sizeof record));
}

const cp_conda_record *cp_overlaid_record(cp_machine *machine) {
    return cp_at(cp_remembered_list(machine, "overlaid record", read_record), 0);
}

cp_vector cp_overlaid_files(cp_machine *machine,
                            bool (*is_wanted)(cp_machine *machine, const char *path)) {
    cp_arena *arena = machine->arena;
    const cp_overlay *overlay = machine->config->overlay;
    cp_vector dirs = {0}, paths = CP_LIST(arena, overlay->dir), files = {0};
    cp_push(arena, &dirs, overlay->archive->top);
    CP_EACH(const cp_member, dir, &dirs) {
        for (const cp_member *child = dir->first_child; child && !arena->fault;
             child = child->next_sibling) {
            const char *path = cp_join(arena, paths.items[dir_index], child->name);
            if (child->type == CP_FILE_REGULAR && is_wanted(machine, path))
                cp_push(arena, &files, path);
            cp_push(arena, &paths, child->type == CP_FILE_DIRECTORY ? path : NULL);
            cp_push(arena, &dirs, child->type == CP_FILE_DIRECTORY ? child : NULL);
        }
    }
    cp_sort_strings(&files);
    return files;
}

bool cp_is_overlaid(cp_machine *machine, const char *path) {
    const cp_overlay *overlay = machine->config->overlay;
    return overlay && cp_disk_info(machine, path).device == (uintptr_t)overlay->archive;
}

/* ---- Which machines it is for ---- */

/* A wheel's name ends in PYTHON-ABI-PLATFORM, each of which may be several with dots between. */
typedef struct tags {
    const char *python, *abi, *platform;
} tags;

static tags tags_of(cp_arena *arena, const char *path, const cp_conda_record *record) {
    enum {
        LEAST_FIELDS = 5
    };
    const char *name = cp_basename(path);
    cp_vector fields = {0};
    CP_EACH_FIELD(arena, field, cp_copy_n(arena, name, (size_t)(strrchr(name, '.') - name)), "-") {
        cp_push(arena, &fields, field);
    }
    if (record || fields.count < LEAST_FIELDS)
        return (tags){.platform = record && record->subdir ? record->subdir : "any"};
    const char *const *last = (const char *const *)fields.items + fields.count - 3;
    return (tags){last[0], last[1], last[2]};
}

/* NULL where it is for any, or for one that CUDA does not exist for. */
static const cp_processor *processor_of(const char *platform) {
    const cp_processor *processor = NULL;
    platform = cp_equal(platform, "linux-64") ? "x86_64" : platform;
    for (size_t index = 0; (processor = cp_processor_at(index)) != NULL; index++) {
        if (cp_ends_with(platform, processor->name) || cp_ends_with(platform, processor->target))
            break;
    }
    return processor;
}

static const char *why_not_for_python(cp_arena *arena, tags wheel, const char *site) {
    cp_version python = cp_python_of_site(arena, site);
    bool is_free_threaded = cp_ends_with(cp_parent(arena, site), "t");
    const char *own = cp_format(arena, "cp3%d%s", python.number[1], is_free_threaded ? "t" : "");
    if (!wheel.abi || python.count < 2)
        return NULL;
    CP_EACH_FIELD(arena, abi, wheel.abi, ".") {
        bool is_stable =
            cp_equal(abi, is_free_threaded ? "abi3t" : "abi3") &&
            cp_version_parse(cp_after(wheel.python, "cp3")).number[0] <= python.number[1];
        if (is_stable || cp_equal(abi, "none") || cp_equal(abi, own))
            return NULL;
    }
    return cp_format(arena, "it is built for %s-%s, and this environment's Python is %s",
                     wheel.python, wheel.abi, own);
}

/* ---- Installing ---- */

static cp_config alone(cp_machine *machine, cp_overlay *overlay, bool is_conda) {
    cp_arena *arena = machine->arena;
    const char *site = site_within(arena, overlay->archive, is_conda);
    cp_config config = *machine->config;
    *overlay = (cp_overlay){overlay->archive, overlay->archive->path, .is_alone = true};
    config.overlay = overlay;
    config.root = "/";
    config.image = NULL;
    config.environment = config.directories = (cp_vector){0};
    config.has_overrides = false;
    config.sources = CP_ALL_SOURCES;
    config.hosted = true;
    config.python = config.python_executable = NULL;
    config.python_prefix = is_conda ? overlay->dir : NULL;
    config.python_path = CP_LIST(arena, site ? cp_join(arena, overlay->dir, site) : NULL);
    return config;
}

static void remove_file(cp_machine *machine, cp_overlay *overlay, const char *path) {
    cp_arena *arena = machine->arena;
    path = cp_join(arena, cp_disk_real_path(machine, cp_parent(arena, path)), cp_basename(path));
    cp_map_add(arena, &overlay->removed, path, path);
}

/* Each of these two takes the place of the installed release, and returns a refusal or NULL. */

static const char *install_wheel(cp_machine *machine, cp_overlay *overlay, const char *name,
                                 tags wheel) {
    const cp_python *python = cp_python_of(machine);
    const cp_distribution *old = cp_distribution_named(machine, name);
    const char *site = cp_at(&python->sites, 0);
    CP_EACH(const char, each, &python->sites) {
        bool is_own = python->prefix && cp_is_below(each, python->prefix);
        if (old ? cp_equal(each, old->site) : is_own && !cp_is_below(site, python->prefix))
            site = each;
    }
    if (!site)
        return "there is no site-packages to install it in; name an environment with --python";
    overlay->dir = cp_disk_real_path(machine, site);
    if (old && cp_equal(site, old->site)) {
        cp_vector files = cp_files_named(machine, old, "", NULL);
        CP_EACH(const cp_record_row, file, &files) {
            remove_file(machine, overlay, file->path);
        }
        remove_file(machine, overlay, old->info);
    }
    return why_not_for_python(machine->arena, wheel, site);
}

static const char *install_conda(cp_machine *machine, cp_overlay *overlay, const char *name) {
    cp_arena *arena = machine->arena;
    const char *prefix = cp_python_of(machine)->prefix;
    const char *site = site_within(arena, overlay->archive, true);
    if (!prefix || !cp_is_conda_prefix(machine, prefix))
        return "it is conda's, and the environment is not";
    overlay->dir = cp_disk_real_path(machine, prefix);
    const cp_conda_record *old = cp_conda_package(machine, prefix, name);
    if (old && old->version && old->build) {
        const char *path =
            cp_format(arena, "%s/conda-meta/%s-%s-%s.json", prefix, name, old->version, old->build);
        const char *text = cp_disk_whole_text(machine, path, CP_LARGEST_RECORD);
        cp_conda_record whole;
        cp_conda_record_read(arena, text ? text : "", &whole);
        CP_EACH(const char, file, &whole.files) {
            remove_file(machine, overlay, cp_join(arena, prefix, file));
        }
        remove_file(machine, overlay, path);
    }
    return site && cp_after(site, "lib/") && !cp_disk_is_dir(machine, cp_join(arena, prefix, site))
               ? cp_format(arena, "it is built for %s, which this environment does not have",
                           cp_basename(cp_parent(arena, site)))
               : NULL;
}

/* One damaged archive among many keeps none of the others from its verdict. */
static cp_archive *open_package(cp_machine *machine, const char *path, bool is_conda,
                                const char **failure) {
    cp_arena own = {0};
    cp_archive_request request = {is_conda ? CP_ARCHIVE_CONDA : CP_ARCHIVE_WHEEL, .path = path,
                                  .typed = path};
    cp_archive *archive =
        cp_archive_open(&(cp_machine){.arena = &own, .config = machine->config}, request);
    const char *message = cp_copy(machine->arena, own.fault_message);
    if (own.fault == CUPATH_IO_ERROR) {
        const char *reason = cp_after(message, cp_phrase(machine->arena, "cannot read %s: ", path));
        *failure = reason ? reason : message;
    } else if (own.fault) {
        cp_fail(machine->arena, own.fault, message);
    }
    cp_arena_free(&own);
    return archive;
}

cp_installed_archive cp_install_archive(cp_machine *machine, const char *path) {
    cp_arena *arena = machine->arena;
    const cp_config *given = machine->config;
    bool is_conda = cp_ends_with(path, ".conda");
    cp_overlay *overlay = CP_NEW(arena, cp_overlay);
    const char *failure = NULL;
    if (!overlay || !(overlay->archive = open_package(machine, path, is_conda, &failure)))
        return (cp_installed_archive){.refusal = failure};
    cp_installed_archive result = {.config = alone(machine, overlay, is_conda)};
    cp_machine lone = {.arena = arena, .config = &result.config};
    const cp_conda_record *record = is_conda ? cp_overlaid_record(&lone) : NULL;
    const cp_distribution *distribution = is_conda ? NULL : cp_overlaid_distribution(&lone);
    const char *name = record ? record->name : distribution ? distribution->name : NULL;
    tags built = tags_of(arena, path, record);
    const cp_processor *processor = processor_of(built.platform);
    cp_machine_end(&lone);
    if (!name) {
        result.refusal = "it has no NAME.dist-info with a METADATA, so it is no wheel";
    } else if (!cp_is_among(built.platform, "any noarch") &&
               !(processor && strstr(built.platform, "linux"))) {
        result.refusal =
            cp_format(arena, "it is built for %s, and cupath reads only Linux's", built.platform);
    } else if (!given->names_python && !given->root) {
        result.config.processor = processor;
    } else if (processor && processor != cp_processor_of(machine)) {
        result.refusal = cp_format(arena, "it is built for %s, and this machine is %s",
                                   processor->name, cp_processor_of(machine)->name);
    } else {
        overlay->is_alone = false;
        result.config = *given;
        result.config.overlay = overlay;
        result.refusal = is_conda ? install_conda(machine, overlay, name)
                                  : install_wheel(machine, overlay, name, built);
    }
    return result;
}
