#include "doctor/gpu_fit.h"

#include "catalog/library_support.h"
#include "catalog/releases.h"
#include "catalog/targets.h"
#include "fix/gpu_release.h"

enum {
    GPU_MISFIT,
    COMPILER_AFTER_DRIVER
};

const cp_code cp_gpu_fit_codes[] = {
    [GPU_MISFIT] = {"gpu-misfit",
                    "A compiler is too old for a GPU, or a library's release has dropped that GPU.",
                    "Install a release that supports it."},
    [COMPILER_AFTER_DRIVER] = {"compiler-newer-than-driver",
                               "nvcc or NVRTC writes PTX that the driver cannot compile.",
                               "Compile to machine code for each GPU, or upgrade the driver."},
    {NULL, NULL, NULL},
};

static const char *misfit_of(cp_doctor *doctor, const cp_search *search, cp_candidate *copy) {
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(doctor->resolver, search, copy)) {
        if (misfit->kind == CP_MISFIT_GPU)
            return misfit->reason;
    }
    return NULL;
}

static const cp_fix *newer_compiler(cp_doctor *doctor, cp_candidate *copy) {
    cp_version needed = {0};
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(doctor->resolver)) {
        cp_version first = cp_first_release_for_gpu(gpu->architecture);
        needed = cp_version_compare(first, needed) > 0 ? first : needed;
    }
    return cp_fix_install(doctor->machine, copy->component, needed, copy);
}

static const cp_fix *earlier_library(cp_doctor *doctor, cp_candidate *copy) {
    int oldest = 0;
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(doctor->resolver)) {
        if (gpu->architecture && (!oldest || gpu->architecture < oldest))
            oldest = gpu->architecture;
    }
    return cp_fix_release_for_gpu(doctor->machine, copy, oldest);
}

static bool suits_some_gpu(cp_doctor *doctor, cp_candidate *library) {
    const cp_library_support *support = cp_support_of(
        library->component->product, cp_version_parse(cp_version_of(doctor->machine, library)));
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(doctor->resolver)) {
        if (!support || !gpu->architecture || gpu->architecture >= support->oldest_gpu)
            return true;
    }
    return false;
}

/* A compiler can still write PTX for an older GPU, which the driver compiles for this one. The
 * packages that pin one do so. */
static cupath_severity severity_of(cp_doctor *doctor, const cp_search *search, cp_candidate *copy) {
    if (copy->component->product->flags & CP_TOOLKIT)
        return cp_is_for_packages(doctor, copy) ? CUPATH_NOTE : CUPATH_WARNING;
    return copy == search->choice && !suits_some_gpu(doctor, copy) ? CUPATH_ERROR : CUPATH_WARNING;
}

/* The fix for a package that does not suit the GPU brings other copies with it. */
static bool awaits_another_fix(cp_doctor *doctor, cp_candidate *copy) {
    CP_EACH(const cp_judged, package, &doctor->packages) {
        const cp_fault *fault = cp_first_fault(package);
        if (fault && fault->kind == CP_FAULT_GPU && cp_is_for_packages(doctor, copy))
            return true;
    }
    return cp_is_explained(doctor, copy->path);
}

static void check_copy(cp_doctor *doctor, const cp_search *search, cp_candidate *copy) {
    const char *reason = misfit_of(doctor, search, copy);
    int major = reason ? cp_major_of(doctor->machine, copy) : 0;
    if (!reason || awaits_another_fix(doctor, copy) ||
        (major && cp_cannot_run(doctor->resolver, major)))
        return;
    bool is_compiler = copy->component->product->flags & CP_TOOLKIT;
    const char *sequel =
        copy == search->choice
            ? ""
            : cp_format(doctor->arena,
                        " Programs that do not ask cupath will load this copy. A better one is %s.",
                        search->choice->path);
    cupath_finding *finding = cp_report_add(
        doctor->report, &cp_gpu_fit_codes[GPU_MISFIT], severity_of(doctor, search, copy),
        "%s does not suit this machine: %s.%s", cp_named_with_path(doctor, copy), reason, sequel);
    cp_finding_add_path(finding, copy->path);
    if (finding && cupath_finding_severity(finding) != CUPATH_NOTE)
        cp_finding_set_fix(finding, is_compiler ? newer_compiler(doctor, copy)
                                                : earlier_library(doctor, copy));
}

static void check_gpus(cp_doctor *doctor, const cp_search *search) {
    CP_EACH(cp_candidate, copy, search && search->choice ? &search->candidates : NULL) {
        if (copy == search->choice || (!copy->flaw && cp_is_packaged(copy)))
            check_copy(doctor, search, copy);
    }
}

/* Minor version compatibility covers machine code, but not PTX. */
static void check_driver(cp_doctor *doctor, const cp_search *search) {
    const char *driver = cp_driver_version(doctor->resolver);
    cp_candidate *compiler = search && driver ? search->choice : NULL;
    int branch = cp_version_parse(driver).number[0];
    cp_version release = compiler ? cp_release_of(doctor->machine, compiler) : (cp_version){0};
    int own_branch = release.count == 2 ? cp_driver_of_release(release) : 0;
    if (!own_branch || cp_driver_compiles_ptx(branch, cp_newest_ptx_of_driver(own_branch)) ||
        cp_cannot_run(doctor->resolver, release.number[0]))
        return;
    cp_finding_add_path(
        cp_report_add(doctor->report, &cp_gpu_fit_codes[COMPILER_AFTER_DRIVER], CUPATH_NOTE,
                      "%s is newer than driver %s (CUDA %s). Its machine code runs, but its PTX "
                      "needs driver %d, so compile for each GPU's own sm_XY.",
                      cp_named_with_path(doctor, compiler), driver,
                      cp_version_text(doctor->arena, cp_release_of_driver(branch)), own_branch),
        compiler->path);
}

void cp_check_gpu_fit(cp_doctor *doctor) {
    const cp_search *compilers[] = {cp_doctor_search(doctor, CUPATH_LIB, "nvrtc"),
                                    cp_doctor_search(doctor, CUPATH_TOOL, "nvcc")};
    for (size_t index = 0; index < CP_COUNT(compilers); index++) {
        check_gpus(doctor, compilers[index]);
        check_driver(doctor, compilers[index]);
    }
    CP_EACH(const cp_search, search, &doctor->searches) {
        const cp_component *row = search->component;
        if (row->kind == CUPATH_LIB && !cp_lead_of(row) && cp_support_that_drops(row->product, 0))
            check_gpus(doctor, search);
    }
}
