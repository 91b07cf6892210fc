#include "fix/manifest.h"

#include "facts/facts.h"
#include "formats/toml.h"
#include "sources/installed.h"
#include "sources/python.h"

/* Where a manifest lists requirements. `name_at` counts the elements of the key before the
 * section's name, and `package_at` those before the package's, where that is a key. */
static const struct {
    const char *keys, *option;
    int name_at, package_at;
} lists[] = {
    {"project/dependencies/#", NULL, 0, 0},
    {"project/optional-dependencies/*/#", "--optional", 2, 0},
    {"dependency-groups/*/#", "--group", 1, 0},
    {"tool/uv/dev-dependencies/#", "--dev", 0, 0},
    {"tool/poetry/dependencies/* tool/poetry/dependencies/*/version "
     "tool/poetry/dependencies/*/#/version",
     NULL, 0, 3},
    {"tool/poetry/group/*/dependencies/* tool/poetry/group/*/dependencies/*/version", "--group", 3,
     5},
};

static const char *element(cp_arena *arena, const char *key, int index) {
    const char *found = NULL;
    for (; index >= 0; index--)
        found = cp_next_field(arena, &key, "/");
    return found ? found : "";
}

static void add_declaration(cp_arena *arena, const cp_project *project, const char *dir,
                            const cp_toml_entry *entry, cp_vector *found) {
    for (size_t row = 0; row < CP_COUNT(lists); row++) {
        int name_at = lists[row].name_at, package_at = lists[row].package_at;
        if (!cp_matches_any(lists[row].keys, entry->key) ||
            (package_at && project->manager != CP_POETRY))
            continue;
        const char *text = package_at ? NULL : entry->value;
        const cp_requirement *requirement =
            cp_requirement_parse(arena, text ? text : element(arena, entry->key, package_at));
        cp_section section = {dir, lists[row].option,
                              name_at ? element(arena, entry->key, name_at) : NULL};
        if (requirement)
            cp_push(arena, found, CP_MAKE(arena, cp_declaration, section, *requirement, text));
    }
}

cp_vector cp_declarations_of(cp_machine *machine, const cp_project *project) {
    cp_vector members = cp_members_of(machine, project), found = {0};
    CP_EACH(const char, dir, &members) {
        CP_EACH(const cp_toml_entry, entry, cp_manifest_in(machine, dir)) {
            add_declaration(machine->arena, project, dir, entry, &found);
        }
    }
    return found;
}

bool cp_may_apply(cp_machine *machine, const char *marker) {
    if (!marker)
        return true;
    const char *site = cp_at(&cp_python_of(machine)->sites, 0);
    cp_marker_values values = cp_marker_values_of(
        machine, site ? cp_python_of_site(machine->arena, site) : (cp_version){0}, false);
    return cp_marker_holds(machine->arena, marker, &values, "") != CP_FALSE;
}

cp_vector cp_sources_of(cp_machine *machine, const char *dir, const char *name) {
    cp_arena *arena = machine->arena;
    cp_vector sources = {0};
    cp_package_source *source = NULL;
    const char *table = "";
    CP_EACH(const cp_toml_entry, entry, cp_manifest_in(machine, dir)) {
        const char *key = entry->key, *field = cp_basename(key);
        bool is_source = cp_after(key, "tool/uv/sources/") ||
                         (cp_after(key, "tool/poetry/") && cp_equal(field, "source"));
        int at = cp_after(key, "tool/poetry/group/") ? 5 : 3;
        if (!is_source || !*entry->value ||
            !cp_equal(cp_canonical_name(arena, element(arena, key, at)), name))
            continue;
        if (!source || !cp_equal(table, cp_parent(arena, key))) {
            table = cp_parent(arena, key);
            cp_push(arena, &sources, source = CP_NEW(arena, cp_package_source));
        }
        if (!source)
            break;
        source->index = cp_equal(field, "index") ? entry->value : source->index;
        source->marker = cp_equal(field, "marker") ? entry->value : source->marker;
        source->is_of_section |= cp_is_among(field, "extra group");
    }
    return sources;
}

bool cp_is_index_key(const char *key) {
    return cp_matches_any("tool/uv/index/#/url tool/poetry/source/#/url", key);
}

static const char *name_beside(cp_machine *machine, const char *dir, const cp_toml_entry *url) {
    cp_arena *arena = machine->arena;
    return cp_toml_value(cp_manifest_in(machine, dir),
                         cp_join(arena, cp_parent(arena, url->key), "name"));
}

const char *cp_name_of_index(cp_machine *machine, const char *dir, const char *address) {
    CP_EACH(const cp_toml_entry, entry, cp_manifest_in(machine, dir)) {
        const char *rest = cp_is_index_key(entry->key) ? cp_after(entry->value, address) : NULL;
        if (rest && (!*rest || cp_equal(rest, "/")))
            return name_beside(machine, dir, entry);
    }
    return NULL;
}

bool cp_has_index_named(cp_machine *machine, const char *dir, const char *name) {
    CP_EACH(const cp_toml_entry, entry, cp_manifest_in(machine, dir)) {
        const char *own = cp_is_index_key(entry->key) ? name_beside(machine, dir, entry) : NULL;
        if (own && cp_equal_any_case(own, name))
            return true;
    }
    return false;
}

static const char *quoted_at(cp_arena *arena, const char *text) {
    return cp_copy_n(arena, text, strcspn(text, "\"\n"));
}

/* A lock runs to megabytes, and both tools write it in one form, so it is searched and not parsed.
 */
const cp_map *cp_locked_packages(cp_machine *machine, const cp_project *project) {
    static const char name_line[] = "\nname = \"", version_line[] = "\nversion = \"";
    cp_arena *arena = machine->arena;
    cp_map *locked = cp_memory(machine, cp_concat(arena, "lock in ", project->root, ""));
    const char *path =
        cp_join(arena, project->root, project->manager == CP_UV ? "uv.lock" : "poetry.lock");
    const char *text = locked->count ? NULL : cp_disk_text(machine, path, CP_LARGEST_RECORD);
    while (text && (text = strstr(text, name_line)) != NULL && !arena->fault) {
        text += strlen(name_line);
        const char *name = cp_canonical_name(arena, quoted_at(arena, text));
        const char *version = cp_after(text + strcspn(text, "\n"), version_line);
        cp_map_add(arena, locked, name, name);
        if (version)
            cp_map_add(arena, locked, cp_concat(arena, name, "==", quoted_at(arena, version)),
                       name);
    }
    return locked;
}

/* Poetry installs into whichever environment is active, and signs what it installs. */
static bool is_filled_by_poetry(cp_machine *machine, const cp_project *project, const char *site) {
    cp_vector declared = cp_declarations_of(machine, project);
    CP_EACH(const cp_declaration, each, &declared) {
        const cp_distribution *installed = cp_distribution_named(machine, each->requirement.name);
        if (!installed || (site && !cp_disk_is_same(machine, installed->site, site)))
            continue;
        const char *installer = cp_disk_text(
            machine, cp_join(machine->arena, installed->info, "INSTALLER"), sizeof "Poetry");
        if (installer && cp_after(installer, "Poetry"))
            return true;
    }
    return false;
}

static bool manages(cp_machine *machine, const cp_project *project, const char *site) {
    if (!project || (project->manager != CP_UV && project->manager != CP_POETRY))
        return false;
    /* `uv run --with` lays an environment of its own over the project's. */
    cp_vector sites = site ? CP_LIST(machine->arena, site) : cp_python_of(machine)->path;
    CP_EACH(const char, each, &sites) {
        if (cp_disk_is_same(machine, cp_prefix_of_site(machine->arena, each), project->environment))
            return true;
    }
    if (!site && project == machine->config->project)
        return true;
    return project->manager == CP_POETRY && is_filled_by_poetry(machine, project, site);
}

const cp_project *cp_project_of_site(cp_machine *machine, const char *site) {
    const cp_config *config = machine->config;
    if (config->root || cp_os_is_privileged())
        return NULL;
    const cp_project *here =
        config->project ? config->project : cp_project_around(machine, cp_working_dir(machine));
    if (manages(machine, here, site))
        return here;
    const char *prefix =
        site ? cp_prefix_of_site(machine->arena, site) : cp_python_of(machine)->prefix;
    const cp_project *around = cp_project_around(machine, prefix);
    return around && around->environment && manages(machine, around, site) &&
                   cp_disk_is_same(machine, around->environment, prefix)
               ? around
               : NULL;
}

static void list_member_names(cp_machine *machine, cp_vector *names) {
    const cp_project *project = cp_project_of_site(machine, NULL);
    cp_vector members = project ? cp_members_of(machine, project) : (cp_vector){0};
    CP_EACH(const char, dir, &members) {
        const char *name =
            cp_toml_value(cp_manifest_in(machine, dir), "project/name tool/poetry/name");
        cp_push(machine->arena, names, name ? cp_canonical_name(machine->arena, name) : NULL);
    }
}

bool cp_is_the_project(cp_machine *machine, const cp_distribution *distribution) {
    return cp_contains(cp_remembered_list(machine, "member names", list_member_names),
                       distribution->name);
}
