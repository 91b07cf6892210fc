/* What doctor adds to the packages' verdicts: their requirements on NVIDIA's wheels. */
#include "doctor/doctor.h"

/* NVIDIA's libraries keep what older releases had, so only an older one is likely to hurt. */
static bool is_older(const cp_distribution *installed, const cp_requirement *requirement) {
    CP_EACH(const cp_clause, clause, &requirement->clauses) {
        if (cp_is_among(clause->relation, "== >= ~= >") &&
            cp_version_older(cp_version_cut(cp_version_parse(installed->version), 2),
                             cp_version_parse(clause->version)))
            return true;
    }
    return false;
}

static void check_requirement(cp_doctor *doctor, const cp_subject *package,
                              const cp_demand *demand) {
    cp_machine *machine = doctor->machine;
    cp_arena *arena = doctor->arena;
    const cp_requirement *requirement = demand->requirement;
    if (!cp_product_of_wheel(machine, requirement->name) || cp_is_met(machine, requirement))
        return;
    const cp_distribution *installed = cp_distribution_named(machine, requirement->name);
    bool is_too_old = installed && is_older(installed, requirement);
    if (demand->is_optional && !is_too_old)
        return;
    const char *text = cp_requirement_text(arena, requirement);
    CP_FLAG(
        doctor, CP_PACKAGE_REQUIREMENT,
        is_too_old && !demand->is_optional ? CUPATH_WARNING : CUPATH_NOTE,
        cp_format(arena, "%s %s %s, and %s is installed.",
                  cp_distribution_label(arena, package->distribution),
                  demand->is_optional ? "was tested with" : "requires", text,
                  installed ? installed->version : "none"),
        {installed ? installed->info : package->distribution->info},
        cp_fix_pip(machine, package->distribution->site, CP_INSTALL, NULL, CP_LIST(arena, text)));
}

void cp_check_packages(cp_doctor *doctor) {
    cp_extend(doctor->arena, &doctor->problems, doctor->judge->problems);
    CP_EACH(const cp_subject, package, &doctor->packages) {
        const cp_problem *first = cp_first_problem(package);
        /* With no GPU in sight, a build for the CPU is what one would install. */
        if (!(first && first->code == CP_PACKAGE_CPU_BUILD && cp_is_builder(doctor->resolver)))
            cp_extend(doctor->arena, &doctor->problems, package->problems);
    }
    CP_EACH(const cp_subject, package, &doctor->packages) {
        if (package->problems.count)
            continue;
        CP_EACH(const cp_demand, demand, cp_demands_of(doctor->machine, package->distribution)) {
            check_requirement(doctor, package, demand);
        }
    }
}
