/* ptxas, which must keep up with the GPUs and with the compilers whose PTX it is given. */
#include "catalog/hardware.h"
#include "catalog/targets.h"
#include "doctor/compile.h"

/* The oldest release that will do, and for what. Unknown where nothing asks for one. */
typedef struct demand {
    cp_version release;
    const char *reason;
} demand;

/* What ptxas must keep up with. */
typedef struct ptxas_needs {
    demand gpus, compilers;
} ptxas_needs;

static void raise_to(demand *most, demand other) {
    if (other.release.count && (!most->reason || cp_version_older(most->release, other.release)))
        *most = other;
}

static ptxas_needs needs_of_machine(cp_doctor *doctor) {
    cp_arena *arena = doctor->arena;
    ptxas_needs needs = {0};
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(doctor->machine)) {
        cp_version first = cp_first_release_for_gpu(gpu->architecture);
        raise_to(&needs.gpus,
                 (demand){first, cp_format(arena, "the %s (sm_%d), which needs %s",
                                           gpu->model ? gpu->model : "GPU", gpu->architecture,
                                           cp_version_text(arena, first))});
    }
    CP_EACH_WORD(arena, name, "nvrtc nvvm") {
        cp_candidate *compiler = cp_member_of_set(doctor, CUPATH_LIB, name);
        if (compiler)
            raise_to(&needs.compilers,
                     (demand){cp_release_of(doctor->machine, compiler),
                              cp_concat(arena, "the PTX of ",
                                        cp_label_of(doctor->machine, compiler), "")});
    }
    return needs;
}

static const char *ptxas_problem(cp_doctor *doctor, const ptxas_needs *needs, cp_candidate *ptxas) {
    cp_version release = cp_release_of(doctor->machine, ptxas);
    const char *obstacle =
        release.count ? cp_cannot_run(doctor->resolver, release.number[0]) : NULL;
    if (obstacle)
        return cp_concat(doctor->arena, "too new: ", obstacle, "");
    const demand *unmet = cp_version_older(release, needs->gpus.release)        ? &needs->gpus
                          : cp_version_older(release, needs->compilers.release) ? &needs->compilers
                                                                                : NULL;
    return unmet ? cp_concat(doctor->arena, "too old for ", unmet->reason, "") : NULL;
}

static cp_candidate *fitting_ptxas(cp_doctor *doctor, const ptxas_needs *needs,
                                   const cp_search *search) {
    if (search->choice && !ptxas_problem(doctor, needs, search->choice))
        return search->choice;
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (!copy->flaw && cp_release_of(doctor->machine, copy).count &&
            !ptxas_problem(doctor, needs, copy))
            return copy;
    }
    return NULL;
}

static const cp_fix *install_ptxas(cp_doctor *doctor, const ptxas_needs *needs, cp_candidate *ptxas,
                                   bool is_on_path) {
    demand least = needs->gpus;
    raise_to(&least, needs->compilers);
    cp_version release = least.release;
    if (release.number[0] < doctor->major)
        release = cp_any_release_of(doctor->major);
    int runnable = cp_newest_runnable_major(doctor->resolver, release.number[0]);
    if (runnable != release.number[0])
        release = cp_any_release_of(runnable);
    if (!runnable || cp_version_older(release, least.release))
        return NULL;
    /* Its wheel depends on these two without a version. */
    cp_vector components = {0};
    cp_push(doctor->arena, &components, ptxas->component);
    cp_push(doctor->arena, &components, cp_component_named(CUPATH_HEADER, "crt"));
    cp_push(doctor->arena, &components, cp_component_named(CUPATH_TOOL, "cicc"));
    const cp_fix *install = cp_fix_install_all(
        doctor->machine, &components, release,
        cp_is_packaged(ptxas) ? ptxas : cp_evidence_of(doctor->resolver)->sample);
    const char *path =
        install && is_on_path && !cp_is_packaged(ptxas)
            ? cp_compiler_file_after(doctor->machine, install, ptxas->component, release.number[0])
            : NULL;
    return cp_fix_then(
        doctor->arena, install,
        path ? cp_fix_list(doctor->machine, "PATH", cp_parent(doctor->arena, path), NULL) : NULL);
}

/* A toolkit that suits the hardware is not broken by wheels of a later release beside it, whose
 * NVRTC assembles its own code. */
static bool is_only_a_stand_in(cp_doctor *doctor, const ptxas_needs *needs, cp_candidate *ptxas) {
    const cp_candidate *sample = cp_evidence_of(doctor->resolver)->sample;
    return ptxas->source > CUPATH_SOURCE_CONDA && sample && cp_is_packaged(sample) &&
           !ptxas_problem(doctor, &(ptxas_needs){.gpus = needs->gpus}, ptxas);
}

/* The problem of the nvcc beside it, whose fix brings another ptxas too. */
static const cp_problem *problem_of_its_nvcc(cp_doctor *doctor, const cp_candidate *ptxas) {
    const char *nvcc =
        cp_join(doctor->arena, cp_parent(doctor->arena, ptxas->path), "nvcc" CP_PROGRAM_SUFFIX);
    CP_EACH(const cp_problem, problem, &doctor->problems) {
        if (problem->code == CP_GPU_MISFIT && problem->fix &&
            cp_disk_is_same(doctor->machine, problem->paths[0], nvcc))
            return problem;
    }
    return NULL;
}

static void check_ptxas_copy(cp_doctor *doctor, const cp_search *search, cp_candidate *ptxas,
                             bool is_on_path) {
    cp_arena *arena = doctor->arena;
    ptxas_needs needs = needs_of_machine(doctor);
    const char *problem = ptxas_problem(doctor, &needs, ptxas);
    const cp_fix *fix = NULL;
    if (!problem)
        return;
    cp_candidate *good = fitting_ptxas(doctor, &needs, search);
    if (good && ptxas == search->choice)
        fix = cp_fix_set(arena, cp_override_variable(arena, ptxas->component), good->path);
    if (good && is_on_path)
        fix = cp_fix_then(arena, fix,
                          cp_fix_list(doctor->machine, "PATH", cp_parent(arena, good->path), NULL));
    /* A package that brought it has a verdict of its own. */
    bool is_a_packages = !is_on_path && doctor->packages.count && cp_is_for_packages(doctor, ptxas);
    CP_FLAG(doctor, CP_PTXAS_MISFIT,
            is_a_packages || is_only_a_stand_in(doctor, &needs, ptxas) ? CUPATH_NOTE
                                                                       : CUPATH_WARNING,
            cp_format(arena, "%s%s is %s.%s", cp_named_with_path(doctor->machine, ptxas),
                      is_on_path ? ", the first on PATH," : "", problem,
                      good ? cp_concat(arena, " This one fits: ",
                                       cp_named_with_path(doctor->machine, good), ".")
                           : ""),
            {ptxas->path, good ? good->path : NULL},
            good ? fix : install_ptxas(doctor, &needs, ptxas, is_on_path),
            .cause = problem_of_its_nvcc(doctor, ptxas));
}

void cp_check_ptxas(cp_doctor *doctor) {
    const cp_search *search = cp_doctor_search(doctor, CUPATH_TOOL, "ptxas");
    cp_candidate *on_path = cp_tool_at(doctor, "ptxas", NULL);
    if (search->choice)
        check_ptxas_copy(doctor, search, search->choice, on_path == search->choice);
    if (on_path && on_path != search->choice)
        check_ptxas_copy(doctor, search, on_path, true);
}
