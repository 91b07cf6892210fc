/* Which package, of which environment, a path belongs to. */
#include "check/check.h"
#include "judge/fleet.h"
#include "judge/plugins.h"
#include "judge/python.h"
#include "sources/python.h"

cp_judge *cp_judge_for(cp_check *check, cp_config config) {
    /* What this process has loaded means nothing to another. */
    config.sources &= ~(1U << CUPATH_SOURCE_LOADED);
    const cp_config *kept = cp_duplicate(check->arena, &config, sizeof config);
    cp_resolver *resolver = kept ? cp_resolver_within(check->judge->resolver, kept) : NULL;
    if (!resolver)
        return NULL;
    cp_judge *judge = CP_NEW(check->arena, cp_judge);
    cp_push(check->arena, &check->other_judges, judge);
    if (check->arena->fault)
        return NULL;
    cp_judge_begin(judge, resolver);
    return judge;
}

void cp_check_follow_node(cp_check *check) {
    cp_follow_node(check->judge, check->judge->resolver);
    CP_EACH(cp_judge, judge, &check->other_judges) {
        cp_follow_node(judge, check->judge->resolver);
    }
}

void cp_check_end(cp_check *check) {
    CP_EACH(const cp_judge, judge, &check->other_judges) {
        if (judge->machine)
            cp_machine_end(judge->machine);
    }
    CP_EACH(cp_archive, archive, &check->archives) {
        cp_archive_release(archive);
    }
}

/* A site directory that is not the interpreter's is judged with the environment that it is in. */
static cp_judge *judge_of_site(cp_check *check, const char *site) {
    cp_machine *machine = check->machine;
    cp_judge *judge = cp_map_get(&check->judges_by_site, site);
    if (judge || cp_disk_is_among(machine, &cp_python_of(machine)->path, site))
        return judge ? judge : check->judge;
    cp_config config = *machine->config;
    cp_python python = {0};
    const char *prefix = cp_prefix_of_site(check->arena, site);
    config.python_path = CP_LIST(check->arena, site);
    if (prefix && cp_python_inspect(machine, prefix, &python))
        cp_extend(check->arena, &config.python_path, cp_python_path(machine, &python));
    else if (!cp_is_site_dir(site))
        python = *cp_python_of(machine);
    /* A source tree is imported by the interpreter at hand, with that one's packages. */
    cp_extend(check->arena, &config.python_path, python.path);
    config.hosted = true;
    config.python = NULL;
    config.python_prefix = python.prefix;
    config.python_executable = python.executable;
    judge = cp_judge_for(check, config);
    cp_map_add(check->arena, &check->judges_by_site, site, judge);
    return judge;
}

/* The entry of a site directory that holds `path`, else its outermost package, else NULL. */
static const char *top_level_of(cp_machine *machine, const char *path) {
    const char *outermost = NULL;
    for (const char *dir; *cp_basename(path); path = dir) {
        dir = cp_parent(machine->arena, path);
        if (cp_is_site_dir(dir))
            return path;
        if (cp_disk_is_dir(machine, path) &&
            cp_disk_has_entry(machine, cp_join(machine->arena, path, "__init__.py")))
            outermost = path;
    }
    return outermost;
}

/* The pieces of a framework have no verdict of their own. */
static cp_distribution *whole_of(cp_machine *machine, cp_distribution *distribution) {
    for (size_t index = 0; index < cp_framework_count; index++) {
        if (cp_matches_any(cp_frameworks[index].pieces, distribution->name)) {
            cp_distribution *whole = cp_framework_of_module(machine, cp_frameworks[index].module);
            return whole ? whole : distribution;
        }
    }
    return distribution;
}

static cp_distribution *named_for(cp_machine *machine, const char *top) {
    const char *name = cp_basename(top);
    cp_distribution *framework = cp_framework_of_module(machine, name);
    return framework ? framework
                     : cp_distribution_named(machine, cp_canonical_name(machine->arena, name));
}

static bool has_binary(cp_machine *machine, cp_distribution *distribution, const char *path) {
    CP_EACH(const cp_record_row, file, cp_binaries_of(machine, distribution)) {
        if (cp_equal(cp_basename(file->path), cp_basename(path)) &&
            cp_disk_is_same(machine, file->path, path))
            return true;
    }
    return false;
}

/* The one that is named for the top-level module comes first, which spares the others' records. */
static cp_distribution *owner_of_file(cp_machine *machine, const char *top, const char *path) {
    cp_distribution *named = named_for(machine, top);
    if (named && has_binary(machine, named, path))
        return named;
    cp_vector owners = cp_owners_of_binary(machine, cp_basename(path));
    CP_EACH(cp_distribution, owner, &owners) {
        if (has_binary(machine, owner, path))
            return owner;
    }
    return NULL;
}

/* By the name of the top-level module, else by a binary in it, else by a source. */
static cp_distribution *owner_of_module(cp_machine *machine, const char *top) {
    cp_distribution *owner = named_for(machine, top);
    if (owner &&
        cp_disk_is_same(machine, cp_import_dir(machine, owner), cp_parent(machine->arena, top)))
        return owner;
    CP_EACH(cp_distribution, other, cp_distributions(machine)) {
        CP_EACH(const cp_record_row, file, cp_binaries_of(machine, other)) {
            if (cp_is_below(file->path, top))
                return other;
        }
    }
    CP_EACH(const cp_cuda_package, package, cp_cuda_packages(machine)) {
        CP_EACH(const char, source, cp_python_sources_of(machine, package->distribution)) {
            if (cp_is_below(source, top))
                return package->distribution;
        }
    }
    return NULL;
}

/* Stands for a top-level module that no installer recorded, or that NVIDIA's wheels share. */
static cp_distribution *unrecorded(cp_arena *arena, const char *top) {
    const char *name = cp_basename(top);
    return CP_MAKE(arena, cp_distribution, .name = name, .version = "",
                   .site = cp_parent(arena, top), .info = cp_concat(arena, top, ".dist-info", ""),
                   .framework = cp_framework_named(name));
}

static cp_distribution *distribution_at(cp_machine *machine, const char *top, const char *path) {
    bool is_shared = cp_is_among(cp_basename(top), cp_wheel_top_dirs);
    cp_distribution *owner = owner_of_file(machine, top, path);
    if (owner && !(is_shared && cp_product_of_wheel(machine, owner->name)))
        return whole_of(machine, owner);
    cp_map *known = cp_memory(machine, "owners of modules");
    if ((owner = cp_map_get(known, top)) != NULL)
        return owner;
    owner = is_shared ? NULL : owner_of_module(machine, top);
    owner = owner ? whole_of(machine, owner) : unrecorded(machine->arena, top);
    cp_map_add(machine->arena, known, top, owner);
    return owner;
}

cp_unit *cp_unit_for(cp_check *check, const char *key, cp_unit draft) {
    cp_unit *unit = cp_map_get(&check->units_by_key, key);
    if (!unit) {
        unit = cp_duplicate(check->arena, &draft, sizeof draft);
        cp_map_add(check->arena, &check->units_by_key, key, unit);
        cp_push(check->arena, &check->units, unit);
    }
    if (unit)
        unit->is_named |= draft.is_named;
    return unit;
}

cp_unit *cp_unit_of_package(cp_check *check, cp_judge *judge, cp_distribution *distribution,
                            const char *name) {
    /* Builds of one framework share their files, and the one for CUDA speaks for them. */
    cp_distribution *whole = whole_of(judge->machine, distribution);
    if (whole->framework && *whole->version && !cp_named_release(whole->name, "").count)
        whole = cp_framework_of_module(judge->machine, whole->framework->module);
    whole = whole ? whole : distribution;
    const char *key = cp_format(check->arena, "%p %s",
                                (const void *)judge->machine->config->overlay, whole->info);
    return cp_unit_for(check, key, (cp_unit){.name = name, judge, whole});
}

cp_unit *cp_unit_at(cp_check *check, const char *path, bool is_named) {
    bool is_dir = cp_disk_is_dir(check->machine, path);
    const char *top = top_level_of(check->machine, path);
    cp_judge *judge = top ? judge_of_site(check, cp_parent(check->arena, top)) : check->judge;
    if (!judge || (is_dir && !top))
        return NULL;
    cp_distribution *owner = top ? distribution_at(judge->machine, top, path) : NULL;
    if (owner && !is_named)
        return cp_unit_of_package(check, judge, owner,
                                  owner->framework ? owner->framework->module : cp_basename(top));
    const char *plugins = is_named || cp_is_program(cp_inspect(check->machine, CUPATH_LIB, path))
                              ? NULL
                              : cp_plugin_dir_around(check->machine, path);
    if (plugins)
        return cp_unit_for(check, plugins,
                           (cp_unit){.name = plugins, judge, .is_plugin_dir = true});
    return cp_unit_for(check, path,
                       (cp_unit){.name = path, judge, owner, is_named, .is_file = true});
}

void cp_add_units_of_site(cp_check *check, const char *site) {
    cp_judge *judge = judge_of_site(check, site);
    if (!judge)
        return;
    CP_EACH(const cp_subject, package, cp_judge_packages(judge)) {
        cp_distribution *installed = package->distribution;
        if (cp_disk_is_same(check->machine, installed->site, site))
            cp_unit_of_package(check, judge, installed,
                               package->row->module ? package->row->module : installed->name);
    }
}
