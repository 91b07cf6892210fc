/* Holds each runtime and each file's kernels against the driver and the GPUs. */
#include "catalog/hardware.h"
#include "catalog/products.h"
#include "facts/gpu.h"
#include "fix/gpu_release.h"
#include "judge/needs.h"
#include "judge/opened.h"
#include "resolve/ptx_compiler.h"

cp_vector cp_distinct_gpus(cp_resolver *resolver) {
    cp_vector distinct = {0};
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(resolver)) {
        bool is_new = gpu->architecture != 0;
        CP_EACH(const cp_gpu, earlier, &distinct) {
            is_new &= earlier->architecture != gpu->architecture;
        }
        if (is_new)
            cp_push(resolver->arena, &distinct, gpu);
    }
    return distinct;
}

cp_vector cp_deciding_gpus(cp_resolver *resolver) {
    const cp_gpu *best = NULL;
    bool is_best_for_display = true;
    cp_vector gpus = {0};
    if (resolver->config->states_gpus)
        return *cp_visible_gpus(resolver);
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(resolver)) {
        bool is_for_display = gpu->model && cp_is_display_card(gpu->model);
        if (!best || (is_for_display == is_best_for_display ? gpu->architecture > best->architecture
                                                            : is_best_for_display)) {
            best = gpu;
            is_best_for_display = is_for_display;
        }
    }
    cp_push(resolver->arena, &gpus, best);
    return gpus;
}

/* ---- A runtime: the need's `major`, on its `gpu` or else on the driver ---- */

/* A package with no kernels and none of NVIDIA's libraries may use only the driver's API. */
static bool only_wraps_driver(const cp_subject *subject, const cp_attempt *attempt) {
    if (!subject->is_package || subject->row->names || subject->listed)
        return false;
    CP_EACH(const cp_binding, binding, &attempt->map.bindings) {
        if (binding->need == CP_NEED_CERTAIN &&
            cp_nvidia_library_named(subject->arena, cp_basename(binding->name)))
            return false;
    }
    CP_EACH(const cp_inspection, file, &attempt->binaries) {
        if (cp_kernels_of(subject->machine, file)->sets.count)
            return false;
    }
    return true;
}

static cp_problem judge_runtime(const cp_subject *subject, const cp_need *need) {
    cp_arena *arena = subject->arena;
    cp_requirements needed = cp_requirements_of(need->major);
    cp_problem problem = {CP_PROBLEM_CANNOT_RUN, .major = need->major};
    if (need->gpu && need->gpu->architecture < needed.oldest_gpu) {
        problem.package_code = CP_PACKAGE_WRONG_GPU;
        problem.reason = cp_format(arena, "CUDA %d runs on sm_%d and later, not on sm_%d",
                                   need->major, needed.oldest_gpu, need->gpu->architecture);
    } else if (!need->gpu && cp_is_driver_branch(cp_driver_branch(subject->resolver))) {
        problem.package_code = CP_PACKAGE_OLD_DRIVER;
        problem.needed_driver = needed.oldest_driver;
        problem.reason = cp_driver_cannot_run(subject->resolver, need->major);
    }
    if (problem.reason && only_wraps_driver(subject, need->attempt))
        return (cp_problem){.reason =
                                cp_concat(arena, "parts of it may fail: ", problem.reason, "")};
    return problem;
}

/* ---- Kernels: those of the need's `object`, on its `gpu` ---- */

/* A framework has a dozen targets, whose range says as much. */
static const char *in_short(const cp_subject *subject, const cp_inspection *file, int gpu,
                            const char *reason) {
    enum {
        MOST_LISTED = 3
    };
    cp_vector targets = cp_targets_of(subject->arena, cp_kernels_of(subject->machine, file));
    int least = 0, most = 0;
    CP_EACH(const cp_image, target, &targets) {
        least = !least || target->architecture < least ? target->architecture : least;
        most = target->architecture > most ? target->architecture : most;
    }
    if (targets.count <= MOST_LISTED)
        return reason;
    if (gpu >= least && gpu <= most) {
        cp_vector names = cp_target_names(subject->arena, cp_kernels_of(subject->machine, file));
        return cp_format(subject->arena, "it has no kernels for sm_%d, only for %s", gpu,
                         cp_list_in_words(subject->arena, &names, "and"));
    }
    return cp_format(subject->arena, "it has kernels for sm_%d to sm_%d, and none for sm_%d", least,
                     most, gpu);
}

/* Code for exactly one GPU, or only for the newest, in one module among others, is a faster path
 * for those GPUs. */
static bool is_faster_path(const cp_attempt *attempt, const cp_inspection *file) {
    enum {
        FIRST_BLACKWELL = 100
    };
    const cp_subject *subject = attempt->subject;
    cp_vector targets = cp_targets_of(subject->arena, cp_kernels_of(subject->machine, file));
    CP_EACH(const cp_image, target, &targets) {
        if (!target->suffix && target->architecture < FIRST_BLACKWELL)
            return false;
    }
    return subject->contents.entry_points.count > 1 && !subject->contents.are_listed;
}

/* A stated driver is taken to be whole. */
static const char *why_ptx_fails(cp_resolver *resolver) {
    cp_candidate *driver =
        resolver->config->driver ? NULL : cp_choose_driver(resolver, cp_driver_search(resolver));
    return driver ? cp_why_no_ptx_compiler(resolver->machine, driver) : NULL;
}

static cp_problem dropped_by_library(const cp_subject *subject, const cp_need *need,
                                     cp_problem problem, bool is_optional) {
    const cp_binding *binding = need->object->brought_by;
    problem.code = CP_PROBLEM_DROPPED_GPU;
    problem.package_code = CP_PACKAGE_WRONG_LIBRARY;
    if (is_optional && (binding || !subject->is_named_file))
        problem.reach = CP_IN_A_FEATURE;
    cp_candidate *library = cp_as_nvidia_library(subject->machine, need->object->file);
    if (cp_release_needed_for(subject->machine, library, need->gpu->architecture).count) {
        problem.fix = cp_fix_release_for_gpu(subject->machine, library, need->gpu->architecture);
        problem.advice = "Use a later release of it.";
    }
    if (binding) {
        problem.soname = cp_basename(binding->name);
        problem.library = cp_nvidia_library_named(subject->arena, problem.soname);
        problem.user = binding->user->file;
    }
    return problem;
}

static cp_problem judge_kernels(const cp_subject *subject, const cp_need *need) {
    const cp_inspection *file = need->object->file;
    int gpu = need->gpu->architecture;
    cp_gpu_verdict verdict =
        cp_judge_on_gpu(subject->machine, file, gpu, cp_driver_branch(subject->resolver));
    cp_problem problem = {.package_code = CP_PACKAGE_WRONG_GPU,
                          .reason = verdict.reason,
                          {file->path},
                          .major = need->attempt->major,
                          .needed_driver = verdict.needed_driver,
                          .is_compressed = verdict.is_compressed};
    const char *no_ptx = verdict.fit == CUPATH_GPU_JIT ? why_ptx_fails(subject->resolver) : NULL;
    if (no_ptx) {
        problem.code = CP_PROBLEM_NO_PTX_COMPILER;
        problem.package_code = CP_PACKAGE_NO_DRIVER;
        problem.reason = cp_format(subject->arena,
                                   "it has only PTX for sm_%d, which the driver cannot compile: %s",
                                   gpu, no_ptx);
    } else if (verdict.fit == CUPATH_GPU_JIT) {
        problem.code = CP_PROBLEM_SLOW_START;
        problem.reach = CP_IN_A_FEATURE;
    } else if (verdict.fit == CUPATH_GPU_UNKNOWN) {
        problem.code = CP_PROBLEM_UNKNOWN_CODE;
        problem.proof = CP_OPEN;
    } else if (verdict.fit == CUPATH_GPU_PARTIAL) {
        problem.code = CP_PROBLEM_FEW_KERNELS;
        problem.proof = CP_LIKELY;
    } else if (verdict.fit != CUPATH_GPU_FAILS) {
        return (cp_problem){0};
    } else if (cp_as_nvidia_library(subject->machine, file)) {
        return dropped_by_library(subject, need, problem, verdict.is_optional);
    } else if (verdict.needs_newer_driver) {
        problem.code = CP_PROBLEM_NEW_CODE;
        problem.package_code = CP_PACKAGE_OLD_DRIVER;
    } else {
        problem.code = CP_PROBLEM_NO_KERNELS;
        problem.reason = in_short(subject, file, gpu, verdict.reason);
        problem.reach = is_faster_path(need->attempt, file) ? CP_IN_A_FEATURE : CP_ON_THE_GPU;
    }
    return problem;
}

static cp_problem judge_zeroed(const cp_subject *subject, const cp_need *need) {
    (void)subject;
    return (cp_problem){CP_PROBLEM_ZEROED_CODE,
                        .reason = "it has only zeros in place of its GPU code",
                        {need->object->file->path},
                        .package_code = CP_PACKAGE_DAMAGED};
}

/* A program that loads modules, and neither holds nor compiles any, takes them from elsewhere. */
static cp_problem judge_modules(const cp_subject *subject, const cp_need *need) {
    CP_EACH(const cp_object, object, &need->attempt->map.objects) {
        const cp_candidate *library = cp_as_nvidia_library(subject->machine, object->file);
        if (library ? library->component->product == &cp_nvrtc
                    : cp_kernels_of(subject->machine, object->file)->sets.count > 0)
            return (cp_problem){0};
    }
    return (cp_problem){CP_PROBLEM_UNKNOWN_CODE,
                        .reason = "it gives the driver GPU code that its files do not show",
                        .proof = CP_OPEN};
}

/* ---- The needs ---- */

/* A file's need of the hardware is no surer than the need for that file. */
static cp_need need_of(const cp_attempt *attempt, const cp_object *object, cp_need_kind *kind) {
    cp_need need = attempt->need;
    cp_certainty certainty = cp_certainty_of(object);
    need.kind = kind;
    need.attempt = attempt;
    need.object = object;
    if (certainty == CP_NEED_OPTIONAL ||
        (certainty == CP_NEED_LIKELY && attempt->subject->is_package))
        need.reach = CP_IN_A_FEATURE;
    else if (need.reach == CP_AT_START)
        need.reach = CP_ON_THE_GPU;
    if (certainty == CP_NEED_LIKELY && need.proof == CP_PROVEN)
        need.proof = CP_LIKELY;
    return need;
}

/* Appends the need for each GPU from `oldest` on. A machine may have one only for its display. */
static void add_for_each_gpu(const cp_subject *subject, cp_vector *needs, cp_need need,
                             int oldest) {
    const cp_gpu *first = cp_at(&subject->judge->deciding_gpus, 0);
    CP_EACH(const cp_gpu, gpu, &subject->judge->gpus) {
        cp_need on_gpu = need;
        on_gpu.gpu = gpu;
        if (!subject->machine->config->states_gpus && first &&
            gpu->architecture != first->architecture && need.reach != CP_IN_A_FEATURE) {
            on_gpu.reach = CP_IN_A_FEATURE;
            on_gpu.feature =
                cp_concat(subject->arena, "on ", cp_gpu_label(subject->arena, gpu), "");
        }
        if (gpu->architecture >= oldest)
            cp_add_need(subject->arena, needs, on_gpu);
    }
}

void cp_need_runtime(const cp_subject *subject, cp_vector *needs, cp_need need) {
    need.kind = judge_runtime;
    cp_add_need(subject->arena, needs, need);
    add_for_each_gpu(subject, needs, need, 0);
}

/* A process can hold several runtimes. `known` has a bit for each major that has its needs. */
static void need_runtime_of(cp_attempt *attempt, const cp_object *object, int major,
                            uint64_t *known) {
    uint64_t bit = (uint64_t)1 << major % 64;
    cp_need need = need_of(attempt, object, NULL);
    need.major = major;
    if (major && !(*known & bit))
        cp_need_runtime(attempt->subject, &attempt->needs, need);
    *known |= bit;
}

/* A part has its library's verdict, and a framework's row lists its files with kernels. */
bool cp_has_say_on_gpu(const cp_attempt *attempt, const cp_object *object) {
    const cp_candidate *library = cp_as_nvidia_library(attempt->subject->machine, object->file);
    return !object->is_loaded &&
           (object == attempt->map.root ||
            (library ? cp_is_listed(library->component) : !attempt->is_listed));
}

static bool is_zeroed(cp_machine *machine, const cp_inspection *file) {
    return !cp_as_nvidia_library(machine, file) && cp_gpu_code_of(machine, file)->is_zeroed;
}

/* A framework's strings and symbols take longer to read than all the rest, and its row says more.
 */
static void need_code_of(cp_attempt *attempt, const cp_object *object, uint64_t *known) {
    cp_subject *subject = attempt->subject;
    if (!attempt->is_listed) {
        need_runtime_of(attempt, object, cp_major_of_object(subject->machine, object), known);
        cp_need_runtime_ptx(attempt, need_of(attempt, object, NULL));
    } else if (!cp_as_nvidia_library(subject->machine, object->file)) {
        const cp_gpu_code *code = cp_gpu_code_of(subject->machine, object->file);
        if (!code->sets.count && !code->is_incomplete)
            return;
    }
    add_for_each_gpu(subject, &attempt->needs, need_of(attempt, object, judge_kernels),
                     cp_requirements_of(attempt->major).oldest_gpu);
}

void cp_need_hardware(cp_attempt *attempt) {
    cp_subject *subject = attempt->subject;
    uint64_t known = 0;
    const cp_object *root = attempt->map.root;
    bool is_builder = cp_is_builder(subject->resolver);
    if (!is_builder)
        need_runtime_of(attempt, root, attempt->major, &known);
    CP_EACH(const cp_object, object, &attempt->map.objects) {
        if (cp_has_say_on_gpu(attempt, object) && is_zeroed(subject->machine, object->file))
            cp_add_need(subject->arena, &attempt->needs, need_of(attempt, object, judge_zeroed));
        else if (cp_has_say_on_gpu(attempt, object) && !is_builder)
            need_code_of(attempt, object, &known);
    }
    if (!is_builder && cp_is_program(root->file) && cp_loads_modules(subject->machine, root->file))
        cp_add_need(subject->arena, &attempt->needs, need_of(attempt, root, judge_modules));
}
