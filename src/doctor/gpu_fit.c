/* NVIDIA's compilers and libraries against the GPUs, and its compilers against the driver. */
#include "catalog/library_support.h"
#include "catalog/releases.h"
#include "doctor/doctor.h"
#include "facts/gpu.h"
#include "fix/gpu_release.h"

static const char *misfit_of(cp_doctor *doctor, const cp_search *search, cp_candidate *copy) {
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(doctor->resolver, search, copy)) {
        if (misfit->kind == CP_MISFIT_GPU)
            return misfit->reason;
    }
    return NULL;
}

static const cp_fix *newer_compiler(cp_doctor *doctor, cp_candidate *copy) {
    cp_version needed = cp_first_release_for_gpus(cp_visible_gpus(doctor->resolver));
    return cp_fix_install(doctor->machine, copy->component, needed, copy);
}

static const cp_fix *other_release(cp_doctor *doctor, cp_candidate *copy) {
    int oldest = 0, newest = 0;
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(doctor->resolver)) {
        if (gpu->architecture && (!oldest || gpu->architecture < oldest))
            oldest = gpu->architecture;
        newest = gpu->architecture > newest ? gpu->architecture : newest;
    }
    bool is_too_old = cp_release_needed_for(doctor->machine, copy, newest).count;
    return cp_fix_release_for_gpu(doctor->machine, copy, is_too_old ? newest : oldest);
}

static bool suits_some_gpu(cp_doctor *doctor, cp_candidate *library) {
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(doctor->resolver)) {
        if (!cp_oldest_gpu_above(doctor->machine, library, gpu->architecture) &&
            !cp_release_needed_for(doctor->machine, library, gpu->architecture).count)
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
static const cp_problem *package_problem_behind(cp_doctor *doctor, cp_candidate *copy) {
    CP_EACH(const cp_subject, package, &doctor->packages) {
        const cp_problem *first = cp_first_problem(package);
        if (first && first->package_code == CP_PACKAGE_WRONG_GPU &&
            cp_is_for_packages(doctor, copy))
            return first;
    }
    return NULL;
}

static void check_copy(cp_doctor *doctor, const cp_search *search, cp_candidate *copy) {
    const char *reason = misfit_of(doctor, search, copy);
    int major = reason ? cp_major_of(doctor->machine, copy) : 0;
    if (!reason || (major && cp_cannot_run(doctor->resolver, major)))
        return;
    bool is_compiler = copy->component->product->flags & CP_TOOLKIT;
    cupath_severity severity = severity_of(doctor, search, copy);
    const cp_fix *fix = severity == CUPATH_NOTE ? NULL
                        : is_compiler           ? newer_compiler(doctor, copy)
                                                : other_release(doctor, copy);
    CP_FLAG(doctor, CP_GPU_MISFIT, severity,
            cp_format(doctor->arena, "%s does not suit this machine: %s.",
                      cp_named_with_path(doctor->machine, copy), reason),
            {copy->path}, fix, .note = cp_better_copy_note(doctor, search, copy),
            .cause = package_problem_behind(doctor, copy));
}

static void check_gpus(cp_doctor *doctor, const cp_search *search) {
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (search->choice && (copy == search->choice || (!copy->flaw && cp_is_packaged(copy))))
            check_copy(doctor, search, copy);
    }
}

/* Minor version compatibility covers machine code, but not PTX. */
static void check_driver(cp_doctor *doctor, const cp_search *search) {
    const char *driver = cp_driver_version(doctor->resolver);
    cp_candidate *compiler = search && driver ? search->choice : NULL;
    int branch = cp_driver_branch(doctor->resolver);
    cp_version release = compiler ? cp_release_of(doctor->machine, compiler) : (cp_version){0};
    int own_branch = release.count == 2 ? cp_driver_of_release(release) : 0;
    if (!own_branch || cp_driver_compiles_ptx(branch, cp_newest_ptx_of_driver(own_branch)) ||
        cp_cannot_run(doctor->resolver, release.number[0]))
        return;
    CP_FLAG(doctor, CP_COMPILER_AFTER_DRIVER, CUPATH_NOTE,
            cp_format(doctor->arena,
                      "%s is newer than driver %s (CUDA %s): its machine code runs, but its PTX "
                      "needs driver %d.",
                      cp_named_with_path(doctor->machine, compiler), driver,
                      cp_version_text(doctor->arena, cp_release_of_driver(branch)), own_branch),
            {compiler->path}, .advice = "Compile for each GPU's own sm_XY.");
}

void cp_check_gpu_fit(cp_doctor *doctor) {
    check_gpus(doctor, cp_doctor_search(doctor, CUPATH_LIB, "nvrtc"));
    check_driver(doctor, cp_doctor_search(doctor, CUPATH_LIB, "nvrtc"));
    check_driver(doctor, cp_doctor_search(doctor, CUPATH_TOOL, "nvcc"));
    CP_EACH(const cp_search, search, &doctor->searches) {
        const cp_component *row = search->component;
        if (row->kind == CUPATH_LIB && !cp_lead_of(row) && cp_support_that_drops(row->product, 0))
            check_gpus(doctor, search);
    }
}
