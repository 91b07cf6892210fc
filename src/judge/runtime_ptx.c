/* The PTX that NVRTC will make, against the driver that must compile it. */
#include "catalog/products.h"
#include "catalog/releases.h"
#include "facts/gpu.h"
#include "judge/needs.h"

/* The copy of NVRTC that a file links, or NULL. */
static cp_candidate *nvrtc_of(cp_machine *machine, const cp_object *user) {
    CP_EACH(const cp_binding, binding, &user->bindings) {
        cp_candidate *library = binding->provider && !binding->is_at_run_time
                                    ? cp_as_nvidia_library(machine, binding->provider->file)
                                    : NULL;
        if (library && library->component->product == &cp_nvrtc)
            return library;
    }
    return NULL;
}

/* Machine code from NVRTC, nvJitLink or the PTX compiler runs on any driver of its major. */
static bool takes_only_ptx(cp_machine *machine, cp_inspection *file) {
    bool takes_ptx = false;
    CP_EACH(const cp_import, import, cp_imports_of(machine, file)) {
        if (cp_matches_any("nvrtcGetCUBIN *nvJitLink* nvPTXCompiler*", import->name))
            return false;
        takes_ptx |= cp_equal(import->name, "nvrtcGetPTX");
    }
    return takes_ptx;
}

/* A conda package is named too, so that the solver takes its build for that release. */
static const cp_fix *pin(const cp_subject *subject, cp_candidate *nvrtc, cp_version release) {
    cp_machine *machine = subject->machine;
    cp_arena *arena = subject->arena;
    const char *prefix = cp_conda_prefix_of(machine, nvrtc);
    if (!prefix)
        return cp_wheel_of(machine, nvrtc)
                   ? cp_fix_install(machine, nvrtc->component, release, nvrtc)
                   : NULL;
    const char *version = cp_version_text(arena, release);
    const char *name = cp_conda_package_to_install(arena, nvrtc->component, release.number[0]);
    const cp_conda_record *own =
        subject->distribution ? cp_conda_package_of(machine, subject->distribution, false) : NULL;
    return cp_fix_conda(machine, prefix, NULL,
                        CP_LIST(arena, own ? own->name : NULL,
                                name ? cp_concat(arena, name, "=", version) : NULL,
                                cp_concat(arena, "cuda-version=", version, "")));
}

static cp_problem judge_ptx(const cp_subject *subject, const cp_need *need) {
    cp_arena *arena = subject->arena;
    cp_candidate *nvrtc = nvrtc_of(subject->machine, need->object);
    cp_version release = cp_release_of(subject->machine, nvrtc);
    int branch = cp_driver_branch(subject->resolver);
    int needed = release.count == 2 ? cp_driver_of_release(release) : 0;
    int isa = needed ? cp_newest_ptx_of_driver(needed) : 0;
    if (!cp_is_driver_branch(branch))
        return (cp_problem){.reason = needed ? cp_format(arena, "needs driver %d or newer",
                                                         cp_oldest_driver_for_ptx(isa))
                                             : NULL,
                            .reach = CP_IN_A_FEATURE,
                            .needed_driver = needed ? cp_oldest_driver_for_ptx(isa) : 0};
    cp_version limit = cp_release_of_driver(branch);
    /* A driver of an older major is the runtime's problem. */
    if (limit.number[0] != release.number[0] || (needed && cp_driver_compiles_ptx(branch, isa)))
        return (cp_problem){0};
    if (!needed)
        return (cp_problem){.reason = cp_format(arena,
                                                "it takes PTX from %s, and cupath cannot tell "
                                                "whether driver %d compiles that",
                                                cp_label_of(subject->machine, nvrtc), branch)};
    needed = cp_oldest_driver_for_ptx(isa);
    return (cp_problem){
        CP_PROBLEM_NEW_CODE,
        .reason = cp_format(
            arena, "it takes PTX from NVRTC %s, which driver %d cannot compile (error 222)",
            cp_version_text(arena, release), branch),
        {nvrtc->path},
        pin(subject, nvrtc, limit),
        .package_code = CP_PACKAGE_OLD_DRIVER,
        .advice =
            cp_format(arena, "This driver takes nvrtc %s or older.", cp_version_text(arena, limit)),
        .alternative = cp_format(arena, "Update the driver to %d or later.", needed),
        .needed_driver = needed};
}

void cp_need_runtime_ptx(cp_attempt *attempt, cp_need need) {
    cp_machine *machine = attempt->subject->machine;
    need.kind = judge_ptx;
    if (!cp_as_nvidia_library(machine, need.object->file) && nvrtc_of(machine, need.object) &&
        takes_only_ptx(machine, need.object->file))
        cp_add_need(machine->arena, &attempt->needs, need);
}
