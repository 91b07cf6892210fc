/* Installs another build of a framework. Only builds that the catalog knows to exist are named. */
#include "catalog/hardware.h"
#include "fix/indexes.h"
#include "judge/helpers.h"
#include "packages/remedies.h"
#include "sources/python.h"

static const char *public_version(cp_arena *arena, const char *version) {
    return cp_copy_n(arena, version, strcspn(version, "+"));
}

/* What an installer must hear to bring these packages from one index. */
typedef struct change {
    const char *tag; /* As in cu126, or NULL for PyPI. */
    cp_vector requirements;
    cp_vector removals; /* Those whose other build has the very version that is installed. */
    cp_vector replaced; /* The installed packages that it exchanges. */
} change;

/* pip takes any local version for the public one, so an installed one must be ruled out. */
static const char *exactly(cp_arena *arena, const char *version, const char *tag,
                           const char *installed) {
    if (tag)
        return cp_format(arena, "==%s+%s", version, tag);
    bool is_local = cp_after(installed, cp_concat(arena, version, "+", "")) != NULL;
    return is_local ? cp_format(arena, "==%s,!=%s", version, installed)
                    : cp_concat(arena, "==", version, "");
}

/* The build of a package such as torchvision that goes with its host's. */
static void add_companion(cp_arena *arena, const cp_distribution *companion,
                          const cp_build_choice *host, change *plan) {
    const char *version = cp_companion_version(arena, host, companion->name);
    bool is_plain = plan->tag && host->build && host->build->has_plain_companions;
    cp_push(arena, &plan->replaced, companion->name);
    if (!version || (is_plain && cp_equal(version, companion->version)))
        cp_push(arena, &plan->removals, companion->name);
    cp_push(arena, &plan->requirements,
            cp_concat(arena, companion->name,
                      version
                          ? exactly(arena, version, is_plain ? NULL : plan->tag, companion->version)
                          : "",
                      ""));
}

static const cp_fix *carry_out(const cp_subject *package, const cp_vector *packages,
                               const cp_framework *row, const change *plan) {
    cp_machine *machine = package->machine;
    const char *options = plan->tag ? cp_index_options(machine, row, plan->tag) : NULL;
    const cp_fix *install = cp_install_beside(package, packages, options, plan->requirements);
    const cp_fix *removal = install && plan->removals.count
                                ? cp_fix_pip_unchecked(machine, package->distribution->site,
                                                       CP_REMOVE, NULL, plan->removals)
                                : NULL;
    return cp_fix_replacing(package->arena, cp_fix_then(package->arena, removal, install),
                            plan->replaced);
}

/* Adds the companions that must change with it. Gives the extensions that only their makers can
 * build. */
static cp_vector add_extensions(const cp_subject *package, const cp_vector *packages,
                                const cp_build_choice *choice, change *plan) {
    cp_vector others = {0};
    CP_EACH(const cp_subject, other, packages) {
        if (other->host == package && other->row->flags & CP_BUILT_WITH_HOST)
            add_companion(package->arena, other->distribution, choice, plan);
        else if (other->host == package && other->links_to_host)
            cp_push(package->arena, &others, other->distribution->name);
    }
    return others;
}

static const char *all_extras(const cp_subject *package, int major) {
    return package->row->extras ? cp_fill_number(package->arena, package->row->extras, major)
                                : NULL;
}

static const char *first_name(const cp_subject *package, int major) {
    const char *names = package->row->names ? package->row->names : package->distribution->name;
    return cp_fill_number(package->arena, cp_copy_n(package->arena, names, strcspn(names, " ")),
                          major);
}

static const cp_fix *replacing(const cp_subject *package, const cp_fix *fix) {
    return cp_fix_replacing(package->arena, fix,
                            CP_LIST(package->arena, package->distribution->name));
}

/* The CPU build under another name has the same files, so it goes first if nothing requires it. */
static const cp_fix *make_room(const cp_subject *package, const char *name) {
    const cp_distribution *old = package->distribution;
    const cp_fix *fix = cp_equal(name, old->name)
                            ? NULL
                            : cp_fix_pip(package->machine, old->site, CP_REMOVE, NULL,
                                         CP_LIST(package->arena, old->name));
    return cp_can_be_run(fix) ? replacing(package, fix) : NULL;
}

static const cp_build_choice *first_on_pypi(const cp_vector *choices) {
    CP_EACH(const cp_build_choice, choice, choices) {
        if (choice->is_on_pypi)
            return choice;
    }
    return NULL;
}

static cp_remedy install_build(const cp_subject *package, const cp_vector *packages,
                               const cp_build_choice *choice, const cp_build_choice *on_pypi) {
    cp_arena *arena = package->arena;
    const cp_distribution *installed = package->distribution;
    cp_version release = cp_version_parse(choice->build->cuda);
    const char *name = first_name(package, release.number[0]);
    bool is_same = !choice->side && package->row->index;
    const char *version =
        is_same ? public_version(arena, installed->version) : choice->newest->version;
    bool needs_index = !choice->is_on_pypi || (is_same && !strchr(installed->version, '+'));
    change plan = {.tag = needs_index ? cp_tag_of(arena, release) : NULL,
                   .replaced = CP_LIST(arena, installed->name)};
    /* The table has no companions for a patch release that it lacks. */
    cp_build_choice exact = *choice;
    exact.newest = cp_equal(version, choice->newest->version) ? choice->newest : NULL;
    cp_push(arena, &plan.requirements, name);
    cp_vector others = add_extensions(package, packages, &exact, &plan);
    /* A range could take another build from an index of the user's. */
    bool is_exact =
        is_same || plan.requirements.count > 1 || (plan.tag && cp_indexes_of(package->machine).tag);
    if (plan.requirements.count)
        plan.requirements.items[0] = (void *)cp_requirement_for(
            arena, name, all_extras(package, release.number[0]),
            is_exact ? exactly(arena, version, plan.tag, installed->version)
                     : cp_range_of_choice(arena, choice));
    const char *suits =
        cp_format(arena, "%s %s has a build for CUDA %s%s, which suits %s.", name, version,
                  choice->build->cuda,
                  plan.tag || !package->row->index
                      ? ""
                      : cp_format(arena, " (%s) on PyPI", cp_tag_of(arena, release)),
                  cp_hardware_phrase(package->resolver));
    bool keeps_abi =
        is_same && (!package->release.count || release.number[0] == cp_major_of_package(package));
    const cp_problem *problem = cp_first_problem(package);
    if (others.count && !keeps_abi && problem && problem->package_code == CP_PACKAGE_OLD_DRIVER)
        return (cp_remedy){.advice = cp_format(arena, "%s But %s would need other builds too.",
                                               suits, cp_join_all(arena, &others, ", "))};
    cp_extend(arena, &plan.requirements,
              cp_bounds_for_gpu(package, package->row->uses, release.number[0]));
    const cp_fix *fix = carry_out(package, packages, package->row, &plan);
    cp_remedy supply = cp_supply_for_build(package, release.number[0]);
    cp_vector advice =
        CP_LIST(arena, suits,
                others.count && !keeps_abi ? cp_format(arena, "Then get builds for it of %s.",
                                                       cp_join_all(arena, &others, ", "))
                                           : NULL,
                supply.advice);
    cp_vector alternatives =
        CP_LIST(arena, plan.tag && on_pypi && on_pypi->side && cp_can_be_run(fix)
                           ? cp_format(arena, "Install %s%s from PyPI.", name,
                                       cp_range_of_choice(arena, on_pypi))
                           : NULL);
    cp_extend(arena, &alternatives, supply.alternatives);
    return (cp_remedy){
        cp_fix_then(arena, cp_fix_then(arena, make_room(package, name), fix), supply.fix),
        cp_join_all(arena, &advice, " "), .alternatives = alternatives};
}

/* Its pins may rule out the installed release, so the installer must be free to take an older one.
 */
static bool has_pinning_neighbour(const cp_subject *package, const cp_vector *packages) {
    CP_EACH(const cp_subject, other, packages) {
        if (other != package && cp_keeps_pins(other, packages))
            return true;
    }
    return false;
}

/* Adds the wheels of compilers that only its old build asked for. Its search would still find them.
 */
static void add_old_compilers(const cp_subject *package, cp_vector *old) {
    cp_machine *machine = package->machine;
    for (const cp_sought *sought = package->row->seeks; sought && sought->places; sought++) {
        const char *name =
            cp_wheel_to_install(package->arena, cp_component_named(sought->kind, sought->name),
                                cp_major_of_package(package));
        const cp_distribution *wheel = name ? cp_distribution_named(machine, name) : NULL;
        if (!wheel || sought->kind != CUPATH_TOOL || cp_is_requested(machine, wheel))
            continue;
        bool is_wanted = false;
        cp_vector demands = cp_demands_on(machine, name, false);
        CP_EACH(const cp_demand, demand, &demands) {
            is_wanted |= demand->by != package->distribution &&
                         !cp_matches_any(package->row->pieces, demand->by->name);
        }
        if (!is_wanted)
            cp_push_unique(package->arena, old, name);
    }
}

/* For a framework whose extra or name says the major: the newest that suits. */
static cp_remedy install_major(const cp_subject *package, const cp_vector *packages) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    cp_distribution *installed = package->distribution;
    bool is_in_name = cp_named_release(installed->name, "").count > 0;
    for (int major = cp_newest_major(); major >= cp_newest_major() - 1; major--) {
        const char *extras = cp_cuda_extras(machine, installed, major);
        if (major == cp_major_of_package(package) || !cp_runs_major(package, major) ||
            (!is_in_name && (!*extras || !cp_shares_cudnn(package, packages, major, NULL))))
            continue;
        cp_vector old = CP_LIST(arena, is_in_name ? installed->name : NULL);
        cp_vector pieces = cp_distributions_like(machine, package->row->pieces);
        CP_EACH(const cp_distribution, piece, &pieces) {
            cp_push(arena, &old, strpbrk(piece->name, "0123456789") ? piece->name : NULL);
        }
        add_old_compilers(package, &old);
        /* Its own extra is all that asks for the old pieces. */
        const cp_fix *removal =
            !old.count   ? NULL
            : is_in_name ? cp_fix_pip(machine, installed->site, CP_REMOVE, NULL, old)
                         : cp_fix_pip_unchecked(machine, installed->site, CP_REMOVE, NULL, old);
        bool keeps_version = !is_in_name && !has_pinning_neighbour(package, packages);
        cp_vector requirements =
            CP_LIST(arena, keeps_version
                               ? cp_same_version_for(package, major)
                               : cp_requirement_for(arena, first_name(package, major), extras, ""));
        cp_vector bounds = cp_bounds_for_gpu(package, package->row->opens, major);
        cp_extend(arena, &requirements, bounds);
        /* The cuDNN that it replaces is only its own, or that of packages which must change too. */
        const cp_fix *fix =
            cp_shares_cudnn(package, NULL, major, NULL) && (is_in_name || !bounds.count)
                ? cp_install_beside(package, packages, NULL, requirements)
                : cp_fix_pip_unchecked(machine, installed->site, CP_INSTALL, NULL, requirements);
        fix = cp_fix_then(arena, removal, fix);
        /* An extra for the same release only adds packages. */
        return (cp_remedy){.fix = keeps_version && !old.count ? fix : replacing(package, fix)};
    }
    return (cp_remedy){.advice = cp_nodes_apart_by_major(package->resolver)};
}

static const char *lack_of_builds(const cp_subject *package) {
    cp_vector gpus = cp_deciding_gpus(package->resolver);
    CP_EACH(const cp_gpu, gpu, &gpus) {
        if (cp_is_jetson(gpu->architecture) && package->row->jetson_builds)
            return cp_format(package->arena, "Get its build for this JetPack: see %s.",
                             package->row->jetson_builds);
    }
    return cp_nodes_to_set_apart(package->resolver, cp_request_for(package));
}

static cp_remedy install_published(const cp_subject *package, const cp_vector *packages) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    cp_vector choices = cp_other_builds(package, packages);
    const cp_build_choice *on_pypi = first_on_pypi(&choices);
    const cp_build_choice *best =
        cp_pixi_workspace_of(machine, cp_python_of(machine)->prefix) ? on_pypi : cp_at(&choices, 0);
    if (!best)
        return (cp_remedy){.advice = lack_of_builds(package)};
    if (!cp_is_past_releases(package->row, package->distribution->version))
        return install_build(package, packages, best, on_pypi);
    /* The installed release may well have a build that suits, so no fix takes it back. */
    return (cp_remedy){
        .advice = cp_format(arena,
                            "%s is newer than this cupath: look for its build for CUDA %d. Of the "
                            "known releases, %s has one.",
                            cp_distribution_label(arena, package->distribution),
                            cp_version_parse(best->build->cuda).number[0], best->newest->version)};
}

cp_remedy cp_other_build(const cp_subject *package, const cp_vector *packages) {
    const cp_framework *row = package->row;
    const char *prefix = cp_conda_home_of(package);
    if (CP_IS_WINDOWS && row->flags & CP_ONLY_LINUX)
        return (cp_remedy){.advice = "Its builds for Windows have no CUDA: use WSL."};
    if (prefix)
        return cp_conda_build(package, packages, prefix);
    if (row->builds)
        return install_published(package, packages);
    if (row->names && (strchr(row->names, '#') || (row->extras && strchr(row->extras, '#'))))
        return install_major(package, packages);
    /* A CPU build with a name of its own, as tensorflow-cpu is. */
    const char *name = row->extras ? first_name(package, 0) : NULL;
    if (!name || cp_equal(name, package->distribution->name) || package->release.count)
        return (cp_remedy){0};
    const char *requirement =
        cp_requirement_for(package->arena, name, row->extras,
                           cp_concat(package->arena, "==", package->distribution->version, ""));
    const cp_fix *install =
        cp_install_beside(package, packages, NULL, CP_LIST(package->arena, requirement));
    return (cp_remedy){
        .fix = cp_fix_then(package->arena, make_room(package, name), replacing(package, install))};
}

static bool fits_host(const cp_subject *package) {
    CP_EACH(const cp_demand, demand, cp_demands_of(package->machine, package->distribution)) {
        if (cp_equal(demand->requirement->name, package->host->distribution->name) &&
            !cp_is_met(package->machine, demand->requirement))
            return false;
    }
    return true;
}

static cp_remedy install_companion(const cp_subject *package, const cp_vector *packages) {
    cp_arena *arena = package->arena;
    const cp_subject *host = package->host;
    const char *version = host->distribution->version, *local = strchr(version, '+');
    cp_build_choice published =
        cp_published_as(host->row, cp_platform_of(package->machine), version, host->release);
    const char *own = cp_companion_version(arena, &published, package->distribution->name);
    change plan = {.tag = local && cp_matches_any("+cu# +cpu", local) ? local + 1 : NULL};
    /* PyPI's build of the right release is the one that does not fit. */
    if (!local && own && cp_equal(own, package->distribution->version) && host->release.count > 1)
        plan.tag = cp_tag_of(arena, host->release);
    add_companion(arena, package->distribution, &published, &plan);
    cp_push(arena, &plan.requirements, cp_concat(arena, host->distribution->name, "==", version));
    return (cp_remedy){.fix = carry_out(package, packages, host->row, &plan)};
}

cp_remedy cp_build_for_host(const cp_subject *package, const cp_vector *packages) {
    cp_arena *arena = package->arena;
    const cp_distribution *host = package->host->distribution;
    bool is_conda = cp_conda_home_of(package) != NULL;
    if (!is_conda && package->row->flags & CP_BUILT_WITH_HOST)
        return install_companion(package, packages);
    cp_remedy remedy = cp_rebuild_extension(package);
    /* The installer finds the release that goes with the host, from their requirements. */
    if (!is_conda && !fits_host(package))
        remedy.fix = replacing(
            package, cp_install_beside(package, packages, NULL,
                                       CP_LIST(arena, package->distribution->name,
                                               cp_concat(arena, host->name, "==", host->version))));
    return remedy;
}

/* A later release of a framework on PyPI, for the same major, with a cuDNN that is new enough. */
static cp_build_choice with_newer_cudnn(const cp_subject *framework, int major, cp_version least) {
    cp_vector choices = cp_other_builds(framework, NULL);
    CP_EACH(const cp_build_choice, choice, &choices) {
        cp_build_choice run = *choice;
        while (run.oldest < run.newest &&
               cp_version_older(cp_version_parse(run.oldest->cudnn), least))
            run.oldest++;
        if (run.side > 0 && run.is_on_pypi && *run.oldest->cudnn &&
            !cp_version_older(cp_version_parse(run.oldest->cudnn), least) &&
            cp_version_parse(run.build->cuda).number[0] == major)
            return run;
    }
    return (cp_build_choice){0};
}

cp_remedy cp_newer_neighbour(const cp_subject *package, const cp_vector *packages,
                             const cp_problem *problem) {
    cp_arena *arena = package->arena;
    const cp_demand *demand = cp_demand_for_library(package, problem->library);
    const cp_distribution *wheel =
        demand ? cp_distribution_named(package->machine, demand->requirement->name) : NULL;
    const cp_distribution *user =
        wheel && problem->least.count ? cp_other_user_of(package, wheel) : NULL;
    CP_EACH(const cp_subject, other, packages) {
        cp_build_choice newer =
            user && other->distribution == user
                ? with_newer_cudnn(other, cp_major_of_package(package), problem->least)
                : (cp_build_choice){0};
        change plan = {0};
        if (!newer.build || add_extensions(other, packages, &newer, &plan).count)
            continue;
        cp_push(arena, &plan.replaced, user->name);
        const char *versions = plan.requirements.count
                                   ? cp_concat(arena, "==", newer.newest->version, "")
                                   : cp_range_of_choice(arena, &newer);
        cp_extend(arena, &plan.requirements,
                  CP_LIST(arena, cp_concat(arena, user->name, versions, ""),
                          cp_requirement_text(arena, demand->requirement)));
        return (cp_remedy){
            carry_out(package, packages, other->row, &plan),
            .advice = cp_format(arena, "%s pins that version, and its later releases do not.",
                                cp_distribution_label(arena, user))};
    }
    return (cp_remedy){0};
}
