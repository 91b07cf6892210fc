/* The findings of the packages' verdicts, and what those make of the other rules' findings. */
#include "doctor/doctor.h"
#include "packages/findings.h"

/* Whether the GPU is plainly some other package's business: that one is ready, or it is a CUDA
 * build and this one came only as a dependency. */
static bool is_beside_gpu_framework(const cp_doctor *doctor, const cp_judged *spare) {
    bool is_required = cp_demands_on(doctor->machine, spare->distribution->name, false).count > 0;
    CP_EACH(const cp_judged, package, &doctor->packages) {
        if (package != spare && package->row->names && !package->host &&
            (package->readiness == CUPATH_PACKAGE_READY ||
             (is_required && package->readiness == CUPATH_PACKAGE_FAILS)))
            return true;
    }
    return false;
}

/* TensorFlow has one wheel for both uses. With none of CUDA for it, it is there for the CPU. */
static bool is_meant_for_cpu(const cp_judged *package, const cp_fault *fault) {
    return fault->kind == CP_FAULT_CPU_BUILD ||
           (fault->kind == CP_FAULT_NO_LIBRARY && cp_equal(fault->library->name, "cudart") &&
            !strstr(package->distribution->name, "gpu") && !package->row->pieces);
}

static cupath_severity severity_of(const cp_doctor *doctor, const cp_judged *package,
                                   const cp_fault *fault) {
    bool is_spare = package->readiness == CUPATH_PACKAGE_CPU && is_meant_for_cpu(package, fault) &&
                    !package->host && is_beside_gpu_framework(doctor, package);
    return is_spare ? CUPATH_NOTE : cp_severity_of_package(package);
}

/* Whether the fix of another package that requires it will replace this one too. */
static bool goes_with_another(cp_doctor *doctor, const cp_judged *package, const cp_fault *fault) {
    CP_EACH(const cp_judged, other,
            fault->kind == CP_FAULT_DRIVER || fault->kind == CP_FAULT_GPU ? &doctor->packages
                                                                          : NULL) {
        const cp_fault *others =
            other != package && !package->row->names ? cp_first_fault(other) : NULL;
        cp_vector closure = others && other->row->names && others->kind <= CP_FAULT_DRIVER &&
                                    others->kind >= CP_FAULT_HOST
                                ? cp_closure_of(doctor->machine, other->distribution)
                                : (cp_vector){0};
        CP_EACH(const cp_distribution, member, &closure) {
            if (member == package->distribution)
                return true;
        }
    }
    return false;
}

static bool needs_finding(cp_doctor *doctor, const cp_judged *package, const cp_fault *fault) {
    if (fault->kind == CP_FAULT_HOST)
        return !package->host || (package->readiness == CUPATH_PACKAGE_FAILS &&
                                  package->host->readiness != CUPATH_PACKAGE_FAILS);
    if (fault->kind == CP_FAULT_NO_DRIVER)
        return !cupath_report_count(doctor->report, CUPATH_ERROR);
    if (fault->kind == CP_FAULT_CPU_BUILD && cp_is_builder(doctor->resolver))
        return false;
    return !goes_with_another(doctor, package, fault);
}

static void flag_package(cp_doctor *doctor, const cp_judged *package, const cp_fault *fault) {
    cupath_severity severity = severity_of(doctor, package, fault);
    cp_report_package(doctor->report, package, &doctor->packages, severity);
    CP_EACH(const cp_fault, each, severity == CUPATH_NOTE ? NULL : &package->faults) {
        cp_push(doctor->arena, &doctor->explained, each->path);
        cp_push(doctor->arena, &doctor->explained_names, each->soname);
    }
}

/* NVIDIA's libraries keep what older releases had, so only an older one is likely to hurt. */
static void check_requirement(cp_doctor *doctor, const cp_judged *package,
                              const cp_demand *demand) {
    cp_machine *machine = doctor->machine;
    cp_arena *arena = doctor->arena;
    const cp_requirement *requirement = demand->requirement;
    const cp_distribution *installed = cp_distribution_named(machine, requirement->name);
    if (!cp_product_of_wheel(machine, requirement->name) || cp_is_met(machine, requirement) ||
        (!installed && demand->is_optional))
        return;
    bool is_older = false;
    CP_EACH(const cp_clause, clause, installed ? &requirement->clauses : NULL) {
        is_older |= cp_is_among(clause->relation, "== >= ~= >") &&
                    cp_version_older(cp_version_cut(cp_version_parse(installed->version), 2),
                                     cp_version_parse(clause->version));
    }
    if (demand->is_optional && !is_older)
        return;
    const char *text = cp_requirement_text(arena, requirement);
    cupath_finding *finding = cp_report_add(
        doctor->report, &cp_packages_codes[CP_UNMET_REQUIREMENT],
        is_older && !demand->is_optional ? CUPATH_WARNING : CUPATH_NOTE,
        "%s %s %s, and %s is installed.", cp_distribution_label(arena, package->distribution),
        demand->is_optional ? "was tested with" : "requires", text,
        installed ? installed->version : "none");
    cp_finding_add_path(finding, installed ? installed->info : package->distribution->info);
    cp_finding_set_fix(finding, cp_fix_pip(machine, package->distribution->site, CP_INSTALL, NULL,
                                           CP_LIST(arena, text)));
}

/* The code of an error that leaves every program without the GPU, or NULL. */
static const char *error_for_all(const cp_doctor *doctor) {
    static const cp_doctor_code codes[] = {CP_NO_DRIVER,       CP_NO_KERNEL_MODULE, CP_WRONG_DRIVER,
                                           CP_UNSUPPORTED_GPU, CP_DRIVER_MISMATCH,  CP_HIDDEN_GPUS};
    CP_EACH(const cupath_finding, finding, &doctor->report->by_severity[CUPATH_ERROR]) {
        for (size_t index = 0; index < CP_COUNT(codes); index++) {
            if (cp_equal(cupath_finding_code(finding), cp_doctor_codes[codes[index]].name))
                return cp_doctor_codes[codes[index]].name;
        }
    }
    return NULL;
}

void cp_check_packages(cp_doctor *doctor) {
    const char *code = error_for_all(doctor);
    CP_EACH(cp_judged, package, code ? &doctor->packages : NULL) {
        if (package->faults.count)
            continue;
        package->readiness = CUPATH_PACKAGE_FAILS;
        package->reason =
            cp_format(doctor->arena, "no program can reach the GPU: see %s below", code);
    }
    CP_EACH(const cp_judged, package, &doctor->packages) {
        const cp_fault *fault = cp_first_fault(package);
        if (fault && needs_finding(doctor, package, fault))
            flag_package(doctor, package, fault);
    }
    CP_EACH(const cp_judged, package, &doctor->packages) {
        CP_EACH(const cp_demand, demand,
                package->faults.count ? NULL
                                      : cp_demands_of(doctor->machine, package->distribution)) {
            check_requirement(doctor, package, demand);
        }
    }
}

bool cp_is_explained(cp_doctor *doctor, const char *path) {
    return path && (cp_disk_is_among(doctor->machine, &doctor->explained, path) ||
                    (cp_contains(&doctor->explained_names, cp_basename(path)) &&
                     !cp_disk_is_file(doctor->machine, path)));
}

bool cp_is_for_packages(cp_doctor *doctor, cp_candidate *copy) {
    const cp_package *wheel = cp_wheel_of(doctor->machine, copy);
    if (wheel && cp_demands_on(doctor->machine, wheel->name, false).count)
        return true;
    CP_EACH(const cp_judged, package, cp_is_packaged(copy) ? &doctor->packages : NULL) {
        if (package->binaries.count &&
            cp_major_of(doctor->machine, copy) == package->release.number[0])
            return true;
    }
    return false;
}
