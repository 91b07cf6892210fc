/* nvcc as builds get it: from PATH, from CUDA_HOME, or else from `cupath run`. */
#include "doctor/compile.h"

static cp_candidate *in_home(cp_doctor *doctor) {
    const char *home = cp_getenv_path(doctor->machine, "CUDA_HOME");
    home = home ? home : cp_getenv_path(doctor->machine, "CUDA_PATH");
    return home ? cp_tool_at(doctor, "nvcc", cp_join(doctor->arena, home, "bin")) : NULL;
}

/* Whether it is there only because some package, such as JAX, needs other files of its wheel. */
static bool is_only_a_dependency(cp_doctor *doctor, const cp_candidate *nvcc) {
    const cp_package *wheel = cp_wheel_of(doctor->machine, nvcc);
    return wheel && cp_demands_on(doctor->machine, wheel->name, false).count;
}

/* Its own copy, even where --cuda excludes its major. */
static cp_candidate *own_copy(cp_doctor *doctor, cp_candidate *nvcc, const cp_component *row) {
    cp_candidate *usable = cp_own_copy(doctor->resolver, nvcc, row, NULL);
    if (usable || nvcc->flaw != CP_FLAW_EXCLUDED)
        return usable;
    cp_vector copies = cp_copies_around(doctor->machine, nvcc, (cp_query){.component = row});
    return cp_at(&copies, 0);
}

/* Wheels are upgraded one by one. Others pin the runtime, so the compiler is what moves, and CCCL
 * with it if that is installed. */
static const char *check_release(cp_doctor *doctor, cp_candidate *nvcc, cupath_severity severity) {
    cp_resolver *resolver = doctor->resolver;
    cp_machine *machine = doctor->machine;
    cp_candidate *runtime = own_copy(doctor, nvcc, cp_component_named(CUPATH_HEADER, "cudart"));
    cp_candidate *odd = NULL;
    cp_version wanted = cp_release_of(machine, runtime ? runtime : nvcc);
    cp_vector to_move = {0};
    if (cp_version_differs(cp_release_of(machine, nvcc), wanted))
        cp_push(doctor->arena, &to_move, nvcc->component);
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        cp_candidate *own = relation->rule == CP_SAME_RELEASE
                                ? own_copy(doctor, nvcc, cp_subject_of(relation))
                                : NULL;
        if (own && !odd && cp_breaks_rule(resolver, relation->rule, own, nvcc))
            odd = own;
        if (own && cp_version_differs(cp_release_of(machine, own), wanted))
            cp_push(doctor->arena, &to_move, own->component);
    }
    if (!odd)
        return NULL;
    CP_FLAG(doctor, CP_NVCC_MISFIT, severity,
            cp_format(doctor->arena, "%s compiles with %s, which is from another release.",
                      cp_named_with_path(doctor, nvcc), cp_named_with_path(doctor, odd)),
            {nvcc->path, odd->path},
            !cp_is_packaged(nvcc) ? NULL
            : own_copy(doctor, nvcc, cp_component_named(CUPATH_HEADER, "cccl"))
                ? cp_fix_toolchain(resolver, cp_version_cut(wanted, 2), nvcc)
                : cp_fix_install_all(machine, &to_move, wanted, nvcc));
    return cp_format(doctor->arena, "%s and %s are from different releases",
                     cp_label_of(doctor->machine, nvcc), cp_label_of(doctor->machine, odd));
}

/* cuda_fp16.h includes a header of CCCL, so few kernels compile without that. */
static const char *check_headers(cp_doctor *doctor, cp_candidate *nvcc) {
    cp_vector files = {0};
    CP_EACH_WORD(doctor->arena, name, "crt cudart cccl") {
        const cp_component *headers = cp_component_named(CUPATH_HEADER, name);
        if (headers && !own_copy(doctor, nvcc, headers))
            cp_push(doctor->arena, &files, cp_equal(name, "cccl") ? "CCCL" : headers->file);
    }
    if (!files.count)
        return NULL;
    cp_version release = cp_version_cut(cp_release_of(doctor->machine, nvcc), 2);
    const char *lacking = cp_list_in_words(doctor->arena, &files, "and");
    CP_FLAG(doctor, CP_NVCC_INCOMPLETE, CUPATH_NOTE,
            cp_format(doctor->arena, "%s cannot compile until its installation has %s.",
                      cp_named_with_path(doctor, nvcc), lacking),
            {nvcc->path}, release.count ? cp_fix_toolchain(doctor->resolver, release, nvcc) : NULL);
    return cp_format(doctor->arena, "%s lacks %s", cp_label_of(doctor->machine, nvcc), lacking);
}

static const cp_fix *install_nvcc(cp_doctor *doctor, cp_version release) {
    return cp_fix_toolchain(doctor->resolver, release, cp_evidence_of(doctor->resolver)->sample);
}

/* PyTorch's extension builder takes CUDA_HOME before PATH, and stops at another major. */
static const char *check_framework(cp_doctor *doctor, cp_candidate *nvcc) {
    cp_machine *machine = doctor->machine;
    cp_arena *arena = doctor->arena;
    const cp_distribution *torch = cp_framework_of_module(machine, "torch");
    cp_version release = torch ? cp_stated_release(machine, torch) : (cp_version){0};
    int major = cp_major_of(machine, nvcc);
    /* Where PyTorch itself cannot run, it is what must change. */
    if (!release.count || !major || major == release.number[0] ||
        cp_cannot_run(doctor->resolver, release.number[0]))
        return NULL;
    cp_candidate *chosen = cp_doctor_search(doctor, CUPATH_TOOL, "nvcc")->choice;
    bool has_one = chosen && cp_major_of(machine, chosen) == release.number[0];
    const cp_fix *install = has_one ? NULL : install_nvcc(doctor, cp_version_cut(release, 2));
    const char *version = cp_version_text(arena, release);
    CP_FLAG(doctor, CP_NVCC_FRAMEWORK, CUPATH_WARNING,
            cp_format(arena,
                      "torch %s is built for CUDA %s, and refuses to build an extension "
                      "with %s. %s fits.",
                      torch->version, version, cp_named_with_path(doctor, nvcc),
                      has_one ? cp_named_with_path(doctor, chosen)
                              : cp_concat(arena, "nvcc ", version, "")),
            {nvcc->path},
            has_one || install ? cp_fix_then(arena, install, cp_fix_use_view(arena)) : NULL);
    return cp_format(arena, "not extensions for torch, which needs CUDA %s", version);
}

/* Returns the first thing that stops it from compiling, as a phrase, or NULL. */
static const char *check_installation(cp_doctor *doctor, cp_candidate *nvcc, bool is_in_shell) {
    bool is_meant = is_in_shell || !is_only_a_dependency(doctor, nvcc);
    const char *misfit = check_release(doctor, nvcc, is_meant ? CUPATH_ERROR : CUPATH_NOTE);
    const char *lack = is_meant || !misfit ? check_headers(doctor, nvcc) : NULL;
    return misfit ? misfit : lack;
}

static cp_compile_state without_nvcc(cp_doctor *doctor) {
    cp_version release = cp_release_to_compile_with(doctor->resolver);
    const cp_fix *fix = install_nvcc(doctor, release);
    return (cp_compile_state){
        .reason = cp_format(doctor->arena,
                            "there is no nvcc; `cupath find nvcc --cuda %d` says how to get it",
                            release.number[0]),
        .fix = fix && !fix->obstacle ? fix : NULL};
}

static cp_compile_state check_nvcc(cp_doctor *doctor) {
    cp_arena *arena = doctor->arena;
    cp_candidate *on_path = cp_tool_at(doctor, "nvcc", NULL), *at_home = in_home(doctor);
    cp_candidate *chosen = cp_doctor_search(doctor, CUPATH_TOOL, "nvcc")->choice;
    cp_candidate *in_view = cp_member_of_set(doctor, CUPATH_TOOL, "nvcc");
    cp_candidate *in_shell = on_path ? on_path : at_home, *nvcc = in_shell ? in_shell : in_view;
    if (at_home && at_home != nvcc)
        check_installation(doctor, at_home, true);
    if (chosen && chosen != nvcc && chosen != at_home)
        check_installation(doctor, chosen, false);
    if (!nvcc)
        return without_nvcc(doctor);
    const char *obstacle = check_installation(doctor, nvcc, in_shell != NULL), *host;
    const char *caveat = in_shell ? check_framework(doctor, at_home ? at_home : on_path) : NULL;
    const cp_candidate *crt = own_copy(doctor, nvcc, cp_component_named(CUPATH_HEADER, "crt"));
    cupath_severity severity = in_shell                             ? CUPATH_ERROR
                               : is_only_a_dependency(doctor, nvcc) ? CUPATH_NOTE
                                                                    : CUPATH_WARNING;
    const char *of_host =
        cp_check_host_compiler(doctor, nvcc, crt ? crt->path : NULL, severity, &host);
    obstacle = obstacle ? obstacle : of_host;
    /* Build systems ask the GPU what to compile for, unless they are told. */
    const char *in_view_words =
        cp_is_builder(doctor->resolver) ? "under `cupath run --gpu GPU`" : "under `cupath run`";
    const char *where = on_path ? "on PATH" : at_home ? "in CUDA_HOME" : in_view_words;
    return (cp_compile_state){
        .is_ready = !obstacle,
        .reason = obstacle
                      ? obstacle
                      : cp_format(arena, "%s %s, with %s%s%s", cp_label_of(doctor->machine, nvcc),
                                  where, host, caveat ? "; but " : "", caveat ? caveat : "")};
}

void cp_check_compilers(cp_doctor *doctor) {
    cp_check_build_variables(doctor);
    cp_check_ptxas(doctor);
    doctor->compile = check_nvcc(doctor);
}
