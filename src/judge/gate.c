#include "judge/gate.h"

#include "judge/judge.h"
#include "report/outcome.h"

typedef struct entry {
    const char *name;
    const cp_subject *subject;
} entry;

/* `name` may be NULL. */
static bool is_ignored(const cp_gate *gate, const char *name) {
    const cp_vector *ignored = &gate->judge->machine->config->ignored;
    return name && *name && ignored->count &&
           cp_contains(ignored, cp_canonical_name(gate->judge->arena, name));
}

static bool has_ignored_code(const cp_gate *gate, const cp_problem *problem) {
    return is_ignored(gate, cp_problem_codes[problem->code].name) ||
           is_ignored(gate, cp_problem_codes[problem->package_code].name);
}

static bool is_ignored_path(const cp_gate *gate, const char *path) {
    cp_machine *machine = gate->judge->machine;
    CP_EACH(const char, typed, &machine->config->ignored_paths) {
        if (cp_equal(typed, cp_basename(path)) || cp_equal(cp_typed_path(machine, typed), path))
            return true;
    }
    return false;
}

static const char *key_of(const cp_gate *gate, const cp_problem *problem) {
    return cp_format(gate->judge->arena, "%p", (const void *)problem);
}

void cp_gate_add(cp_gate *gate, const char *name, cp_subject *subject) {
    const cp_distribution *package = subject->distribution;
    subject->is_ignored = is_ignored(gate, name) || is_ignored_path(gate, name) ||
                          is_ignored(gate, package ? package->name : NULL) ||
                          is_ignored(gate, subject->row->module);
    cp_push(gate->judge->arena, &gate->entries, CP_MAKE(gate->judge->arena, entry, name, subject));
}

/* A finding about an ignored package still counts where another package suffers from it. */
static bool hurts_only_ignored(const cp_gate *gate, const cp_merged *merged) {
    const cp_problem *lead = merged->lead;
    CP_EACH(const cp_problem, follower, &merged->followers) {
        if (follower->subject && !follower->subject->is_ignored)
            return false;
    }
    return lead->subject
               ? lead->subject->is_ignored
               : lead->code == CP_PROBLEM_BAD_FILE && is_ignored_path(gate, lead->paths[0]);
}

static void note_explained(const cp_problem *problem, const cp_problem *lead) {
    if (problem->subject && problem == cp_first_problem(problem->subject))
        problem->subject->explained_by = lead;
}

void cp_gate_weigh(cp_gate *gate, const cp_merged *merged) {
    cp_arena *arena = gate->judge->arena;
    note_explained(merged->lead, merged->lead);
    CP_EACH(const cp_problem, follower, &merged->followers) {
        note_explained(follower, merged->lead);
    }
    bool is_named = has_ignored_code(gate, merged->lead);
    gate->report->is_ignoring = is_named || hurts_only_ignored(gate, merged);
    bool is_unread =
        merged->lead->code == CP_PROBLEM_BAD_FILE || merged->lead->code == CP_PROBLEM_BAD_LIST;
    gate->report->is_partial |= is_unread && !gate->report->is_ignoring;
    if (!is_named)
        return;
    CP_EACH(const cp_problem, follower, &merged->followers) {
        cp_map_add(arena, &gate->excused, key_of(gate, follower), follower);
    }
}

static bool is_excused(const cp_gate *gate, const cp_problem *problem) {
    return has_ignored_code(gate, problem) || cp_map_get(&gate->excused, key_of(gate, problem));
}

/* Whether --ignore names the code of everything that keeps it from being ready. */
static bool has_excuse(const cp_gate *gate, const cp_subject *subject) {
    cp_vector grounds = {0};
    cp_extend(subject->arena, &grounds, subject->problems);
    CP_EACH(const cp_problem, problem, &subject->others) {
        if (problem->proof == CP_OPEN && problem->reach != CP_IN_A_FEATURE)
            cp_push(subject->arena, &grounds, problem);
    }
    CP_EACH(const cp_problem, problem, &grounds) {
        if (!is_excused(gate, problem))
            return false;
    }
    return grounds.count > 0;
}

static bool falls_short(const cp_gate *gate, const cp_subject *subject) {
    return gate->report->is_strict && subject->readiness != CUPATH_PACKAGE_READY &&
           !subject->is_ignored && !cp_is_helper(subject) && !has_excuse(gate, subject);
}

const char *cp_remark_on(const cp_subject *subject) {
    const cp_problem *lead = subject->explained_by;
    if (!lead || !lead->subject)
        return subject->reason;
    return lead->subject != subject && lead->subject->is_package
               ? cp_concat(subject->arena, "because of ", lead->subject->distribution->name, "")
               : NULL;
}

void cp_gate_close(cp_gate *gate) {
    cupath_report *report = gate->report;
    report->is_ignoring = false;
    CP_EACH(const entry, each, &gate->entries) {
        const cp_subject *subject = each->subject;
        cp_report_verdict(report,
                          (cp_verdict){each->name, subject->readiness, falls_short(gate, subject)});
        report->has_cuda |= subject->uses_cuda || subject->readiness == CUPATH_PACKAGE_FAILS;
    }
}
