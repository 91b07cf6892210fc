#include "judge/nvcc.h"

#include "catalog/targets.h"
#include "facts/gpu.h"
#include "fix/toolchain.h"

/* Its own copy, even where --cuda excludes its major. */
static cp_candidate *own_copy(const cp_nvcc_check *check, const cp_component *row) {
    cp_candidate *nvcc = check->nvcc;
    cp_candidate *usable = cp_own_copy(check->resolver, nvcc, row, NULL);
    if (usable || nvcc->flaw != CP_FLAW_EXCLUDED)
        return usable;
    cp_vector copies = cp_copies_around(check->machine, nvcc, (cp_query){.component = row});
    return cp_at(&copies, 0);
}

/* Wheels are upgraded one by one. Others pin the runtime, so the compiler is what moves, and CCCL
 * with it if that is installed. */
static void check_release(cp_nvcc_check *check, cupath_severity severity) {
    cp_candidate *nvcc = check->nvcc;
    cp_resolver *resolver = check->resolver;
    cp_machine *machine = check->machine;
    cp_candidate *runtime = own_copy(check, cp_component_named(CUPATH_HEADER, "cudart"));
    cp_candidate *odd = NULL;
    cp_version wanted = cp_release_of(machine, runtime ? runtime : nvcc);
    cp_vector to_move = {0};
    if (cp_version_differs(cp_release_of(machine, nvcc), wanted))
        cp_push(check->arena, &to_move, nvcc->component);
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        cp_candidate *own =
            relation->rule == CP_SAME_RELEASE ? own_copy(check, cp_subject_of(relation)) : NULL;
        if (own && !odd && cp_breaks_rule(resolver, relation->rule, own, nvcc))
            odd = own;
        if (own && cp_version_differs(cp_release_of(machine, own), wanted))
            cp_push(check->arena, &to_move, own->component);
    }
    if (!odd)
        return;
    CP_FLAG(check, CP_NVCC_MISFIT, severity,
            cp_format(check->arena, "%s compiles with %s, which is from another release.",
                      cp_named_with_path(check->machine, nvcc),
                      cp_named_with_path(check->machine, odd)),
            {nvcc->path, odd->path},
            !cp_is_packaged(nvcc) ? NULL
            : own_copy(check, cp_component_named(CUPATH_HEADER, "cccl"))
                ? cp_fix_toolchain(resolver, cp_version_cut(wanted, 2), nvcc)
                : cp_fix_install_all(machine, &to_move, wanted, nvcc));
    cp_note_obstacle(check, cp_format(check->arena, "%s and %s are from different releases",
                                      cp_label_of(check->machine, nvcc),
                                      cp_label_of(check->machine, odd)));
}

/* cuda_fp16.h includes a header of CCCL, so few kernels compile without that. */
static void check_headers(cp_nvcc_check *check) {
    cp_candidate *nvcc = check->nvcc;
    cp_vector files = {0};
    CP_EACH_WORD(check->arena, name, "crt cudart cccl") {
        const cp_component *headers = cp_component_named(CUPATH_HEADER, name);
        if (headers && !own_copy(check, headers))
            cp_push(check->arena, &files, cp_equal(name, "cccl") ? "CCCL" : headers->file);
    }
    if (!files.count)
        return;
    cp_version release = cp_version_cut(cp_release_of(check->machine, nvcc), 2);
    const char *lacking = cp_list_in_words(check->arena, &files, "and");
    CP_FLAG(check, CP_NVCC_INCOMPLETE, CUPATH_NOTE,
            cp_format(check->arena, "%s cannot compile until its installation has %s.",
                      cp_named_with_path(check->machine, nvcc), lacking),
            {nvcc->path}, release.count ? cp_fix_toolchain(check->resolver, release, nvcc) : NULL);
    cp_note_obstacle(
        check, cp_format(check->arena, "%s lacks %s", cp_label_of(check->machine, nvcc), lacking));
}

void cp_check_nvcc_installation(cp_nvcc_check *check, bool is_meant) {
    check_release(check, is_meant ? CUPATH_ERROR : CUPATH_NOTE);
    if (is_meant || !check->obstacle)
        check_headers(check);
}

/* It can still write PTX for an older GPU, so this is no error by itself. */
static void check_gpus(cp_nvcc_check *check, cupath_severity severity) {
    cp_resolver *resolver = check->resolver;
    cp_arena *arena = check->arena;
    cp_candidate *nvcc = check->nvcc;
    cp_version release = cp_release_of(check->machine, nvcc);
    cp_version needed = cp_first_release_for_gpus(cp_visible_gpus(resolver));
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(resolver)) {
        if (!cp_version_same(cp_first_release_for_gpu(gpu->architecture), needed) ||
            !cp_version_older(release, needed))
            continue;
        cp_version usual = cp_release_to_compile_with(resolver);
        const cp_fix *install =
            cp_fix_toolchain(resolver, cp_version_older(usual, needed) ? needed : usual, nvcc);
        CP_FLAG(check, CP_GPU_MISFIT, severity == CUPATH_ERROR ? CUPATH_WARNING : severity,
                cp_format(arena, "%s cannot compile for sm_%d, which needs CUDA %s.",
                          cp_named_with_path(check->machine, nvcc), gpu->architecture,
                          cp_version_text(arena, needed)),
                {nvcc->path}, install ? cp_fix_then(arena, install, cp_fix_use_view(arena)) : NULL);
        cp_note_obstacle(check, cp_format(arena, "%s cannot compile for sm_%d",
                                          cp_label_of(check->machine, nvcc), gpu->architecture));
        return;
    }
}

void cp_check_nvcc_surroundings(cp_nvcc_check *check, cupath_severity severity) {
    const cp_candidate *crt = own_copy(check, cp_component_named(CUPATH_HEADER, "crt"));
    check_gpus(check, severity);
    cp_check_host_compiler(check, crt ? crt->path : NULL, severity);
}
