/* ptxas and nvcc, which depend on more than the libraries around them. */
#include "catalog/hardware.h"
#include "catalog/targets.h"
#include "doctor/doctor.h"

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
    if (!ptxas_problem(doctor, needs, search->choice))
        return search->choice;
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (!copy->flaw && cp_release_of(doctor->machine, copy).count &&
            !ptxas_problem(doctor, needs, copy))
            return copy;
    }
    return NULL;
}

static const cp_fix *install_ptxas(cp_doctor *doctor, const ptxas_needs *needs,
                                   cp_candidate *ptxas) {
    demand least = needs->gpus;
    raise_to(&least, needs->compilers);
    cp_version release = least.release;
    if (release.number[0] < doctor->major)
        release = cp_any_release_of(doctor->major);
    while (cp_requirements_of(release.number[0]).major &&
           cp_cannot_run(doctor->resolver, release.number[0]))
        release = cp_any_release_of(release.number[0] - 1);
    if (!cp_requirements_of(release.number[0]).major || cp_version_older(release, least.release))
        return NULL;
    /* Its wheel depends on these two without a version. */
    cp_vector components = {0};
    cp_push(doctor->arena, &components, ptxas->component);
    cp_push(doctor->arena, &components, cp_component_named(CUPATH_HEADER, "crt"));
    cp_push(doctor->arena, &components, cp_component_named(CUPATH_TOOL, "cicc"));
    return cp_fix_install_all(doctor->machine, &components, release,
                              cp_is_packaged(ptxas) ? ptxas
                                                    : cp_evidence_of(doctor->resolver)->sample);
}

/* A toolkit that suits the hardware is not broken by wheels of a later release beside it, whose
 * NVRTC assembles its own code. */
static bool is_only_a_stand_in(cp_doctor *doctor, const ptxas_needs *needs, cp_candidate *ptxas) {
    const cp_candidate *sample = cp_evidence_of(doctor->resolver)->sample;
    return ptxas->source > CUPATH_SOURCE_CONDA && sample && cp_is_packaged(sample) &&
           !ptxas_problem(doctor, &(ptxas_needs){.gpus = needs->gpus}, ptxas);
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
    CP_FLAG(
        doctor, CP_PTXAS_MISFIT,
        is_only_a_stand_in(doctor, &needs, ptxas) ? CUPATH_NOTE : CUPATH_WARNING,
        cp_format(arena, "%s%s is %s.%s", cp_named_with_path(doctor, ptxas),
                  is_on_path ? ", the first on PATH," : "", problem,
                  good ? cp_concat(arena, " This one fits: ", cp_named_with_path(doctor, good), ".")
                       : ""),
        {ptxas->path, good ? good->path : NULL}, good ? fix : install_ptxas(doctor, &needs, ptxas));
}

static void check_ptxas(cp_doctor *doctor) {
    const cp_search *search = cp_doctor_search(doctor, CUPATH_TOOL, "ptxas");
    if (!search->choice)
        return;
    const char *on_path = cp_which(doctor->machine, search->component->file);
    bool is_chosen = cp_disk_is_same(doctor->machine, on_path, search->choice->path);
    check_ptxas_copy(doctor, search, search->choice, is_chosen);
    /* An older toolkit on PATH assembles its own PTX, so only the hardware counts against it. */
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (!is_chosen && !copy->flaw && cp_disk_is_same(doctor->machine, on_path, copy->path) &&
            cp_cannot_run(doctor->resolver, cp_major_of(doctor->machine, copy))) {
            check_ptxas_copy(doctor, search, copy, true);
            return;
        }
    }
}

static cp_candidate *own_copy(cp_doctor *doctor, cp_candidate *nvcc, cupath_kind kind,
                              const char *name) {
    return cp_own_copy(doctor->resolver, nvcc, cp_component_named(kind, name), NULL);
}

/* Wheels are upgraded one by one. Others pin the runtime, so the compiler is what moves. */
static void check_nvcc_release(cp_doctor *doctor, cp_candidate *nvcc) {
    cp_resolver *resolver = doctor->resolver;
    cp_candidate *runtime = own_copy(doctor, nvcc, CUPATH_HEADER, "cudart"), *odd = NULL;
    cp_version wanted = cp_release_of(resolver->machine, runtime ? runtime : nvcc);
    cp_vector to_move = {0};
    if (cp_version_differs(cp_release_of(resolver->machine, nvcc), wanted))
        cp_push(doctor->arena, &to_move, nvcc->component);
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        cp_candidate *own = relation->rule == CP_SAME_RELEASE
                                ? cp_own_copy(resolver, nvcc, cp_subject_of(relation), NULL)
                                : NULL;
        if (own && !odd && cp_breaks_rule(resolver, relation->rule, own, nvcc))
            odd = own;
        if (own && cp_version_differs(cp_release_of(resolver->machine, own), wanted))
            cp_push(doctor->arena, &to_move, own->component);
    }
    if (odd)
        CP_FLAG(doctor, CP_NVCC_MISFIT, CUPATH_ERROR,
                cp_format(doctor->arena, "%s compiles with %s, of another release.",
                          cp_named_with_path(doctor, nvcc), cp_named_with_path(doctor, odd)),
                {nvcc->path, odd->path},
                cp_is_packaged(nvcc) ? cp_fix_install_all(resolver->machine, &to_move, wanted, nvcc)
                                     : NULL);
}

static void check_nvcc_headers(cp_doctor *doctor, cp_candidate *nvcc) {
    cp_vector lacking = {0}, files = {0};
    CP_EACH_WORD(doctor->arena, name, "crt cudart") {
        const cp_component *headers = cp_component_named(CUPATH_HEADER, name);
        if (headers && !own_copy(doctor, nvcc, CUPATH_HEADER, name)) {
            cp_push(doctor->arena, &lacking, headers);
            cp_push(doctor->arena, &files, headers->file);
        }
    }
    cp_version release = lacking.count ? cp_release_of(doctor->machine, nvcc) : (cp_version){0};
    if (lacking.count)
        CP_FLAG(doctor, CP_NVCC_INCOMPLETE, CUPATH_NOTE,
                cp_format(doctor->arena, "%s cannot compile until its installation has %s.",
                          cp_named_with_path(doctor, nvcc),
                          cp_join_all(doctor->arena, &files, " and ")),
                {nvcc->path},
                release.count ? cp_fix_install_all(doctor->machine, &lacking, release, nvcc)
                              : NULL);
}

static void check_host_compiler(cp_doctor *doctor, cp_candidate *nvcc) {
    const char *flags = cp_getenv(doctor->machine, "NVCC_PREPEND_FLAGS");
    if (cp_getenv(doctor->machine, "NVCC_CCBIN") || (flags && strstr(flags, "-ccbin")))
        return;
    CP_EACH_WORD(
        doctor->arena, name,
        cp_for_processor(doctor->machine, CP_PER_OS("g++ c++ @-conda-linux-gnu-c++", "cl.exe"))) {
        if (cp_which(doctor->machine, name))
            return;
    }
    const char *prefix = cp_conda_prefix_of(doctor->machine, nvcc);
    CP_FLAG(
        doctor, CP_NO_HOST_COMPILER, CUPATH_NOTE,
        cp_format(doctor->arena, "%s needs a host compiler, and there is no %s on PATH%s.",
                  cp_named_with_path(doctor, nvcc), CP_PER_OS("g++", "cl.exe"),
                  CP_PER_OS("", ". Visual Studio's x64 Native Tools Command Prompt has it")),
        {nvcc->path},
        prefix ? cp_fix_conda(doctor->machine, prefix, NULL, CP_LIST(doctor->arena, "cxx-compiler"))
               : cp_fix_system_package(doctor->machine, NULL, "g++", "gcc-c++"));
}

void cp_check_compilers(cp_doctor *doctor) {
    check_ptxas(doctor);
    cp_candidate *nvcc = cp_doctor_search(doctor, CUPATH_TOOL, "nvcc")->choice;
    if (!nvcc)
        return;
    check_nvcc_release(doctor, nvcc);
    check_nvcc_headers(doctor, nvcc);
    check_host_compiler(doctor, nvcc);
}
