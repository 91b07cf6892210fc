/* Installs another build of a framework or of its extension. Only builds that the catalog knows to
 * exist are named. */
#include "catalog/hardware.h"
#include "packages/remedies.h"
#include "sources/python.h"

static const char *tag_of(cp_arena *arena, cp_version release) {
    return cp_format(arena, "cu%d%d", release.number[0], release.number[1]);
}

static const char *public_version(cp_arena *arena, const char *version) {
    return cp_copy_n(arena, version, strcspn(version, "+"));
}

static const char *range_of(cp_arena *arena, const cp_framework_build *build) {
    return cp_format(arena, ">=%s,<%s", build->first, build->end);
}

/* For people: its last release, or its first where it goes on. */
static const char *releases_of(cp_arena *arena, const cp_framework_build *build) {
    cp_version end = cp_version_parse(build->end);
    return end.number[1] ? cp_format(arena, "%d.%d", end.number[0], end.number[1] - 1)
                         : cp_concat(arena, build->first, " or later", "");
}

/* The versions of a distribution that are another build of its release. pip takes any local version
 * for the public one, so the installed one must be ruled out. */
static const char *same_release(cp_arena *arena, const char *installed, const char *tag) {
    const char *version = public_version(arena, installed);
    return tag ? cp_format(arena, "==%s+%s", version, tag)
               : cp_format(arena, "==%s,!=%s", version, installed);
}

static const char *moved_with_host(cp_arena *arena, const cp_distribution *extension,
                                   const char *tag, bool is_same_release) {
    if (!is_same_release)
        return cp_concat(arena, extension->name, "!=", extension->version);
    bool has_other_build = tag || strchr(extension->version, '+');
    return cp_concat(arena, extension->name,
                     has_other_build ? same_release(arena, extension->version, tag) : "", "");
}

/* The extensions that must change with it, and in `others` those that only their makers can build.
 */
static void add_extensions(const cp_judged *package, const cp_vector *packages, const char *tag,
                           bool is_same_release, cp_vector *requirements, cp_vector *others) {
    cp_arena *arena = package->arena;
    CP_EACH(const cp_judged, other, packages) {
        const cp_distribution *extension = other->distribution;
        if (other->host != package)
            continue;
        if (other->row->flags & CP_BUILT_WITH_HOST)
            cp_push(arena, requirements, moved_with_host(arena, extension, tag, is_same_release));
        else if (other->links_to_host)
            cp_push(arena, others, extension->name);
    }
}

static const char *all_extras(const cp_judged *package, int major) {
    return package->row->extras ? cp_fill_number(package->arena, package->row->extras, major)
                                : NULL;
}

static const char *first_name(const cp_judged *package, int major) {
    const char *names = package->row->names ? package->row->names : package->distribution->name;
    return cp_fill_number(package->arena, cp_copy_n(package->arena, names, strcspn(names, " ")),
                          major);
}

/* The CPU build under another name has the same files, so it goes first if nothing requires it. */
static const cp_fix *make_room(const cp_judged *package, const char *name) {
    const cp_distribution *old = package->distribution;
    const cp_fix *fix = cp_equal(name, old->name)
                            ? NULL
                            : cp_fix_pip(package->machine, old->site, CP_REMOVE, NULL,
                                         CP_LIST(package->arena, old->name));
    return cp_can_be_run(fix) ? fix : NULL;
}

static cp_remedy install_build(const cp_judged *package, const cp_vector *packages,
                               const cp_framework_build *build) {
    cp_arena *arena = package->arena;
    const cp_distribution *installed = package->distribution;
    cp_version release = cp_version_parse(build->cuda);
    const char *name = first_name(package, release.number[0]);
    bool is_same = !cp_side_of(package, build) && package->row->index;
    bool needs_index =
        !cp_is_on_pypi(package, build) || (is_same && !strchr(installed->version, '+'));
    const char *tag = needs_index ? tag_of(arena, release) : NULL;
    cp_vector requirements =
        CP_LIST(arena, cp_requirement_for(arena, name, all_extras(package, release.number[0]),
                                          is_same ? same_release(arena, installed->version, tag)
                                                  : range_of(arena, build)));
    cp_vector others = {0};
    add_extensions(package, packages, tag, is_same, &requirements, &others);
    const char *suits =
        cp_format(arena, "%s %s has a build for CUDA %s, which suits this machine.", name,
                  is_same ? public_version(arena, installed->version) : releases_of(arena, build),
                  build->cuda);
    bool keeps_abi =
        is_same && (!package->release.count || release.number[0] == cp_major_of_package(package));
    if (others.count && !keeps_abi && cp_first_fault(package)->kind == CP_FAULT_DRIVER)
        return (cp_remedy){.advice = cp_format(arena, "%s But %s would need other builds too.",
                                               suits, cp_join_all(arena, &others, ", "))};
    cp_extend(arena, &requirements,
              cp_bounds_for_gpu(package, package->row->uses, release.number[0]));
    const cp_fix *fix = cp_install_beside(
        package, packages, tag ? cp_concat(arena, "--index-url ", package->row->index, tag) : NULL,
        requirements);
    cp_remedy supply = cp_supply_for_build(package, packages, release.number[0]);
    const cp_framework_build *plain = tag ? cp_nearest_build(package, packages, true) : NULL;
    cp_vector advice =
        CP_LIST(arena, suits,
                plain && cp_side_of(package, plain) && cp_can_be_run(fix)
                    ? cp_format(arena, "PyPI has one too: %s%s.", name, range_of(arena, plain))
                    : NULL,
                others.count && !keeps_abi ? cp_format(arena, "Then get builds for it of %s.",
                                                       cp_join_all(arena, &others, ", "))
                                           : NULL,
                supply.advice);
    return (cp_remedy){
        cp_fix_then(arena, cp_fix_then(arena, make_room(package, name), fix), supply.fix),
        cp_join_all(arena, &advice, " ")};
}

/* Its pins may rule out the installed release, so the installer must be free to take an older one.
 */
static bool has_pinning_neighbour(const cp_judged *package, const cp_vector *packages) {
    CP_EACH(const cp_judged, other, packages) {
        if (other != package && cp_keeps_pins(other, packages))
            return true;
    }
    return false;
}

/* For a framework whose extra or name says the major: the newest that suits. */
static cp_remedy install_major(const cp_judged *package, const cp_vector *packages) {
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
        /* Its own extra is all that asks for the old pieces. */
        const cp_fix *removal =
            !old.count   ? NULL
            : is_in_name ? cp_fix_pip(machine, installed->site, CP_REMOVE, NULL, old)
                         : cp_fix_pip_unchecked(machine, installed->site, CP_REMOVE, NULL, old);
        cp_vector requirements =
            CP_LIST(arena, is_in_name || has_pinning_neighbour(package, packages)
                               ? cp_requirement_for(arena, first_name(package, major), extras, "")
                               : cp_same_version_for(package, major));
        cp_extend(arena, &requirements, cp_bounds_for_gpu(package, package->row->opens, major));
        /* The cuDNN that it replaces is only that of packages which must change too. */
        const cp_fix *fix =
            cp_shares_cudnn(package, NULL, major, NULL)
                ? cp_install_beside(package, packages, NULL, requirements)
                : cp_fix_pip_unchecked(machine, installed->site, CP_INSTALL, NULL, requirements);
        return (cp_remedy){.fix = cp_fix_then(arena, removal, fix)};
    }
    return (cp_remedy){0};
}

cp_remedy cp_other_build(const cp_judged *package, const cp_vector *packages) {
    const cp_framework *row = package->row;
    const char *prefix = cp_conda_home_of(package);
    if (CP_IS_WINDOWS && row->flags & CP_ONLY_LINUX)
        return (cp_remedy){.advice = "Its builds for Windows have no CUDA: use WSL."};
    if (prefix)
        return cp_conda_build(package, packages, prefix);
    bool only_pypi =
        cp_pixi_workspace_of(package->machine, cp_python_of(package->machine)->prefix) != NULL;
    const cp_framework_build *build = cp_nearest_build(package, packages, only_pypi);
    if (build)
        return install_build(package, packages, build);
    if (row->names && !row->builds &&
        (strchr(row->names, '#') || (row->extras && strchr(row->extras, '#'))))
        return install_major(package, packages);
    /* A CPU build with a name of its own, as tensorflow-cpu is. */
    const char *name = row->extras && !row->builds ? first_name(package, 0) : NULL;
    if (!name || cp_equal(name, package->distribution->name) || package->release.count)
        return (cp_remedy){0};
    const char *requirement =
        cp_requirement_for(package->arena, name, row->extras,
                           cp_concat(package->arena, "==", package->distribution->version, ""));
    return (cp_remedy){.fix = cp_fix_then(package->arena, make_room(package, name),
                                          cp_install_beside(package, packages, NULL,
                                                            CP_LIST(package->arena, requirement)))};
}

static bool fits_host(const cp_judged *package) {
    CP_EACH(const cp_demand, demand, cp_demands_of(package->machine, package->distribution)) {
        if (cp_equal(demand->requirement->name, package->host->distribution->name) &&
            !cp_is_met(package->machine, demand->requirement))
            return false;
    }
    return true;
}

cp_remedy cp_build_for_host(const cp_judged *package, const cp_vector *packages) {
    cp_arena *arena = package->arena;
    const cp_distribution *installed = package->distribution, *host = package->host->distribution;
    const char *advice = cp_format(
        arena, "Look for its build for %s and CUDA %s, or build it from source against those.",
        cp_distribution_label(arena, host), cp_version_text(arena, package->host->release));
    const char *prefix = cp_conda_home_of(package), *until = package->row->numbered_as_host_until;
    bool is_on_index = package->row->flags & CP_BUILT_WITH_HOST;
    if (prefix || (fits_host(package) && !is_on_index))
        return (cp_remedy){.advice = advice};
    /* The installer finds the release that goes with the host, from their requirements. */
    bool has_hosts_number =
        until && cp_version_older(cp_version_parse(host->version), cp_version_parse(until));
    const char *version = has_hosts_number ? host->version : installed->version,
               *tag = cp_after(host->version + strcspn(host->version, "+"), "+");
    bool is_other_release =
        !fits_host(package) ||
        !cp_version_same(cp_version_parse(version), cp_version_parse(installed->version));
    if (is_on_index && !is_other_release && package->host->release.count > 1)
        tag = tag_of(arena, package->host->release);
    const char *versions = !is_other_release && tag ? same_release(arena, version, tag)
                           : has_hosts_number
                               ? cp_concat(arena, "==", public_version(arena, version), "")
                               : "";
    const char *options = tag && is_on_index && package->host->row->index
                              ? cp_concat(arena, "--index-url ", package->host->row->index, tag)
                              : NULL;
    cp_vector requirements = CP_LIST(arena, cp_concat(arena, installed->name, versions, ""),
                                     cp_concat(arena, host->name, "==", host->version));
    const cp_fix *fix = cp_install_beside(package, packages, options, requirements);
    return (cp_remedy){
        fix, is_on_index
                 ? NULL
                 : cp_format(arena, "If none of its releases goes with %s, build it from source.",
                             cp_distribution_label(arena, host))};
}

cp_remedy cp_newer_neighbour(const cp_judged *package, const cp_vector *packages,
                             const cp_fault *fault) {
    cp_arena *arena = package->arena;
    cp_vector own = cp_demands_for_library(package, fault->library);
    const cp_demand *demand = cp_at(&own, 0);
    const cp_distribution *wheel =
        demand ? cp_distribution_named(package->machine, demand->requirement->name) : NULL;
    const cp_distribution *user =
        wheel && fault->least.count ? cp_other_user_of(package, wheel) : NULL;
    CP_EACH(const cp_judged, other, user ? packages : NULL) {
        for (const cp_framework_build *build = other->distribution == user ? other->row->builds
                                                                           : NULL;
             build && build->first; build++) {
            if (!build->cudnn || cp_version_older(cp_version_parse(build->cudnn), fault->least) ||
                cp_side_of(other, build) <= 0 || !cp_is_on_pypi(other, build) ||
                !cp_suits_hardware(other, build) ||
                cp_version_parse(build->cuda).number[0] != cp_major_of_package(package))
                continue;
            cp_vector requirements =
                CP_LIST(arena, cp_concat(arena, user->name, range_of(arena, build), ""),
                        cp_requirement_text(arena, demand->requirement));
            cp_vector others = {0};
            add_extensions(other, packages, NULL, false, &requirements, &others);
            if (!others.count)
                return (cp_remedy){cp_install_beside(package, packages, NULL, requirements),
                                   cp_format(arena,
                                             "%s pins that version, and its later releases do not.",
                                             cp_distribution_label(arena, user))};
        }
    }
    return (cp_remedy){0};
}
