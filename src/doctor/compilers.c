/* nvcc as builds get it: from PATH, from CUDA_HOME, or else from `cupath run`. */
#include "doctor/compile.h"
#include "judge/nvcc.h"
#include "sources/python.h"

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

static const cp_fix *install_nvcc(cp_doctor *doctor, cp_version release) {
    return cp_fix_toolchain(doctor->resolver, release, cp_evidence_of(doctor->resolver)->sample);
}

/* Where the framework's build cannot run, an nvcc that suits that build would be of no use. */
static bool must_change(cp_doctor *doctor, const cp_distribution *framework, int major) {
    const cp_subject *package = cp_map_get(&doctor->judge->by_name, framework->name);
    const cp_problem *first = package ? cp_first_problem(package) : NULL;
    return (first && cp_counts(first) && first->package_code == CP_PACKAGE_WRONG_GPU) ||
           cp_cannot_run(doctor->resolver, major);
}

static const cp_distribution *builder_of_extensions(cp_machine *machine) {
    for (size_t index = 0; index < cp_framework_count; index++) {
        const cp_framework *row = &cp_frameworks[index];
        const cp_distribution *installed =
            row->flags & CP_BUILDS_EXTENSIONS ? cp_framework_of_module(machine, row->module) : NULL;
        if (installed)
            return installed;
    }
    return NULL;
}

/* A builder of extensions takes CUDA_HOME before PATH, and stops at another major. */
static const char *check_framework(cp_doctor *doctor, cp_candidate *nvcc) {
    cp_machine *machine = doctor->machine;
    cp_arena *arena = doctor->arena;
    const cp_distribution *builder = builder_of_extensions(machine);
    cp_version release = builder ? cp_stated_release(machine, builder) : (cp_version){0};
    int major = cp_major_of(machine, nvcc);
    if (!release.count || !major || major == release.number[0] ||
        must_change(doctor, builder, release.number[0]))
        return NULL;
    cp_candidate *chosen = cp_doctor_search(doctor, CUPATH_TOOL, "nvcc")->choice;
    bool has_one = chosen && cp_major_of(machine, chosen) == release.number[0];
    const cp_fix *install = has_one ? NULL : install_nvcc(doctor, cp_version_cut(release, 2));
    const char *version = cp_version_text(arena, release);
    CP_FLAG(doctor, CP_NVCC_FRAMEWORK, CUPATH_WARNING,
            cp_format(arena, "%s is built for CUDA %s, and refuses to build an extension with %s.",
                      cp_distribution_label(arena, builder), version,
                      cp_named_with_path(doctor->machine, nvcc)),
            {nvcc->path},
            has_one || install ? cp_fix_then(arena, install, cp_fix_use_view(arena)) : NULL,
            .advice = cp_format(arena, "%s fits.",
                                has_one ? cp_named_with_path(doctor->machine, chosen)
                                        : cp_concat(arena, "nvcc ", version, "")));
    return cp_format(arena, "not extensions for %s, which needs CUDA %s", builder->name, version);
}

static cp_nvcc_check check_installation(cp_doctor *doctor, cp_candidate *nvcc, bool is_in_shell) {
    cp_nvcc_check check = {doctor->resolver, doctor->machine, doctor->arena, .nvcc = nvcc};
    cp_check_nvcc_installation(&check, is_in_shell || !is_only_a_dependency(doctor, nvcc));
    return check;
}

/* Builds of Python's extensions and of Triton's kernels include it. */
static const char *check_python_header(cp_doctor *doctor) {
    const char *header = doctor->packages.count
                             ? cp_python_header(doctor->machine, cp_python_of(doctor->machine))
                             : NULL;
    return header && !cp_disk_is_file(doctor->machine, header)
               ? "not extensions for Python, which has no Python.h"
               : NULL;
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
        cp_extend(arena, &doctor->problems, check_installation(doctor, at_home, true).problems);
    if (chosen && chosen != nvcc && chosen != at_home)
        cp_extend(arena, &doctor->problems, check_installation(doctor, chosen, false).problems);
    if (!nvcc)
        return without_nvcc(doctor);
    cp_nvcc_check check = check_installation(doctor, nvcc, in_shell != NULL);
    cp_check_nvcc_surroundings(&check, in_shell                             ? CUPATH_ERROR
                                       : is_only_a_dependency(doctor, nvcc) ? CUPATH_NOTE
                                                                            : CUPATH_WARNING);
    cp_extend(arena, &doctor->problems, check.problems);
    const char *obstacle = check.obstacle;
    const char *caveat = in_shell ? check_framework(doctor, at_home ? at_home : on_path) : NULL;
    caveat = caveat ? caveat : check_python_header(doctor);
    /* Build systems ask the GPU what to compile for, unless they are told. */
    const char *in_view_words =
        cp_is_builder(doctor->resolver) ? "under `cupath run --gpu GPU`" : "under `cupath run`";
    const char *where = on_path ? "on PATH" : at_home ? "in CUDA_HOME" : in_view_words;
    return (cp_compile_state){
        .is_ready = !obstacle,
        .reason = obstacle
                      ? obstacle
                      : cp_format(arena, "%s %s, with %s%s%s", cp_label_of(doctor->machine, nvcc),
                                  where, check.host, caveat ? "; but " : "", caveat ? caveat : "")};
}

void cp_check_compilers(cp_doctor *doctor) {
    cp_check_build_variables(doctor);
    doctor->compile = check_nvcc(doctor);
    cp_check_ptxas(doctor);
}
