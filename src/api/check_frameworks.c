#include "api/check_frameworks.h"

#include "packages/packages.h"

static void report_fault(cp_check *check, const cp_unit *unit, const cp_judged *package,
                         const cp_vector *packages) {
    const cp_fault *fault = cp_first_fault(package);
    if (!fault)
        return;
    bool has_gpu = check->gpus.count || check->driver;
    cupath_severity severity = package->readiness == CUPATH_PACKAGE_FAILS ? CUPATH_ERROR
                               : package->readiness == CUPATH_PACKAGE_CPU && has_gpu
                                   ? CUPATH_WARNING
                                   : CUPATH_NOTE;
    cp_remedy remedy = cp_remedy_for(
        fault->kind == CP_FAULT_HOST && package->host ? package->host : package, packages);
    cupath_finding *finding = cp_report_add(
        check->report, &cp_packages_codes[fault->kind], severity, "%s cannot use a GPU: %s.%s%s",
        unit->name, fault->reason, remedy.advice ? " " : "", remedy.advice ? remedy.advice : "");
    cp_finding_add_path(finding, fault->path);
    cp_finding_set_fix(finding, remedy.fix);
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
            report_fault(check, unit, package, &packages);
        }
    }
}
