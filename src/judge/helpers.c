#include "judge/helpers.h"

#include "judge/listed.h"

static bool has_mark(cp_machine *machine, const cp_distribution *distribution) {
    return cp_disk_is_file(machine, cp_join(machine->arena, distribution->info, "REQUESTED"));
}

/* An install from a frozen list marks every package, NVIDIA's wheels too. The mark then says
 * nothing. */
static bool are_all_marked(cp_machine *machine, cp_distribution *requirer) {
    CP_EACH(const cp_demand, demand, cp_demands_of(machine, requirer)) {
        const cp_distribution *other = cp_distribution_named(machine, demand->requirement->name);
        if (other && !has_mark(machine, other))
            return false;
    }
    return cp_demands_of(machine, requirer)->count > 1;
}

bool cp_is_requested(cp_machine *machine, const cp_distribution *distribution) {
    cp_vector demands = cp_demands_on(machine, distribution->name, false);
    const cp_demand *first = cp_at(&demands, 0);
    return !first || (has_mark(machine, distribution) && !are_all_marked(machine, first->by));
}

/* The framework that it came with, unless something runs through it. */
static const cp_subject *framework_behind(const cp_subject *package) {
    cp_machine *machine = package->machine;
    const char *name = package->distribution->name;
    cp_vector demands = cp_demands_on(machine, name, false);
    CP_EACH(const cp_demand, demand, &demands) {
        if (!demand->by->framework && cp_is_requested(machine, demand->by))
            return NULL;
    }
    const cp_subject *framework = NULL;
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        if (!other->row->names)
            break;
        if (cp_matches_any(other->row->runs_through, name))
            return NULL;
        if (!framework && other != package &&
            cp_framework_requires(machine, other->distribution, name))
            framework = other;
    }
    return framework;
}

static bool is_dependency(const cp_subject *package) {
    return cp_is_installed(package) && !package->listed && !package->is_asked_about &&
           !cp_is_requested(package->machine, package->distribution);
}

/* In a list, a tool pinned it beside its framework, and no "# via" names anything else. */
static bool is_listed_for_host(const cp_subject *package) {
    CP_EACH(const char, asker, &package->listed->askers) {
        if (!cp_framework_named(asker))
            return false;
    }
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        if (cp_matches_any(other->row->runs_through, package->distribution->name))
            return false;
    }
    return package->host && package->listed->is_pinned;
}

const char *cp_feature_served_by(const cp_subject *package) {
    if (!package->row->feature)
        return NULL;
    bool came_along = package->listed ? is_listed_for_host(package)
                                      : is_dependency(package) && framework_behind(package);
    return came_along ? package->row->feature : NULL;
}

/* A framework may bring dozens of packages, and use each for one kind of model or GPU. Nothing
 * shows that it needs more of one than its import. A mere doubt about any dependency is as idle.
 * A framework does not count on one that needs a library which no wheel brings. */
static bool may_be_unused(const cp_subject *package) {
    if (package->row->names || package->row->feature || package->readiness == CUPATH_PACKAGE_READY)
        return false;
    bool is_proven = false;
    CP_EACH(const cp_problem, problem, &package->problems) {
        bool lacks_system_library = problem->code == CP_PROBLEM_MISSING && !problem->library &&
                                    problem->package_code == CP_PACKAGE_NO_LIBRARY;
        if (problem->reach == CP_AT_START && problem->proof == CP_PROVEN && !lacks_system_library)
            return false;
        is_proven |= problem->proof == CP_PROVEN;
    }
    return is_dependency(package) && (!is_proven || framework_behind(package));
}

/* TensorFlow has one wheel for both uses. With none of CUDA for it, it is there for the CPU. */
static bool is_meant_for_cpu(const cp_subject *package, const cp_problem *first) {
    return first->code == CP_PACKAGE_CPU_BUILD || package->row->flags & CP_MOSTLY_FOR_CPU ||
           (first->package_code == CP_PACKAGE_NO_LIBRARY && first->library &&
            cp_equal(first->library->name, "cudart") &&
            !strstr(package->distribution->name, "gpu") && !package->row->pieces);
}

static bool stays_on_cpu(const cp_subject *package) {
    const cp_problem *first = cp_first_problem(package);
    if (package->readiness != CUPATH_PACKAGE_CPU || package->host || !first ||
        !is_meant_for_cpu(package, first))
        return false;
    bool is_required =
        package->listed ? package->listed->askers.count
                        : cp_demands_on(package->machine, package->distribution->name, false).count;
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        if (other->row->names && !other->host &&
            (other->readiness == CUPATH_PACKAGE_READY ||
             (is_required && other->readiness == CUPATH_PACKAGE_FAILS)))
            return true;
    }
    return false;
}

bool cp_is_helper(const cp_subject *package) {
    return stays_on_cpu(package) || may_be_unused(package) || cp_feature_served_by(package);
}

cupath_severity cp_weight_of(const cp_problem *problem) {
    const cp_subject *subject = problem->subject;
    if (subject && (stays_on_cpu(subject) || may_be_unused(subject)))
        return CUPATH_NOTE;
    return problem->severity == CUPATH_ERROR && subject && cp_feature_served_by(subject)
               ? CUPATH_WARNING
               : problem->severity;
}
