/* Gets a package the libraries that it lacks, and puts them where it looks. */
#include "catalog/library_support.h"
#include "fix/toolchain.h"
#include "packages/remedies.h"

typedef struct plan {
    cp_vector requirements;
    cp_vector components, bounds; /* For conda: what is absent, and what must change its version. */
    cp_vector dirs;               /* To go first on the library path. */
    cp_vector bad_dirs;           /* Those on it that hold a wrong copy. */
    const cp_candidate *in_conda; /* Where one of those would be. */
    const cp_fix *repairs;
    bool needs_extras, needs_view, is_incomplete;
} plan;

cp_vector cp_bounds_for_gpu(const cp_subject *package, const char *libraries, int major) {
    cp_arena *arena = package->arena;
    cp_vector bounds = {0}, gpus = cp_gpus_to_suit(package->resolver);
    CP_EACH_WORD(arena, name, libraries) {
        const cp_component *library = cp_component_named(CUPATH_LIB, name);
        const char *source = !library ? NULL
                             : cp_conda_home_of(package)
                                 ? cp_conda_package_to_install(arena, library, major)
                                 : cp_wheel_to_install(arena, library, major);
        if (!source)
            continue;
        CP_EACH(const cp_gpu, gpu, &gpus) {
            const cp_library_support *drop =
                gpu->architecture ? cp_support_that_drops(library->product, gpu->architecture)
                                  : NULL;
            if (drop && drop->since.count && !drop->is_optional) {
                cp_push(arena, &bounds,
                        cp_concat(arena, source, "<", cp_version_text(arena, drop->since)));
                break;
            }
        }
    }
    return bounds;
}

/* A copy that is here already and would serve, or NULL. */
static const char *good_copy(const cp_subject *package, const cp_problem *problem,
                             bool only_wheels) {
    cp_machine *machine = package->machine;
    CP_EACH_CANDIDATE(package->resolver, copy,
                      cp_search_everywhere(package->resolver, problem->library)) {
        const char *path =
            cp_join(package->arena, cp_parent(package->arena, copy->path), problem->soname);
        int major = cp_major_of(machine, copy), wanted = cp_major_of_package(package);
        if ((!only_wheels || copy->source == CUPATH_SOURCE_WHEEL) &&
            cp_disk_is_file(machine, path) && !cp_disk_is_same(machine, path, problem->paths[0]) &&
            (!major || !wanted || major == wanted) && cp_would_serve(problem, copy))
            return path;
    }
    return NULL;
}

/* The wheel's versions that have this soname and are new enough. */
static const char *wheel_for(const cp_subject *package, const cp_problem *problem, const char *name,
                             int major) {
    cp_arena *arena = package->arena;
    const cp_product *product = problem->library->product;
    const cp_distribution *installed = cp_distribution_named(package->machine, name);
    cp_version number = cp_file_name_version(problem->soname);
    cp_vector bounds = cp_bounds_for_gpu(package, problem->library->name, major), clauses = {0};
    if (bounds.count)
        cp_push(arena, &clauses, strchr(bounds.items[0], '<'));
    else if (installed && problem->package_code == CP_PACKAGE_WRONG_LIBRARY &&
             !cp_is_unmet(package, problem->library))
        cp_push(arena, &clauses, cp_concat(arena, ">", installed->version, ""));
    bool is_part = !cp_library_of_file(problem->soname);
    if (number.count && !(product->flags & CP_SONAME_IS_NOT_VERSION) &&
        (is_part || !(product->flags & CP_TOOLKIT) || !cp_match("*-cu#", name)))
        cp_push(arena, &clauses,
                cp_format(arena, "==%s.*",
                          cp_version_text(arena, cp_version_cut(number, is_part ? 2 : 1))));
    return cp_concat(arena, name, cp_join_all(arena, &clauses, ","), "");
}

/* Whether the file is absent or unsound, or lacks a part. `copy` may be NULL. */
static bool is_broken(const cp_subject *package, const cp_candidate *copy) {
    return copy && (copy->flaw == CP_FLAW_PART ||
                    cp_inspect(package->machine, CUPATH_LIB, copy->path)->flaw);
}

static void plan_wheel(const cp_subject *package, const cp_problem *problem,
                       const cp_demand *demand, plan *steps) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    int major = problem->major ? problem->major : cp_major_to_install(package->resolver);
    const char *name = major ? cp_wheel_to_install(arena, problem->library, major) : NULL;
    const cp_distribution *installed = name ? cp_distribution_named(machine, name) : NULL;
    const char *dir = name ? cp_wheel_dir_of(package, problem->library, major) : NULL;
    const char *path = dir ? cp_join(arena, dir, problem->soname) : NULL;
    bool is_lead = cp_library_of_file(problem->soname) != NULL;
    bool should_be_there = installed && path &&
                           ((is_lead && problem->library->product->flags & CP_TOOLKIT) ||
                            cp_version_same(cp_version_parse(installed->version),
                                            cp_file_name_version(problem->soname)));
    steps->is_incomplete |= !name;
    /* A wheel has no link by the plain name, and a view has. */
    if (!CP_IS_WINDOWS && is_lead && !cp_file_name_version(problem->soname).count) {
        steps->needs_view = true;
        cp_push_unique(arena, &steps->requirements,
                       name && !installed ? wheel_for(package, problem, name, major) : NULL);
        return;
    }
    cp_candidate *own =
        should_be_there ? cp_copy_at(package->resolver, problem->library, path) : NULL;
    if (is_broken(package, own))
        steps->repairs = cp_fix_then(arena, steps->repairs, cp_reinstall(package, installed));
    else if (demand && demand->is_optional && demand->by == package->distribution &&
             package->row->extras && !installed)
        steps->needs_extras = true;
    else if (name)
        cp_push_unique(arena, &steps->requirements, wheel_for(package, problem, name, major));
    bool is_shadowed = problem->paths[0] && cp_disk_is_among(machine, cp_library_path(machine),
                                                             cp_parent(arena, problem->paths[0]));
    if (dir && (is_shadowed || !cp_finds_wheel(package, problem->library, major)))
        cp_push_unique(arena, &steps->dirs, dir);
}

/* Conda does nothing when it is asked for a package that it has, whatever state that is in. */
static void plan_conda(const cp_subject *package, const cp_problem *problem, const char *prefix,
                       plan *steps) {
    cp_arena *arena = package->arena;
    int major = cp_major_of_package(package);
    const char *path =
        cp_join(arena, cp_join(arena, prefix, CP_PER_OS("lib", "Library/bin")), problem->soname);
    cp_candidate *own = cp_copy_at(package->resolver, problem->library, path);
    const cp_fix *repair = is_broken(package, own) ? cp_fix_reinstall(package->machine, own) : NULL;
    const char *name = cp_conda_package_to_install(arena, problem->library, major);
    cp_vector bounds = cp_bounds_for_gpu(package, problem->library->name, major);
    steps->in_conda = own;
    if (repair)
        steps->repairs = cp_fix_then(arena, steps->repairs, repair);
    else if (bounds.count)
        cp_push_unique(arena, &steps->bounds, bounds.items[0]);
    else if (name && problem->least.count)
        cp_push_unique(arena, &steps->bounds,
                       cp_concat(arena, name, ">=", cp_version_text(arena, problem->least)));
    else
        cp_push(arena, &steps->components, problem->library);
}

/* Removes a wheel of another major that the package would load in place of its own, with those of
 * NVIDIA's wheels that require it. */
static const cp_fix *remove_leftover(const cp_subject *package, const cp_problem *problem) {
    cp_machine *machine = package->machine;
    int major = cp_major_of_package(package);
    cp_candidate *copy = cp_copy_at(package->resolver, problem->library, problem->paths[0]);
    const cp_package *wheel =
        copy && cp_major_of(machine, copy) != major ? cp_wheel_of(machine, copy) : NULL;
    const char *own =
        wheel && major ? cp_wheel_to_install(package->arena, problem->library, major) : NULL;
    if (!own || cp_equal(own, wheel->name) || !cp_distribution_named(machine, own))
        return NULL;
    cp_vector names = CP_LIST(package->arena, wheel->name);
    CP_EACH(const char, name, &names) {
        cp_vector demands = cp_demands_on(machine, name, false);
        CP_EACH(const cp_demand, demand, &demands) {
            if (cp_product_of_wheel(machine, demand->by->name))
                cp_push_unique(package->arena, &names, demand->by->name);
        }
    }
    return cp_fix_pip(machine, package->distribution->site, CP_REMOVE, NULL, names);
}

static void plan_library(const cp_subject *package, const cp_problem *problem, plan *steps) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const cp_demand *demand = cp_demand_for_library(package, problem->library);
    const char *bad_dir = problem->paths[0] ? cp_parent(arena, problem->paths[0]) : NULL;
    bool is_on_path = bad_dir && cp_disk_is_among(machine, cp_library_path(machine), bad_dir);
    /* A run path outranks the library path, and so does what the package loads by itself. */
    bool can_be_passed =
        !problem->paths[0] || is_on_path ||
        !cp_is_below(problem->paths[0], cp_parent(arena, package->distribution->site));
    const char *good =
        can_be_passed ? good_copy(package, problem, demand && !demand->is_optional) : NULL;
    if (is_on_path)
        cp_push_unique(arena, &steps->bad_dirs, bad_dir);
    const cp_fix *removal = can_be_passed ? NULL : remove_leftover(package, problem);
    if (good)
        cp_push_unique(arena, &steps->dirs, cp_parent(arena, good));
    else if (removal)
        steps->repairs = cp_fix_then(arena, steps->repairs, removal);
    else if (cp_conda_home_of(package))
        plan_conda(package, problem, cp_conda_home_of(package), steps);
    else
        plan_wheel(package, problem, demand, steps);
}

/* A directory with a wrong copy stays on the path if it can: other programs may need it. */
static cp_remedy set_library_path(const cp_subject *package, const plan *steps, bool is_all) {
    cp_arena *arena = package->arena;
    if (!steps->dirs.count)
        return (cp_remedy){0};
    const char *path = cp_list_with(package->machine, CP_LIBRARY_PATH, &steps->dirs, NULL);
    const cp_subject *loser = cp_who_would_suffer(package, path, is_all);
    const char *without = cp_list_with(package->machine, CP_LIBRARY_PATH, NULL, &steps->bad_dirs);
    if (loser && steps->bad_dirs.count && !cp_who_would_suffer(package, without, is_all))
        return (cp_remedy){.fix = cp_fix_set(arena, CP_LIBRARY_PATH, *without ? without : NULL)};
    if (loser && loser != package)
        return (cp_remedy){
            .advice = cp_format(
                arena, "Put %s on " CP_LIBRARY_PATH " for its programs alone: that would break %s.",
                cp_join_all(arena, &steps->dirs, CP_PATH_LIST_SEPARATOR),
                loser->distribution->name)};
    const char *other_way = package->row->preload_advice;
    const char *alternative =
        other_way && !steps->bad_dirs.count
            ? cp_format(arena, "Have the program %s, in place of setting " CP_LIBRARY_PATH ".",
                        other_way)
            : NULL;
    return (cp_remedy){cp_fix_set(arena, CP_LIBRARY_PATH, path),
                       .alternatives = CP_LIST(arena, alternative)};
}

static cp_remedy carry_out(const cp_subject *package, plan *steps) {
    cp_arena *arena = package->arena;
    int major = cp_major_of_package(package);
    const cp_fix *fix = steps->repairs;
    if (steps->needs_extras) {
        cp_push(arena, &steps->requirements, cp_same_version_for(package, major));
        cp_extend(arena, &steps->requirements,
                  cp_bounds_for_gpu(package, package->row->opens, major));
    }
    if (steps->requirements.count)
        fix = cp_fix_then(arena, fix,
                          cp_fix_pip(package->machine, package->distribution->site, CP_INSTALL,
                                     NULL, steps->requirements));
    if (steps->components.count && major)
        fix = cp_fix_then(arena, fix,
                          cp_fix_install_all(package->machine, &steps->components,
                                             cp_any_release_of(major), steps->in_conda));
    if (steps->bounds.count && major) {
        cp_push(arena, &steps->bounds, cp_format(arena, "cuda-version=%d", major));
        fix = cp_fix_then(
            arena, fix,
            cp_fix_conda(package->machine, cp_conda_home_of(package), NULL, steps->bounds));
    }
    if (fix && fix->obstacle)
        return (cp_remedy){.fix = fix};
    cp_remedy path = set_library_path(package, steps, !fix);
    fix = cp_fix_then(arena, fix, path.fix);
    return (cp_remedy){cp_fix_then(arena, fix, steps->needs_view ? cp_fix_use_view(arena) : NULL),
                       path.advice, path.alternatives, steps->needs_extras};
}

cp_remedy cp_supply_libraries(const cp_subject *package) {
    plan steps = {0};
    CP_EACH(const cp_problem, problem, &package->problems) {
        if (problem->library && (problem->package_code == CP_PACKAGE_NO_LIBRARY ||
                                 problem->package_code == CP_PACKAGE_WRONG_LIBRARY))
            plan_library(package, problem, &steps);
    }
    return steps.is_incomplete
               ? (cp_remedy){.advice = "No wheel is known for it: install it from NVIDIA."}
               : carry_out(package, &steps);
}

cp_remedy cp_supply_for_build(const cp_subject *package, int major) {
    cp_arena *arena = package->arena;
    const cp_framework *row = package->row;
    plan steps = {0};
    CP_EACH_WORD(arena, name, row->uses) {
        const cp_component *library = cp_component_named(CUPATH_LIB, name);
        const char *wheel = library ? cp_wheel_to_install(arena, library, major) : NULL;
        bool is_coming = wheel && (row->extras || cp_distribution_named(package->machine, wheel));
        bool is_needed = wheel && !is_coming && cp_is_among(name, row->opens);
        if (is_needed)
            cp_push(arena, &steps.requirements, wheel);
        if (is_needed || is_coming)
            cp_push_unique(arena, &steps.dirs, cp_wheel_dir_of(package, library, major));
    }
    const cp_fix *fix = steps.requirements.count
                            ? cp_fix_pip(package->machine, package->distribution->site, CP_INSTALL,
                                         NULL, steps.requirements)
                            : NULL;
    cp_remedy path = set_library_path(package, &steps, false);
    return (cp_remedy){cp_fix_then(arena, fix, path.fix), path.advice,
                       .alternatives = path.alternatives};
}

cp_remedy cp_supply_headers(const cp_subject *package, const cp_problem *problem) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    cp_version release = problem->least.count ? problem->least : package->release;
    cp_vector components = {0};
    cp_push(arena, &components, problem->library);
    const cp_fix *fix = cp_fix_install_all(machine, &components, release, NULL);
    const char *dir = cp_wheel_dir_of(package, cp_lead_of(problem->library), release.number[0]);
    bool needs_root = dir && !cp_conda_home_of(package) && !cp_uses_pathfinder(package) &&
                      !cp_root_for_headers(machine);
    return (cp_remedy){
        .fix = cp_fix_then(
            arena, fix, needs_root ? cp_fix_set(arena, "CUDA_PATH", cp_parent(arena, dir)) : NULL)};
}
