/* Gets a package the libraries that are not NVIDIA's. */
#include "catalog/system_libraries.h"
#include "packages/remedies.h"

/* Each package that it requires and that is not installed. One of them may hold the library. */
static cp_vector absent_requirements(const cp_subject *package) {
    cp_vector absent = {0};
    CP_EACH(const cp_demand, demand, cp_demands_of(package->machine, package->distribution)) {
        if (!demand->is_optional &&
            !cp_distribution_named(package->machine, demand->requirement->name))
            cp_push_unique(package->arena, &absent,
                           cp_requirement_text(package->arena, demand->requirement));
    }
    return absent;
}

static cp_remedy for_missing(const cp_subject *package, const cp_problem *problem) {
    cp_machine *machine = package->machine;
    const char *prefix = cp_conda_prefix_of_site(machine, package->distribution->site);
    const cp_system_library *known = cp_system_library_named(problem->soname);
    if (known)
        return (cp_remedy){
            .fix = prefix
                       ? cp_fix_conda(machine, prefix, NULL, CP_LIST(package->arena, known->conda))
                       : cp_fix_system_package(machine, NULL, known->deb, known->rpm)};
    /* That problem has its own fix. */
    if (cp_first_problem(package)->package_code == CP_PACKAGE_NO_PACKAGE)
        return (cp_remedy){0};
    cp_vector absent = absent_requirements(package);
    if (absent.count && !cp_conda_home_of(package))
        return (cp_remedy){
            .fix = cp_fix_pip(machine, package->distribution->site, CP_INSTALL, NULL, absent)};
    return (cp_remedy){
        .advice = cp_format(package->arena, "Install the package that has %s.", problem->soname)};
}

static cp_remedy for_wrong_copy(const cp_subject *package, const cp_problem *problem) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    cp_vector dirs = CP_LIST(arena, cp_parent(arena, problem->paths[0]));
    const char *without = cp_list_with(machine, CP_LIBRARY_PATH, NULL, &dirs);
    if (cp_disk_is_among(machine, cp_library_path(machine), cp_at(&dirs, 0)) &&
        !cp_who_would_suffer(package, without, true))
        return (cp_remedy){.fix = cp_fix_set(arena, CP_LIBRARY_PATH, *without ? without : NULL)};
    const char *prefix = cp_parent(arena, cp_parent(arena, problem->paths[0]));
    const cp_system_library *known = cp_system_library_named(problem->soname);
    if (known && cp_is_conda_prefix(machine, prefix)) {
        /* Conda does nothing when it is asked for a package that it has. */
        const cp_conda_record *old = cp_conda_package(machine, prefix, known->conda);
        const char *spec =
            old && old->version ? cp_concat(arena, known->conda, ">", old->version) : known->conda;
        return (cp_remedy){.fix = cp_fix_conda(machine, prefix, NULL, CP_LIST(arena, spec))};
    }
    return (cp_remedy){
        .advice = cp_format(arena, "Use a system with a newer %s, or a build for this system.",
                            problem->soname)};
}

cp_remedy cp_supply_other_libraries(const cp_subject *package) {
    cp_arena *arena = package->arena;
    cp_remedy all = {0};
    cp_vector lines = {0};
    CP_EACH(const cp_problem, problem, &package->problems) {
        if (problem->library || !cp_is_fatal(problem) ||
            (problem->package_code != CP_PACKAGE_NO_LIBRARY &&
             problem->package_code != CP_PACKAGE_WRONG_LIBRARY))
            continue;
        cp_remedy one = problem->code == CP_PROBLEM_MISSING ? for_missing(package, problem)
                                                            : for_wrong_copy(package, problem);
        const char *line = cp_fix_line(arena, one.fix);
        if (line && !cp_contains(&lines, line))
            all.fix = cp_fix_then(arena, all.fix, one.fix);
        cp_push(arena, &lines, line);
        all.advice = all.advice ? all.advice : one.advice;
    }
    return all;
}
