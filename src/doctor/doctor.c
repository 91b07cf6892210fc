#include "doctor/doctor.h"

cp_search *cp_doctor_search(cp_doctor *doctor, cupath_kind kind, const char *name) {
    /* Only after a fault. Nothing writes to a search that has made its choice of none. */
    static const cp_search nothing = {.component = cp_components, .has_choice = true};
    cp_search *search = kind == CUPATH_LIB && cp_equal(name, "cuda")
                            ? cp_driver_search(doctor->resolver)
                            : cp_search_for(doctor->resolver, cp_component_named(kind, name));
    return search ? search : (cp_search *)&nothing;
}

static void judge_components(cp_doctor *doctor) {
    for (size_t index = 0; index < cp_component_count && !doctor->arena->fault; index++) {
        const cp_component *component = &cp_components[index];
        cp_search *search = cp_doctor_search(doctor, component->kind, component->name);
        cp_judge_all(doctor->resolver, search);
        cp_push(doctor->arena, &doctor->searches, search);
    }
}

void cp_run_rules(cp_doctor *doctor, cp_resolver *resolver, cupath_report *report) {
    /* Packages come before the rules that they explain, and wheels before files, which use their
     * repairs. */
    static void (*const rules[])(cp_doctor *) = {
        cp_check_variable_names, cp_check_variable_values, cp_check_driver,
        cp_check_packages,       cp_check_wheels,          cp_check_files,
        cp_check_majors,         cp_check_gpu_fit,         cp_check_fit,
        cp_check_parts,          cp_check_compilers,       cp_check_reach,
    };
    *doctor = (cp_doctor){.resolver = resolver,
                          .arena = resolver->arena,
                          .machine = resolver->machine,
                          .report = report,
                          .compile = {.reason = ""}};
    doctor->major = cp_evidence_of(resolver)->major;
    judge_components(doctor);
    doctor->packages = cp_judge_packages(resolver, NULL);
    for (size_t index = 0; index < CP_COUNT(rules) && !doctor->arena->fault; index++)
        rules[index](doctor);
}

cupath_finding *cp_flag(cupath_report *report, const cp_flagged *finding) {
    cupath_finding *added = cp_report_add(report, &cp_doctor_codes[finding->code],
                                          finding->severity, "%s", finding->message);
    for (size_t index = 0; index < CP_COUNT(finding->paths); index++)
        cp_finding_add_path(added, finding->paths[index]);
    cp_finding_set_fix(added, finding->fix);
    return added;
}

/* Where the set cannot run and another major can, a finding moves to that. More of the set would
 * undo its fix. */
static bool pulls_back(cp_doctor *doctor, const cp_fix *fix) {
    cp_resolver *resolver = doctor->resolver;
    return cp_installs_major(fix, doctor->major) && cp_evidence_of(resolver)->sample &&
           cp_cannot_run(resolver, doctor->major) &&
           cp_newest_runnable_major(resolver, doctor->major);
}

cupath_finding *cp_flag_unexplained(cp_doctor *doctor, const cp_flagged *finding) {
    cp_flagged shown = *finding;
    if (pulls_back(doctor, shown.fix))
        shown.fix = NULL;
    return cp_is_explained(doctor, shown.paths[0]) ? NULL : cp_flag(doctor->report, &shown);
}

cp_candidate *cp_member_of_set(cp_doctor *doctor, cupath_kind kind, const char *name) {
    cp_candidate *choice = cp_doctor_search(doctor, kind, name)->choice;
    int major = choice ? cp_major_of(doctor->machine, choice) : 0;
    return major && doctor->major && major != doctor->major ? NULL : choice;
}

bool cp_is_loaders_pick(cp_doctor *doctor, const cp_candidate *library) {
    const cp_inspection *pick = library->component->kind == CUPATH_LIB
                                    ? cp_loader_gives(doctor->machine, cp_basename(library->path))
                                    : NULL;
    return pick && cp_disk_is_same(doctor->machine, pick->path, library->path);
}

bool cp_is_packaged(const cp_candidate *candidate) {
    return candidate->source == CUPATH_SOURCE_WHEEL || candidate->source == CUPATH_SOURCE_CONDA;
}

const char *cp_named_with_path(cp_doctor *doctor, cp_candidate *candidate) {
    return cp_format(doctor->arena, "%s (%s)", cp_label_of(doctor->machine, candidate),
                     candidate->path);
}

const char *cp_better_copy_note(cp_doctor *doctor, const cp_search *search,
                                const cp_candidate *copy) {
    return copy == search->choice
               ? ""
               : cp_format(doctor->arena,
                           " Programs that link it will load this copy. A better one is %s.",
                           search->choice->path);
}
