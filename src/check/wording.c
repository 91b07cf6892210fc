/* Problems in words: what happens, and the way out. */
#include "catalog/hardware.h"
#include "catalog/releases.h"
#include "catalog/targets.h"
#include "check/check.h"
#include "resolve/choice.h"

const char *cp_problem_label(const cp_problem *problem) {
    static const char *const labels[CP_PROBLEM_UNKNOWN_CODE + 1] = {
        [CP_PROBLEM_MISSING] = "not found",
        [CP_PROBLEM_REFUSED] = "broken",
        [CP_PROBLEM_STUB] = "stub",
        [CP_PROBLEM_SYMBOL] = "lacks a symbol",
        [CP_PROBLEM_VERSION] = "lacks a version",
        [CP_PROBLEM_WRONG_DRIVER] = "wrong driver",
        [CP_PROBLEM_MIXED_MAJORS] = "another CUDA",
        [CP_PROBLEM_NO_DRIVER] = "no driver",
        [CP_PROBLEM_CANNOT_RUN] = "too new",
        [CP_PROBLEM_NO_KERNELS] = "no kernels",
        [CP_PROBLEM_FEW_KERNELS] = "few kernels",
        [CP_PROBLEM_NEW_CODE] = "too new",
        [CP_PROBLEM_NO_PTX_COMPILER] = "only PTX",
        [CP_PROBLEM_DROPPED_GPU] = "GPU not supported"};
    return labels[problem->kind];
}

/* ---- Libraries ---- */

static const char *what_happens(cp_arena *arena, const cp_problem *problem) {
    const cp_object *provider = problem->binding->provider;
    if (problem->kind == CP_PROBLEM_NO_DRIVER)
        return "which is part of the NVIDIA driver, and this machine has none. That is fine for "
               "building, but it will not load here";
    if (!provider && cp_is_driver_file_name(cp_basename(problem->binding->name)))
        return "which is part of the NVIDIA driver, and which the loader would not find";
    if (!provider)
        return "which the loader would not find";
    if (problem->kind == CP_PROBLEM_SUPPLIED)
        return "which the loader alone would not find";
    const char *taken =
        cp_format(arena, "and would get %s (%s)", provider->file->path, provider->route);
    switch (problem->kind) {
    case CP_PROBLEM_STUB:
        return cp_concat(arena, taken, ", which is a stub, meant only for linking", "");
    case CP_PROBLEM_SYMBOL:
        return cp_concat(arena, taken, ", which lacks the symbol ", problem->detail);
    case CP_PROBLEM_VERSION:
        return cp_concat(arena, taken, ", which lacks the version ", problem->detail);
    case CP_PROBLEM_MIXED_MAJORS:
        return cp_concat(arena, taken, ", which is built for ", problem->detail);
    default:
        return cp_concat(arena, taken, ", but ", problem->detail);
    }
}

static const char *what_run_does(cp_subject *subject, const cp_problem *problem) {
    cp_arena *arena = subject->check->resolver->arena;
    cp_try_run(subject);
    if (subject->check->run_failure)
        return cp_format(arena, "cupath run would not start: %s.", subject->check->run_failure);
    if (!problem->fixed_by)
        return "cupath run would not fix this.";
    if (!problem->next)
        return cp_format(arena, "cupath run would fix this with %s.", problem->fixed_by);
    return cp_format(
        arena, "cupath run would supply %s, but the program would then fail on %s (%s).",
        problem->fixed_by, problem->next->binding->name, cp_problem_label(problem->next));
}

static const char *what_client_does(const cp_subject *subject, const cp_problem *problem) {
    return cp_format(subject->check->resolver->arena,
                     subject->preloading == CP_PRELOADING_KNOWN
                         ? "%s normally has such libraries loaded first, and a copy is at %s."
                         : "%s seems to load such libraries itself, and a copy is at %s. If the "
                           "import fails all the same, start Python with cupath run.",
                     subject->client->name, problem->binding->provider->file->path);
}

/* Where the machine has only another major of a missing library, or NULL. */
static const char *what_is_here(const cp_subject *subject, const cp_problem *problem) {
    cp_resolver *resolver = subject->check->resolver;
    const char *name = problem->binding->name;
    const cp_component *row = cp_library_of_file(name);
    if (problem->kind != CP_PROBLEM_MISSING || problem->fixed_by || !row ||
        row->product->flags & CP_DRIVER || !cp_file_name_version(name).count ||
        cp_choose(resolver, cp_search_for_request(resolver, CUPATH_LIB, name, NULL)))
        return NULL;
    cp_candidate *other = cp_choose(resolver, cp_search_for(resolver, row));
    if (!other)
        return NULL;
    int here = cp_major_of(resolver->machine, other), wanted = cp_major_asked_by(subject, name);
    if (!(row->product->flags & CP_TOOLKIT) || !here || !wanted || here == wanted)
        return cp_format(resolver->arena, "This machine has only %s, at %s.",
                         cp_label_of(resolver->machine, other), other->path);
    return cp_format(
        resolver->arena,
        "It is built for CUDA %d, and this machine has CUDA %d (%s): install CUDA %d's "
        "library beside that, or get a build for CUDA %d.",
        wanted, here, other->path, wanted, here);
}

static const char *names_of(cp_arena *arena, const cp_problem *problem) {
    const cp_binding *binding = problem->binding;
    cp_vector names = CP_LIST(arena, binding->name);
    cp_extend(arena, &names, problem->other_names);
    const char *list = cp_list_in_words(arena, &names, problem->needs_all_names ? "and" : "or");
    return binding->is_at_run_time ? cp_concat(arena, list, " at run time", "") : list;
}

static cp_wording word_link_problem(cp_subject *subject, cp_problem *problem, const char *excuse) {
    cp_arena *arena = subject->check->resolver->arena;
    const cp_binding *binding = problem->binding;
    bool is_opened = binding->is_at_run_time && binding->need != CP_NEED_CERTAIN;
    cp_wording words = {is_opened ? "opens" : "needs", is_opened ? "open" : "need", NULL};
    if (problem->kind == CP_PROBLEM_ALTERNATIVE) {
        words.text = cp_format(arena, "%s, and would get %s.", names_of(arena, problem),
                               binding->provider ? binding->provider->file->path : "the driver's");
        return words;
    }
    cp_vector sentences = CP_LIST(
        arena, cp_format(arena, "%s, %s.", names_of(arena, problem), what_happens(arena, problem)),
        excuse);
    if (problem->kind == CP_PROBLEM_SUPPLIED && subject->client) {
        cp_push(arena, &sentences, what_client_does(subject, problem));
    } else if (!excuse && cp_is_fatal(problem) && binding->need == CP_NEED_OPTIONAL) {
        cp_push(arena, &sentences, "That is probably for an optional feature.");
    } else if (!excuse && cp_is_fatal(problem)) {
        if (binding->is_doubtful)
            cp_push(arena, &sentences,
                    "A search path has an entry that only the loader can expand, so this is not "
                    "certain.");
        const char *under_run = what_run_does(subject, problem);
        cp_extend(arena, &sentences, CP_LIST(arena, what_is_here(subject, problem), under_run));
    }
    words.text = cp_join_all(arena, &sentences, " ");
    return words;
}

/* ---- The GPU and the driver ---- */

/* The end of a sentence that starts with "build it". */
static const char *how_to_build(const cp_subject *subject, const cp_problem *problem) {
    enum {
        USUAL_MAJOR = 12
    };
    cp_arena *arena = subject->check->resolver->arena;
    int gpu = problem->gpu;
    const char *option = cp_framework_linked_by(problem->user->file) == cp_framework_named("torch")
                             ? cp_format(arena, "TORCH_CUDA_ARCH_LIST=%d.%d", gpu / 10, gpu % 10)
                             : cp_format(arena, "-gencode arch=compute_%d,code=sm_%d", gpu, gpu);
    cp_version first = cp_first_release_for_gpu(gpu);
    if (gpu < cp_requirements_of(cp_newest_major()).oldest_gpu)
        return cp_format(arena, "with %s and a CUDA before %d", option,
                         gpu < cp_requirements_of(USUAL_MAJOR).oldest_gpu ? USUAL_MAJOR
                                                                          : cp_newest_major());
    return first.number[0] >= USUAL_MAJOR ? cp_format(arena, "with %s and CUDA %s or newer", option,
                                                      cp_version_text(arena, first))
                                          : cp_concat(arena, "with ", option, "");
}

static const char *other_major_advice(const cp_subject *subject, const cp_problem *problem) {
    cp_resolver *resolver = subject->check->resolver;
    int driver = cp_driver_branch(resolver);
    int older = cp_newest_runnable_major(resolver, problem->major - 1);
    const char *runtime =
        problem->user != subject->map.root ||
                cp_as_nvidia_library(resolver->machine, problem->user->file) ||
                cp_static_runtime_of(resolver->machine, problem->user->file) != problem->major
            ? ""
            : "That runtime is linked into it. ";
    bool is_driver_old =
        !problem->gpu && driver && driver < cp_requirements_of(problem->major).oldest_driver;
    if (!older)
        return is_driver_old ? cp_concat(resolver->arena, runtime, "Upgrade the driver.", "")
                             : NULL;
    return cp_format(resolver->arena, "%s%s a build for CUDA %d.", runtime,
                     is_driver_old ? "Upgrade the driver, or use" : "Use", older);
}

static const char *way_out(const cp_subject *subject, const cp_problem *problem) {
    cp_arena *arena = subject->check->resolver->arena;
    switch (problem->kind) {
    case CP_PROBLEM_CANNOT_RUN:
        return problem->major ? other_major_advice(subject, problem)
                              : "Install a driver of that branch.";
    case CP_PROBLEM_NO_KERNELS:
    case CP_PROBLEM_FEW_KERNELS:
        return cp_format(arena, "Build it %s, or install such a build.",
                         how_to_build(subject, problem));
    case CP_PROBLEM_NO_PTX_COMPILER:
        return cp_format(arena, "Fix the driver as cupath doctor says, or build it %s.",
                         how_to_build(subject, problem));
    case CP_PROBLEM_SLOW_START:
        return cp_format(arena, "To avoid that, build it %s.", how_to_build(subject, problem));
    case CP_PROBLEM_NEW_CODE:
        return cp_format(
            arena, "Install %s, or build it %s.",
            problem->needed_driver ? cp_format(arena, "driver %d or newer", problem->needed_driver)
                                   : "a newer driver",
            problem->is_compressed ? "with --compress-mode=speed" : how_to_build(subject, problem));
    case CP_PROBLEM_DROPPED_GPU:
        return problem->is_optional ? NULL : "Use an earlier release of it.";
    default:
        return NULL;
    }
}

static cp_wording word_gpu_problem(const cp_subject *subject, const cp_problem *problem,
                                   const char *excuse) {
    cp_arena *arena = subject->check->resolver->arena;
    const char *verb = problem->kind == CP_PROBLEM_CANNOT_RUN   ? "cannot use a GPU here:"
                       : problem->kind == CP_PROBLEM_SLOW_START ? "will be slow to start at first:"
                       : problem->kind == CP_PROBLEM_UNKNOWN_CODE ? "cannot be judged:"
                       : problem->kind == CP_PROBLEM_FEW_KERNELS  ? "may fail:"
                                                                  : "cannot run:";
    const char *sequel = excuse ? excuse : way_out(subject, problem);
    return (cp_wording){
        verb, verb,
        cp_format(arena, "%s.%s%s", problem->detail, sequel ? " " : "", sequel ? sequel : "")};
}

cp_wording cp_word_problem(cp_subject *subject, cp_problem *problem, const char *excuse) {
    return problem->binding ? word_link_problem(subject, problem, excuse)
                            : word_gpu_problem(subject, problem, excuse);
}
