/* What the remedies ask of the installer. */
#include "fix/indexes.h"
#include "fix/manifest.h"
#include "packages/remedies.h"
#include "sources/python.h"

const char *cp_requirement_for(cp_arena *arena, const char *name, const char *extras,
                               const char *versions) {
    cp_vector list = {0};
    CP_EACH_WORD(arena, extra, extras) {
        cp_push(arena, &list, extra);
    }
    return list.count ? cp_format(arena, "%s[%s]%s", name, cp_join_all(arena, &list, ","), versions)
                      : cp_concat(arena, name, versions, "");
}

const char *cp_same_version_for(const cp_subject *package, int major) {
    cp_distribution *distribution = package->distribution;
    return cp_requirement_for(package->arena, distribution->name,
                              cp_cuda_extras(package->machine, distribution, major),
                              cp_concat(package->arena, "==", distribution->version, ""));
}

static bool is_named_in(cp_arena *arena, const cp_vector *requirements, const char *name) {
    CP_EACH(const char, text, requirements) {
        const cp_requirement *requirement = cp_requirement_parse(arena, text);
        if (requirement && cp_equal(requirement->name, name))
            return true;
    }
    return false;
}

static bool pins_wheels(cp_machine *machine, cp_distribution *distribution) {
    CP_EACH(const cp_demand, demand, cp_demands_of(machine, distribution)) {
        const cp_clause *clause = cp_at(&demand->requirement->clauses, 0);
        if (!demand->is_optional && clause && cp_equal(clause->relation, "==") &&
            cp_product_of_wheel(machine, demand->requirement->name))
            return true;
    }
    return false;
}

bool cp_must_change(const cp_vector *packages, const cp_distribution *distribution) {
    CP_EACH(const cp_subject, package, packages) {
        if (package->distribution != distribution)
            continue;
        if (cp_misses_a_node(package->host ? package->host : package))
            return true;
        const cp_problem *problem = cp_first_problem(package);
        if (problem && problem->package_code == CP_PACKAGE_HOST && package->host)
            problem = cp_first_problem(package->host);
        if (cp_is_about_hardware(problem))
            return true;
    }
    return false;
}

bool cp_keeps_pins(const cp_subject *package, const cp_vector *packages) {
    return package->row->names && !cp_must_change(packages, package->distribution) &&
           pins_wheels(package->machine, package->distribution);
}

const cp_fix *cp_install_beside(const cp_subject *package, const cp_vector *packages,
                                const char *options, cp_vector requirements) {
    cp_arena *arena = package->arena;
    CP_EACH(const cp_subject, other, packages) {
        const cp_distribution *kept = other->distribution;
        if (cp_keeps_pins(other, packages) && !is_named_in(arena, &requirements, kept->name))
            cp_push(arena, &requirements, cp_concat(arena, kept->name, "==", kept->version));
    }
    return cp_fix_pip(package->machine, package->distribution->site, CP_INSTALL, options,
                      requirements);
}

static const char *index_option(const cp_subject *package, const cp_distribution *distribution) {
    const cp_framework *row = package->host && package->row->flags & CP_BUILT_WITH_HOST
                                  ? package->host->row
                                  : package->row;
    const char *tag =
        distribution == package->distribution ? strchr(distribution->version, '+') : NULL;
    return tag && row->index ? cp_index_options(package->machine, row, tag + 1) : "";
}

const cp_fix *cp_reinstall(const cp_subject *package, const cp_distribution *distribution) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const cp_conda_record *record = cp_conda_package_of(machine, distribution, false);
    if (record && record->version && record->build)
        return cp_fix_conda(machine, cp_conda_prefix_of_site(machine, distribution->site),
                            "--force-reinstall",
                            CP_LIST(arena, cp_format(arena, "%s=%s=%s", record->name,
                                                     record->version, record->build)));
    return cp_fix_pip(
        machine, distribution->site, CP_INSTALL,
        cp_concat(arena, "--force-reinstall --no-deps ", index_option(package, distribution), ""),
        CP_LIST(arena, cp_concat(arena, distribution->name, "==", distribution->version)));
}

bool cp_is_unmet(const cp_subject *package, const cp_component *library) {
    const cp_demand *demand = cp_demand_for_library(package, library);
    return demand && !cp_is_met(package->machine, demand->requirement);
}

const char *cp_conda_home_of(const cp_subject *package) {
    return cp_conda_package_of(package->machine, package->distribution, false)
               ? cp_conda_prefix_of_site(package->machine, package->distribution->site)
               : NULL;
}

const cp_distribution *cp_other_user_of(const cp_subject *package, const cp_distribution *needed) {
    cp_vector demands = cp_demands_on(package->machine, needed->name, false);
    const cp_distribution *user = NULL;
    CP_EACH(const cp_demand, demand, &demands) {
        if (demand->by != package->distribution &&
            !cp_is_the_project(package->machine, demand->by) && (!user || demand->by->framework))
            user = demand->by;
    }
    return user;
}

cp_remedy cp_move_out(const cp_subject *package, const cp_distribution *other) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const cp_python *python = cp_python_of(machine);
    const char *name = package->distribution->name;
    const char *advice = cp_format(
        arena,
        "%s and %s need different builds of the same files, and cannot share an environment. "
        "Give %s one of its own, and then remove it from this one.",
        name, other->name, name);
    if (!python->executable || !python->prefix)
        return (cp_remedy){.advice = advice};
    bool is_venv = cp_disk_is_file(machine, cp_join(arena, python->prefix, "pyvenv.cfg"));
    const char *dir = is_venv ? cp_concat(arena, python->prefix, "-", name)
                              : cp_concat(arena, "./venv-", name, "");
    const char *interpreter = cp_join(arena, dir, CP_PER_OS("bin/python", "Scripts/python.exe"));
    bool has_uv = cp_which(machine, "uv") != NULL;
    cp_version major = cp_version_cut(package->release, 1);
    cupath_action install = {.type = CP_INSTALL,
                             .tool = has_uv ? "uv" : "pip",
                             .place = dir,
                             .packages =
                                 CP_LIST(arena, cp_same_version_for(package, major.number[0]))};
    install.command = has_uv ? CP_LIST(arena, "uv", "pip", "install", "--python", interpreter)
                             : CP_LIST(arena, interpreter, "-m", "pip", "install");
    const char *options = index_option(package, package->distribution);
    const cp_fix *create =
        cp_fix_run(arena, has_uv ? CP_LIST(arena, "uv", "venv", "--python", python->executable, dir)
                                 : CP_LIST(arena, python->executable, "-m", "venv", dir));
    return (cp_remedy){cp_fix_then(arena, create, cp_fix_with_packages(arena, install, options)),
                       .advice = advice};
}
