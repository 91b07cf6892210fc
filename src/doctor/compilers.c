/* ptxas and nvcc, which depend on more than the libraries around them. */
#include "catalog/hardware.h"
#include "catalog/targets.h"
#include "doctor/exam.h"
#include "fix/fix.h"
#include "machine/gpus.h"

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

static ptxas_needs needs_of_machine(cp_exam *exam) {
    cp_arena *arena = exam->arena;
    ptxas_needs needs = {0};
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(exam->machine)) {
        cp_version first = cp_first_release_for_gpu(gpu->architecture);
        raise_to(&needs.gpus,
                 (demand){first, cp_format(arena, "the %s (sm_%d), which needs %s",
                                           gpu->model ? gpu->model : "GPU", gpu->architecture,
                                           cp_version_text(arena, first))});
    }
    CP_EACH_WORD(arena, name, "nvrtc nvvm") {
        cp_candidate *compiler = cp_member_of_set(exam, CUPATH_LIB, name);
        if (compiler)
            raise_to(&needs.compilers,
                     (demand){cp_release_of(exam->machine, compiler),
                              cp_concat(arena, "the PTX of ", cp_label_of(exam->machine, compiler),
                                        "")});
    }
    return needs;
}

static const char *ptxas_problem(cp_exam *exam, const ptxas_needs *needs, cp_candidate *ptxas) {
    cp_version release = cp_release_of(exam->machine, ptxas);
    const char *obstacle = release.count ? cp_cannot_run(exam->survey, release.part[0]) : NULL;
    if (obstacle)
        return cp_concat(exam->arena, "too new: ", obstacle, "");
    const demand *unmet = cp_version_older(release, needs->gpus.release)        ? &needs->gpus
                          : cp_version_older(release, needs->compilers.release) ? &needs->compilers
                                                                                : NULL;
    return unmet ? cp_concat(exam->arena, "too old for ", unmet->reason, "") : NULL;
}

static cp_candidate *fitting_ptxas(cp_exam *exam, const ptxas_needs *needs,
                                   const cp_search *search) {
    if (!ptxas_problem(exam, needs, search->choice))
        return search->choice;
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (!copy->flaw && cp_release_of(exam->machine, copy).count &&
            !ptxas_problem(exam, needs, copy))
            return copy;
    }
    return NULL;
}

static const char *install_ptxas(cp_exam *exam, const ptxas_needs *needs, cp_candidate *ptxas) {
    demand least = needs->gpus;
    raise_to(&least, needs->compilers);
    cp_version release = least.release;
    if (release.part[0] < exam->major)
        release = cp_any_release_of(exam->major);
    while (cp_requirements_of(release.part[0]).major &&
           cp_cannot_run(exam->survey, release.part[0]))
        release = cp_any_release_of(release.part[0] - 1);
    if (!cp_requirements_of(release.part[0]).major || cp_version_older(release, least.release))
        return NULL;
    /* Its wheel depends on these two without a version. */
    cp_vector parts = {0};
    cp_push(exam->arena, &parts, ptxas->component);
    cp_push(exam->arena, &parts, cp_component_named(CUPATH_HEADER, "crt"));
    cp_push(exam->arena, &parts, cp_component_named(CUPATH_TOOL, "cicc"));
    return cp_fix_install_all(exam->machine, &parts, release,
                              cp_is_packaged(ptxas) ? ptxas
                                                    : cp_evidence_of(exam->survey)->witness);
}

/* A toolkit that suits the hardware is not broken by wheels of a later release beside it, whose
 * NVRTC assembles its own code. */
static bool is_only_a_stand_in(cp_exam *exam, const ptxas_needs *needs, cp_candidate *ptxas) {
    const cp_candidate *witness = cp_evidence_of(exam->survey)->witness;
    return ptxas->source > CUPATH_SOURCE_CONDA && witness && cp_is_packaged(witness) &&
           !ptxas_problem(exam, &(ptxas_needs){.gpus = needs->gpus}, ptxas);
}

static void check_ptxas_copy(cp_exam *exam, const cp_search *search, cp_candidate *ptxas,
                             bool is_on_path) {
    cp_arena *arena = exam->arena;
    ptxas_needs needs = needs_of_machine(exam);
    const char *problem = ptxas_problem(exam, &needs, ptxas), *fix = NULL;
    if (!problem)
        return;
    cp_candidate *good = fitting_ptxas(exam, &needs, search);
    if (good && ptxas == search->choice)
        fix = cp_shell_set(arena, cp_override_variable(arena, ptxas->component), good->path);
    if (good && is_on_path)
        fix = cp_shell_then(arena, fix,
                            cp_fix_list(exam->machine, "PATH", cp_parent(arena, good->path), NULL));
    CP_FLAG(
        exam, CP_PTXAS_MISFIT,
        is_only_a_stand_in(exam, &needs, ptxas) ? CUPATH_NOTE : CUPATH_WARNING,
        cp_format(arena, "%s%s is %s.%s", cp_named_with_path(exam, ptxas),
                  is_on_path ? ", the first on PATH," : "", problem,
                  good ? cp_concat(arena, " This one fits: ", cp_named_with_path(exam, good), ".")
                       : ""),
        {ptxas->path, good ? good->path : NULL}, good ? fix : install_ptxas(exam, &needs, ptxas));
}

static void check_ptxas(cp_exam *exam) {
    const cp_search *search = cp_exam_search(exam, CUPATH_TOOL, "ptxas");
    if (!search->choice)
        return;
    const char *on_path = cp_which(exam->machine, search->component->file);
    bool is_chosen = cp_disk_is_same(exam->machine, on_path, search->choice->path);
    check_ptxas_copy(exam, search, search->choice, is_chosen);
    /* An older toolkit on PATH assembles its own PTX, so only the hardware counts against it. */
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (!is_chosen && !copy->flaw && cp_disk_is_same(exam->machine, on_path, copy->path) &&
            cp_cannot_run(exam->survey, cp_major_of(exam->machine, copy))) {
            check_ptxas_copy(exam, search, copy, true);
            return;
        }
    }
}

static cp_candidate *own_part(cp_exam *exam, cp_candidate *nvcc, cupath_kind kind,
                              const char *name) {
    return cp_own_copy(exam->survey, nvcc, cp_component_named(kind, name), NULL);
}

/* Wheels are upgraded one by one. Others pin the runtime, so the compiler is what moves. */
static void check_nvcc_release(cp_exam *exam, cp_candidate *nvcc) {
    cp_survey *survey = exam->survey;
    cp_candidate *runtime = own_part(exam, nvcc, CUPATH_HEADER, "cudart"), *odd = NULL;
    cp_version wanted = cp_release_of(survey->machine, runtime ? runtime : nvcc);
    cp_vector to_move = {0};
    if (cp_version_differs(cp_release_of(survey->machine, nvcc), wanted))
        cp_push(exam->arena, &to_move, nvcc->component);
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        cp_candidate *own = relation->rule == CP_SAME_RELEASE
                                ? cp_own_copy(survey, nvcc, cp_subject_of(relation), NULL)
                                : NULL;
        if (own && !odd && cp_breaks_rule(survey, relation->rule, own, nvcc))
            odd = own;
        if (own && cp_version_differs(cp_release_of(survey->machine, own), wanted))
            cp_push(exam->arena, &to_move, own->component);
    }
    if (odd)
        CP_FLAG(exam, CP_NVCC_MISFIT, CUPATH_ERROR,
                cp_format(exam->arena, "%s compiles with %s, of another release.",
                          cp_named_with_path(exam, nvcc), cp_named_with_path(exam, odd)),
                {nvcc->path, odd->path},
                cp_is_packaged(nvcc) ? cp_fix_install_all(survey->machine, &to_move, wanted, nvcc)
                                     : NULL);
}

static void check_nvcc_headers(cp_exam *exam, cp_candidate *nvcc) {
    cp_vector lacking = {0}, files = {0};
    CP_EACH_WORD(exam->arena, name, "crt cudart") {
        const cp_component *headers = cp_component_named(CUPATH_HEADER, name);
        if (headers && !own_part(exam, nvcc, CUPATH_HEADER, name)) {
            cp_push(exam->arena, &lacking, headers);
            cp_push(exam->arena, &files, headers->file);
        }
    }
    cp_version release = lacking.count ? cp_release_of(exam->machine, nvcc) : (cp_version){0};
    if (lacking.count)
        CP_FLAG(exam, CP_NVCC_INCOMPLETE, CUPATH_NOTE,
                cp_format(exam->arena, "%s cannot compile until its installation has %s.",
                          cp_named_with_path(exam, nvcc),
                          cp_join_all(exam->arena, &files, " and ")),
                {nvcc->path},
                release.count ? cp_fix_install_all(exam->machine, &lacking, release, nvcc) : NULL);
}

static void check_host_compiler(cp_exam *exam, cp_candidate *nvcc) {
    const char *flags = cp_getenv(exam->machine, "NVCC_PREPEND_FLAGS");
    if (cp_getenv(exam->machine, "NVCC_CCBIN") || (flags && strstr(flags, "-ccbin")))
        return;
    CP_EACH_WORD(
        exam->arena, name,
        cp_for_processor(exam->machine, CP_PER_OS("g++ c++ @-conda-linux-gnu-c++", "cl.exe"))) {
        if (cp_which(exam->machine, name))
            return;
    }
    const char *prefix = cp_conda_prefix_of(exam->machine, nvcc);
    CP_FLAG(exam, CP_NO_HOST_COMPILER, CUPATH_NOTE,
            cp_format(exam->arena, "%s needs a host compiler, and there is no %s on PATH%s.",
                      cp_named_with_path(exam, nvcc), CP_PER_OS("g++", "cl.exe"),
                      CP_PER_OS("", ". Visual Studio's x64 Native Tools Command Prompt has it")),
            {nvcc->path},
            prefix ? cp_fix_conda(exam->machine, prefix, "cxx-compiler")
                   : cp_fix_system_package(exam->machine, "g++", "gcc-c++"));
}

void cp_check_compilers(cp_exam *exam) {
    check_ptxas(exam);
    cp_candidate *nvcc = cp_exam_search(exam, CUPATH_TOOL, "nvcc")->choice;
    if (!nvcc)
        return;
    check_nvcc_release(exam, nvcc);
    check_nvcc_headers(exam, nvcc);
    check_host_compiler(exam, nvcc);
}
