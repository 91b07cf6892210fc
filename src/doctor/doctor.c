#include "doctor/doctor.h"

#include "judge/gate.h"
#include "packages/findings.h"

static void judge_components(cp_doctor *doctor) {
    for (size_t index = 0; index < cp_component_count && !doctor->arena->fault; index++) {
        const cp_component *component = &cp_components[index];
        cp_search *search = cp_doctor_search(doctor, component->kind, component->name);
        cp_judge_all(doctor->resolver, search);
        cp_push(doctor->arena, &doctor->searches, search);
    }
}

/* If another finding moves this environment to another CUDA major, no fix may install more of the
 * current one. */
static void drop_fixes_that_pull_back(cp_doctor *doctor) {
    cp_resolver *resolver = doctor->resolver;
    if (!doctor->major || !cp_evidence_of(resolver)->sample ||
        !cp_cannot_run(resolver, doctor->major) ||
        !cp_newest_runnable_major(resolver, doctor->major))
        return;
    CP_EACH(cp_problem, problem, &doctor->problems) {
        if (cp_installs_major(problem->fix, doctor->major))
            problem->fix = NULL;
    }
}

static void report_problems(cp_doctor *doctor, cupath_report *report) {
    cp_gate gate = {.judge = doctor->judge, .report = report};
    CP_EACH(cp_subject, package, &doctor->packages) {
        cp_gate_add(&gate, package->distribution->name, package);
    }
    cp_vector all = cp_merge_problems(doctor->judge, &doctor->problems);
    CP_EACH(const cp_merged, merged, &all) {
        cp_gate_weigh(&gate, merged);
        cp_report_merged(report, merged);
    }
    cp_gate_close(&gate);
    CP_EACH(const cp_search, search, &doctor->searches) {
        report->has_cuda |= search->choice && search->component->product->flags & CP_TOOLKIT;
    }
}

void cp_run_rules(cp_doctor *doctor, cp_resolver *resolver, cupath_report *report) {
    /* Wheels come before files, which use their repairs. */
    static void (*const rules[])(cp_doctor *) = {
        cp_check_variable_names, cp_check_variable_values,
        cp_check_packages,       cp_check_wheels,
        cp_check_files,          cp_check_majors,
        cp_check_gpu_fit,        cp_check_fit,
        cp_check_parts,          cp_check_compilers,
        cp_check_reach,          drop_fixes_that_pull_back,
    };
    *doctor = (cp_doctor){.resolver = resolver,
                          .arena = resolver->arena,
                          .machine = resolver->machine,
                          .compile = {.reason = ""}};
    doctor->major = cp_evidence_of(resolver)->major;
    judge_components(doctor);
    if (!(doctor->judge = cp_judge_new(resolver)))
        return;
    doctor->packages = *cp_judge_packages(doctor->judge);
    for (size_t index = 0; index < CP_COUNT(rules) && !doctor->arena->fault; index++)
        rules[index](doctor);
    report_problems(doctor, report);
}
