#include "packages/findings.h"

/* The other libraries with a fault of the same kind, as a sentence. */
static const char *also_affected(cp_arena *arena, const cp_judged *package, const cp_fault *first) {
    cp_vector names = {0};
    CP_EACH(const cp_fault, fault, &package->faults) {
        cp_push(arena, &names, fault != first && fault->kind == first->kind ? fault->soname : NULL);
    }
    return names.count
               ? cp_concat(arena, " The same goes for ", cp_join_all(arena, &names, ", "), ".")
               : "";
}

cupath_severity cp_severity_of_package(const cp_judged *package) {
    if (package->readiness == CUPATH_PACKAGE_FAILS)
        return CUPATH_ERROR;
    bool has_gpu = cp_visible_gpus(package->resolver)->count || package->machine->config->driver;
    return package->readiness == CUPATH_PACKAGE_CPU && has_gpu ? CUPATH_WARNING : CUPATH_NOTE;
}

void cp_report_package(cupath_report *report, const cp_judged *package, const cp_vector *packages,
                       cupath_severity severity) {
    cp_arena *arena = package->arena;
    const cp_fault *fault = cp_first_fault(package);
    cp_remedy remedy = cp_remedy_for(
        fault->kind == CP_FAULT_HOST && package->host ? package->host : package, packages);
    const char *outcome = package->readiness == CUPATH_PACKAGE_CPU       ? "will run on the CPU"
                          : package->readiness == CUPATH_PACKAGE_UNKNOWN ? "would fail on a GPU"
                          : fault->stops_import                          ? "cannot be loaded"
                                                                         : "cannot use the GPU";
    const char *build =
        package->release.count
            ? cp_concat(arena, " (CUDA ", cp_version_text(arena, package->release), ")")
            : "";
    cupath_finding *finding =
        cp_report_add(report, &cp_packages_codes[fault->kind], severity, "%s%s %s: %s.%s%s%s",
                      cp_distribution_label(arena, package->distribution), build, outcome,
                      fault->reason, also_affected(arena, package, fault), remedy.advice ? " " : "",
                      remedy.advice ? remedy.advice : "");
    cp_finding_set_fix(finding, remedy.fix);
    CP_EACH(const cp_fault, each, &package->faults) {
        cp_finding_add_path(finding, each->path);
    }
    cp_finding_add_path(finding, package->distribution->info);
}

void cp_judge_named_frameworks(cp_check *check) {
    cp_vector packages = {0};
    CP_EACH(cp_unit, unit, &check->units) {
        if (!unit->distribution || !unit->distribution->framework)
            continue;
        if (!packages.count)
            packages = cp_judge_packages(check->resolver, NULL);
        CP_EACH(const cp_judged, package, &packages) {
            if (package->distribution != unit->distribution)
                continue;
            bool has_fault = cp_first_fault(package) != NULL;
            unit->framework = (cp_framework_verdict){
                .is_known = true,
                .major = package->release.number[0],
                .verdict = has_fault ? cupath_readiness_name(package->readiness) : NULL,
                .reason = package->reason};
            if (has_fault)
                cp_report_package(check->report, package, &packages,
                                  cp_severity_of_package(package));
        }
    }
}
