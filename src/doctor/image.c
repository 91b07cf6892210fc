/* An image has nobody to say which environment or program is meant, so doctor takes them all. */
#include "check/check.h"
#include "doctor/diagnosis.h"
#include "judge/fleet.h"
#include "report/outcome.h"
#include "resolve/move.h"
#include "sources/container.h"
#include "sources/environments.h"

static const char *in_site(cp_arena *arena, const char *site, const char *text) {
    return cp_phrase(arena, "in %s%s%s", site, *text ? ": " : "", text);
}

static void add_environment(cp_resolver *resolver, cupath_diagnosis *diagnosis, cp_map *seen) {
    cp_arena *keep = &diagnosis->owner->arena;
    cp_doctor doctor;
    if (!cp_cuda_packages(resolver->machine)->count)
        return;
    cp_run_rules(&doctor, resolver, &diagnosis->report);
    CP_EACH(const cp_subject, package, &doctor.packages) {
        const cp_distribution *installed = package->distribution;
        cupath_package *line = cp_map_add(resolver->arena, seen, installed->info, package)
                                   ? cp_add_package_line(diagnosis, package)
                                   : NULL;
        if (!line)
            continue;
        line->reason = in_site(keep, installed->site, line->reason);
        line->remark = in_site(keep, installed->site, line->remark);
    }
}

/* It is judged as `cupath check` would, and gets a line if it uses CUDA. */
static void add_program(cp_judge *judge, const char *path, cupath_diagnosis *diagnosis) {
    cp_arena *keep = &diagnosis->owner->arena;
    cp_check check = {judge, judge->machine, judge->arena, .file_count = 0};
    cp_gather(&check, path);
    cp_examine_units(&check);
    const cp_unit *unit = cp_at(&check.units, 0);
    bool uses_cuda = unit && unit->subject && unit->subject->uses_cuda;
    if (uses_cuda)
        cp_report_units(&check, &diagnosis->report);
    const cupath_summary *summary = uses_cuda ? cp_summary_of(unit, keep) : NULL;
    if (summary) {
        int major = cupath_summary_cuda(summary);
        cp_push(keep, &diagnosis->packages,
                CP_MAKE(keep, cupath_package, cupath_summary_name(summary), "",
                        major ? cp_format(keep, "%d", major) : NULL, cupath_summary_reason(summary),
                        unit->subject->readiness, cupath_summary_remark(summary)));
    }
    cp_check_end(&check);
}

static void diagnose_node(cp_resolver *own, const cp_vector *resolvers,
                          cupath_diagnosis *diagnosis) {
    cp_doctor doctor;
    cp_map seen = {0};
    CP_EACH(cp_resolver, each, resolvers) {
        cp_move_resolver(each, own->config->node);
    }
    cp_run_rules(&doctor, resolvers->count ? resolvers->items[0] : own, &diagnosis->report);
    cp_summarize(&doctor, diagnosis);
    cp_list_probe_targets(&doctor, diagnosis);
    CP_EACH(const cp_subject, package, &doctor.packages) {
        cp_map_add(own->arena, &seen, package->distribution->info, package);
    }
    for (size_t index = 1; index < resolvers->count; index++)
        add_environment(resolvers->items[index], diagnosis, &seen);
    CP_EACH(const char, program, &cp_start_of(own->machine)->programs) {
        if (doctor.judge)
            add_program(doctor.judge, program, diagnosis);
    }
}

/* ---- The worst case of a fleet ---- */

typedef struct fleet {
    cp_resolver *own;
    cp_vector resolvers; /* One for each environment. */
    cupath_diagnosis *diagnosis;
    int badness; /* Of the worst node so far, or -1. */
} fleet;

/* The lines of each node are in the same order. */
static void keep_worse_lines(cp_arena *keep, cp_vector *kept, const cp_vector *fresh) {
    for (size_t index = 0; index < fresh->count; index++) {
        cupath_package *line = fresh->items[index];
        const cupath_package *earlier = cp_at(kept, index);
        if (!earlier)
            cp_push(keep, kept, line);
        else if (line->readiness > earlier->readiness)
            kept->items[index] = line;
    }
}

static void add_node(void *data) {
    fleet *all = data;
    cupath_diagnosis *diagnosis = all->diagnosis, before = *diagnosis;
    *diagnosis = (cupath_diagnosis){.owner = before.owner, .report = before.report};
    diagnose_node(all->own, &all->resolvers, diagnosis);
    keep_worse_lines(&before.owner->arena, &before.packages, &diagnosis->packages);
    before.report = diagnosis->report;
    int badness = cp_report_badness(&diagnosis->report);
    if (badness > all->badness)
        all->badness = badness;
    else
        *diagnosis = before;
    diagnosis->packages = before.packages;
}

void cp_diagnose(cp_resolver *own, cupath_diagnosis *diagnosis) {
    fleet all = {.own = own, .diagnosis = diagnosis, .badness = -1};
    cp_vector configs = cp_environments_of(own->machine);
    CP_EACH(const cp_config, config, &configs) {
        cp_push(own->arena, &all.resolvers,
                config == own->config ? own : cp_resolver_within(own, config));
    }
    cp_judge_nodes(own, &diagnosis->report, add_node, &all);
    CP_EACH(cp_resolver, each, &all.resolvers) {
        if (each != own)
            cp_machine_end(each->machine);
    }
}
