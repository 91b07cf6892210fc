/* Picks the remedy that goes to the cause of a package's problems. */
#include "catalog/hardware.h"
#include "packages/remedies.h"

static cp_remedy both(cp_arena *arena, cp_remedy first, cp_remedy second) {
    cp_vector advice = CP_LIST(arena, first.advice, second.advice);
    cp_vector alternatives = {0};
    cp_extend(arena, &alternatives, first.alternatives);
    cp_extend(arena, &alternatives, second.alternatives);
    return (cp_remedy){cp_fix_then(arena, first.fix, second.fix),
                       advice.count ? cp_join_all(arena, &advice, " ") : NULL, alternatives,
                       first.installs_extra || second.installs_extra};
}

static cp_remedy own_remedy(const cp_problem *problem) {
    return (cp_remedy){problem->fix, problem->advice,
                       .alternatives = CP_LIST(problem->subject->arena, problem->alternative)};
}

static const cp_problem *problem_with(const cp_subject *package, cp_problem_code kind) {
    CP_EACH(const cp_problem, problem, &package->problems) {
        if (problem->package_code == kind)
            return problem;
    }
    return NULL;
}

/* The package whose wheel stands in the way of one that this package needs, or NULL. */
static const cp_distribution *rival_of(const cp_subject *package) {
    cp_machine *machine = package->machine;
    CP_EACH(const cp_problem, problem, &package->problems) {
        const char *name = problem->library && package->release.count
                               ? cp_wheel_to_install(package->arena, problem->library,
                                                     cp_major_of_package(package))
                               : NULL;
        cp_vector wheels = name ? cp_twins_of(machine, name) : (cp_vector){0};
        cp_push(package->arena, &wheels, name ? cp_distribution_named(machine, name) : NULL);
        CP_EACH(const cp_distribution, wheel, &wheels) {
            const cp_distribution *user = cp_other_user_of(package, wheel);
            if (user && user != (package->host ? package->host->distribution : NULL))
                return user;
        }
    }
    return NULL;
}

static cp_remedy for_libraries(const cp_subject *package, const cp_vector *packages) {
    cp_remedy direct =
        both(package->arena, cp_supply_other_libraries(package), cp_supply_libraries(package));
    const cp_problem *headers = problem_with(package, CP_PACKAGE_NO_HEADERS);
    if (!direct.fix || !direct.fix->obstacle)
        return headers && !headers->need->sought
                   ? both(package->arena, direct, cp_supply_headers(package, headers))
                   : direct;
    cp_remedy other = cp_other_build(package, packages);
    CP_EACH(const cp_problem, problem, &package->problems) {
        if (!cp_can_be_run(other.fix) && problem->library)
            other = cp_newer_neighbour(package, packages, problem);
    }
    const cp_distribution *rival = cp_can_be_run(other.fix) ? NULL : rival_of(package);
    return cp_can_be_run(other.fix)  ? other
           : rival && !package->host ? cp_move_out(package, rival)
                                     : direct;
}

static cp_remedy for_overwritten(const cp_subject *package, const cp_vector *packages) {
    cp_arena *arena = package->arena;
    cp_vector culprits = {0};
    cp_vector frameworks = {0};
    const cp_fix *repairs = NULL;
    CP_EACH(const cp_problem, problem, &package->problems) {
        if (problem->package_code != CP_PACKAGE_OVERWRITTEN)
            continue;
        const cp_distribution *user = cp_other_user_of(package, problem->culprit);
        bool is_same_framework =
            package->row->names && problem->culprit->framework == package->distribution->framework;
        if (!is_same_framework && (user || problem->victim == package->distribution))
            return cp_reconcile(package, packages, user ? user : problem->culprit);
        /* The build for CUDA does all that the other does, for whoever requires that. */
        if (!user)
            cp_push_unique(arena, &culprits, problem->culprit->name);
        if (!user && is_same_framework)
            cp_push_unique(arena, &frameworks, problem->culprit->name);
        repairs = cp_fix_then(arena, repairs, cp_reinstall(package, problem->victim));
    }
    const cp_fix *removal =
        culprits.count
            ? cp_fix_pip(package->machine, package->distribution->site, CP_REMOVE, NULL, culprits)
            : NULL;
    removal = cp_fix_replacing(arena, removal, frameworks);
    return both(arena, (cp_remedy){.fix = cp_fix_then(arena, removal, repairs)},
                for_libraries(package, packages));
}

static const char *what_to_look_for(const cp_subject *package, const cp_problem *problem) {
    cp_arena *arena = package->arena;
    int major = cp_newest_major_for(package);
    cp_vector gpus = cp_gpus_to_suit(package->resolver);
    const cp_gpu *gpu = cp_at(&gpus, gpus.count - 1);
    if (problem->package_code == CP_PACKAGE_WRONG_GPU && gpus.count == 1)
        return cp_format(arena, "Look for a build with kernels for sm_%d, or build it from source.",
                         gpu->architecture);
    if (problem->package_code == CP_PACKAGE_WRONG_GPU)
        return "Look for a build with kernels for each of these GPUs, or build it from source.";
    return major && major != cp_major_of_package(package)
               ? cp_format(arena, "Look for its build for CUDA %d.", major)
               : NULL;
}

static cp_remedy for_hardware(const cp_subject *package, const cp_vector *packages,
                              const cp_problem *problem) {
    cp_remedy remedy = cp_other_build(package, packages);
    const char *driver =
        problem->package_code == CP_PACKAGE_OLD_DRIVER && problem->needed_driver
            ? cp_format(package->arena,
                        "Update the driver to %d or later, and change nothing else.",
                        problem->needed_driver)
            : NULL;
    if (!remedy.fix && !remedy.advice)
        remedy.advice = what_to_look_for(package, problem);
    if (!remedy.fix && !remedy.advice && problem->package_code == CP_PACKAGE_OLD_DRIVER && !driver)
        return (cp_remedy){.advice = "Update the driver."};
    return both(package->arena, remedy,
                (cp_remedy){.alternatives = CP_LIST(package->arena, driver)});
}

/* Whether its own fix adds a package or a compiler, and so goes with any that adds libraries. */
static bool adds_something(const cp_problem *problem) {
    return problem->need->sought || problem->package_code == CP_PACKAGE_NO_PACKAGE ||
           problem->package_code == CP_PACKAGE_NO_COMPILER;
}

/* One to which the facts of its newest releases apply. */
static cp_remedy later_release(const cp_subject *package, const cp_vector *packages) {
    const cp_distribution *own = package->distribution;
    const char *requirement = cp_concat(package->arena, own->name, ">=", own->framework->since);
    const cp_fix *fix =
        cp_install_beside(package, packages, NULL, CP_LIST(package->arena, requirement));
    return (cp_remedy){
        .fix = cp_fix_replacing(package->arena, fix, CP_LIST(package->arena, own->name))};
}

static cp_remedy for_first(const cp_subject *package, const cp_vector *packages) {
    cp_machine *machine = package->machine;
    const cp_problem *problem = cp_first_problem(package);
    if (problem && (problem->fix || problem->advice) && !adds_something(problem))
        return own_remedy(problem);
    switch (problem ? problem->package_code : CP_DOUBT) {
    case CP_PACKAGE_OVERWRITTEN:
        return for_overwritten(package, packages);
    case CP_PACKAGE_DAMAGED:
        if (problem->paths[0] &&
            cp_inspect(machine, CUPATH_LIB, problem->paths[0])->flaw == CP_FLAW_GLIBC)
            return (cp_remedy){.advice = "Look for a build for this glibc, or use a newer system."};
        return both(package->arena,
                    (cp_remedy){.fix = cp_reinstall(package, package->distribution)},
                    for_libraries(package, packages));
    case CP_PACKAGE_CPU_BUILD:
        return package->host && package->row->flags & CP_BUILT_WITH_HOST
                   ? cp_build_for_host(package, packages)
                   : for_hardware(package, packages, problem);
    case CP_PACKAGE_MISMATCH:
        if (package->row->flags & CP_EXACT_RELEASE &&
            package->row != package->distribution->framework && !cp_conda_home_of(package))
            return later_release(package, packages);
        if (package->host)
            return cp_build_for_host(package, packages);
        return (cp_remedy){
            .fix = cp_conda_home_of(package)
                       ? NULL
                       : cp_install_beside(
                             package, packages, NULL,
                             CP_LIST(package->arena,
                                     cp_same_version_for(package, cp_major_of_package(package))))};
    case CP_PACKAGE_WRONG_GPU:
    case CP_PACKAGE_OLD_DRIVER:
        return for_hardware(package, packages, problem);
    case CP_PACKAGE_WRONG_LIBRARY:
    case CP_PACKAGE_NO_LIBRARY:
    case CP_PACKAGE_NO_HEADERS:
    case CP_PACKAGE_NO_PACKAGE:
        return for_libraries(package, packages);
    case CP_PACKAGE_NO_DRIVER:
        return (cp_remedy){
            .fix = problem->paths[0]
                       ? cp_fix_loader(machine, problem->paths[0],
                                       cp_choose_driver(package->resolver,
                                                        cp_driver_search(package->resolver)))
                       : NULL};
    default:
        return (cp_remedy){0};
    }
}

cp_remedy cp_remedy_for(const cp_subject *package, const cp_vector *packages) {
    cp_arena *arena = package->arena;
    const cp_problem *problem = cp_first_problem(package);
    if (package->listed)
        return cp_pins_for(package);
    /* To mend a build that another node cannot use would pull against that node's fix. */
    const cp_subject *framework = package->host ? package->host : package;
    cp_remedy other = cp_misses_a_node(framework) && !cp_is_about_hardware(problem)
                          ? cp_other_build(framework, packages)
                          : (cp_remedy){0};
    if (cp_can_be_run(other.fix))
        return other;
    cp_remedy remedy = for_first(package, packages);
    /* Another build may need other things. */
    if (!problem || problem->package_code < CP_PACKAGE_NO_PACKAGE)
        return remedy;
    cp_vector lines = {0};
    CP_EACH(const cp_problem, each, &package->problems) {
        const char *line = cp_fix_line(arena, each->fix);
        bool is_coming = remedy.installs_extra && each->need->sought && !each->paths[0];
        if (adds_something(each) && !is_coming && !(line && cp_contains(&lines, line)))
            remedy = both(arena, remedy, own_remedy(each));
        cp_push(arena, &lines, line);
    }
    return remedy;
}
