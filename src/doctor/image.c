/* An image has nobody to say which environment or program is meant, so doctor takes them all. */
#include "check/check.h"
#include "doctor/diagnosis.h"
#include "sources/container.h"
#include "sources/environments.h"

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
        if (line)
            line->reason = cp_phrase(keep, "in %s%s%s", installed->site, *line->reason ? ": " : "",
                                     line->reason);
    }
}

/* It is judged as `cupath check` would, and gets a line if it uses CUDA. */
static void add_program(cp_judge *judge, const char *path, cupath_diagnosis *diagnosis) {
    cp_arena *keep = &diagnosis->owner->arena;
    cp_check check = {judge, judge->machine, judge->arena, .file_count = 0};
    cp_gather(&check, path);
    cp_examine_units(&check);
    const cp_unit *unit = cp_at(&check.units, 0);
    const cupath_summary *summary =
        unit && unit->subject && unit->subject->uses_cuda ? cp_summary_of(unit, keep) : NULL;
    if (summary) {
        int major = cupath_summary_cuda(summary);
        cp_report_units(&check, &diagnosis->report);
        cp_push(keep, &diagnosis->packages,
                CP_MAKE(keep, cupath_package, cupath_summary_name(summary), "",
                        major ? cp_format(keep, "%d", major) : NULL, cupath_summary_reason(summary),
                        unit->subject->readiness));
    }
    cp_check_end(&check);
}

void cp_diagnose(cp_resolver *own, cupath_diagnosis *diagnosis) {
    cp_vector configs = cp_environments_of(own->machine), resolvers = {0};
    CP_EACH(const cp_config, config, &configs) {
        cp_push(own->arena, &resolvers,
                config == own->config ? own : cp_resolver_within(own, config));
    }
    cp_doctor doctor;
    cp_map seen = {0};
    cp_run_rules(&doctor, resolvers.count ? resolvers.items[0] : own, &diagnosis->report);
    cp_summarize(&doctor, diagnosis);
    cp_list_probe_targets(&doctor, diagnosis);
    CP_EACH(const cp_subject, package, &doctor.packages) {
        cp_map_add(own->arena, &seen, package->distribution->info, package);
    }
    for (size_t index = 1; index < resolvers.count; index++)
        add_environment(resolvers.items[index], diagnosis, &seen);
    CP_EACH(const char, program, &cp_start_of(own->machine)->programs) {
        if (doctor.judge)
            add_program(doctor.judge, program, diagnosis);
    }
    CP_EACH(cp_resolver, each, &resolvers) {
        if (each != own)
            cp_machine_end(each->machine);
    }
}
