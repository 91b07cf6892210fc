/* Problems in words: what happens, and the way out. */
#include "catalog/hardware.h"
#include "catalog/releases.h"
#include "catalog/targets.h"
#include "check/check.h"
#include "judge/needs.h"
#include "resolve/choice.h"

const char *cp_problem_label(const cp_problem *problem) {
    static const char *const labels[] = {[CP_PROBLEM_MISSING] = "not found",
                                         [CP_PROBLEM_UNDECLARED] = "not declared",
                                         [CP_PROBLEM_REFUSED] = "broken",
                                         [CP_PROBLEM_STUB] = "stub",
                                         [CP_PROBLEM_SYMBOL] = "lacks a symbol",
                                         [CP_PROBLEM_VERSION] = "lacks a version",
                                         [CP_PROBLEM_WRONG_DRIVER] = "wrong driver",
                                         [CP_PROBLEM_MIXED_RELEASES] = "another release",
                                         [CP_PROBLEM_MIXED_MAJORS] = "another CUDA",
                                         [CP_PROBLEM_NO_DRIVER] = "no driver",
                                         [CP_PROBLEM_CANNOT_RUN] = "too new",
                                         [CP_PROBLEM_NO_KERNELS] = "no kernels",
                                         [CP_PROBLEM_FEW_KERNELS] = "few kernels",
                                         [CP_PROBLEM_ZEROED_CODE] = "broken",
                                         [CP_PROBLEM_NEW_CODE] = "too new",
                                         [CP_PROBLEM_NO_PTX_COMPILER] = "only PTX",
                                         [CP_PROBLEM_DROPPED_GPU] = "GPU not supported"};
    return (size_t)problem->code < CP_COUNT(labels) ? labels[problem->code] : NULL;
}

/* ---- Libraries ---- */

static const char *what_run_does(const cp_check *check, cp_under_run run) {
    if (check->machine->config->root)
        return run.fixed_by ? cp_format(check->arena, "The image has %s.", run.fixed_by) : NULL;
    if (!run.fixed_by)
        return "cupath run would not fix this.";
    if (!run.next)
        return cp_format(check->arena, "cupath run would fix this with %s.", run.fixed_by);
    return cp_format(check->arena,
                     "cupath run would supply %s, but the program would then fail on %s (%s).",
                     run.fixed_by, run.next->soname, cp_problem_label(run.next));
}

/* Says where the machine has only another major of a missing library. */
static const char *what_is_here(const cp_problem *problem, cp_problem *worded) {
    cp_resolver *resolver = problem->subject->resolver;
    const char *name = problem->soname;
    const cp_component *row = cp_library_of_file(name);
    if (problem->code != CP_PROBLEM_MISSING || !row || row->product->flags & CP_DRIVER ||
        !cp_file_name_version(name).count ||
        cp_choose(resolver, cp_search_for_request(resolver, CUPATH_LIB, name, NULL)))
        return NULL;
    cp_candidate *other = cp_choose(resolver, cp_search_for(resolver, row));
    if (!other && !worded->fix)
        worded->advice =
            cp_format(resolver->arena, "Install it. `cupath find %s` names its packages.", name);
    if (!other)
        return NULL;
    int here = cp_major_of(resolver->machine, other), wanted = cp_major_asked_by(problem, name);
    if (!(row->product->flags & CP_TOOLKIT) || !here || !wanted || here == wanted)
        return cp_format(resolver->arena, "This machine has only %s, at %s.",
                         cp_label_of(resolver->machine, other), other->path);
    worded->advice =
        worded->fix ? NULL
                    : cp_format(resolver->arena, "Install CUDA %d's library beside that.", wanted);
    worded->alternative = cp_format(resolver->arena, "Get a build for CUDA %d.", here);
    return cp_format(resolver->arena, "It is built for CUDA %d, and this machine has CUDA %d (%s).",
                     wanted, here, other->path);
}

/* Sets the fix and the advice, and returns the notes. */
static cp_vector about_library(cp_check *check, const cp_problem *problem, cp_problem *worded) {
    cp_arena *arena = check->arena;
    if (!cp_is_fatal(problem) ||
        (problem->code == CP_PROBLEM_UNDECLARED && problem->proof == CP_OPEN))
        return (cp_vector){0};
    if (problem->reach == CP_IN_A_FEATURE)
        return CP_LIST(arena, "That is probably for an optional feature.");
    if (cp_is_lone_archive(problem->subject->machine->config)) {
        worded->advice = problem->code == CP_PROBLEM_UNDECLARED ? cp_how_to_declare(problem) : NULL;
        return (cp_vector){0};
    }
    if (problem->advice) {
        worded->fix = problem->fix;
        worded->advice = problem->advice;
        return (cp_vector){0};
    }
    cp_under_run run = cp_try_run(check, problem);
    worded->fix = run.command || (run.fixed_by && !check->machine->config->root)
                      ? run.command
                      : cp_fix_library(problem);
    return CP_LIST(arena,
                   problem->need->binding->is_doubtful
                       ? "A search path has an entry that only the loader can expand, so this is "
                         "not certain."
                       : NULL,
                   run.fixed_by ? NULL : what_is_here(problem, worded), what_run_does(check, run));
}

/* ---- The GPU and the driver ---- */

/* The end of a sentence that starts with "build it". */
static const char *how_to_build(const cp_problem *problem) {
    enum {
        USUAL_MAJOR = 12
    };
    cp_arena *arena = problem->subject->arena;
    int gpu = problem->need->gpu->architecture;
    const cp_framework *host = cp_framework_linked_by(problem->need->object->file);
    const char *option = host && host->arch_variable
                             ? cp_format(arena, "%s=%d.%d", host->arch_variable, gpu / 10, gpu % 10)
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

static void advise_other_major(const cp_problem *problem, cp_problem *worded) {
    cp_resolver *resolver = problem->subject->resolver;
    int older = cp_newest_runnable_major(resolver, problem->major - 1);
    const char *runtime =
        problem->need->object->brought_by || cp_is_gpu_file(problem->need->object->file) ||
                cp_as_nvidia_library(resolver->machine, problem->need->object->file) ||
                cp_static_runtime_of(resolver->machine, problem->need->object->file) !=
                    problem->major
            ? ""
            : " That runtime is linked into it.";
    if (!problem->need->gpu)
        worded->advice = cp_concat(resolver->arena, "Upgrade the driver.", runtime, "");
    if (older)
        worded->alternative = cp_format(resolver->arena, "Use a build for CUDA %d.%s", older,
                                        worded->advice ? "" : runtime);
}

static void set_ways_out(const cp_problem *problem, cp_problem *worded) {
    cp_arena *arena = problem->subject->arena;
    worded->advice = problem->advice;
    worded->alternative = problem->alternative;
    switch (problem->advice ? CP_DOUBT : problem->code) {
    case CP_PROBLEM_ZEROED_CODE:
        worded->advice = "Reinstall or rebuild it.";
        break;
    case CP_PROBLEM_CANNOT_RUN:
        advise_other_major(problem, worded);
        break;
    case CP_PROBLEM_NO_KERNELS:
    case CP_PROBLEM_FEW_KERNELS:
        worded->advice =
            cp_format(arena, "Build it %s, or install such a build.", how_to_build(problem));
        break;
    case CP_PROBLEM_NO_PTX_COMPILER:
        worded->advice = "Fix the driver as cupath doctor says.";
        worded->alternative = cp_format(arena, "Build it %s.", how_to_build(problem));
        break;
    case CP_PROBLEM_SLOW_START:
        worded->advice = cp_format(arena, "To avoid that, build it %s.", how_to_build(problem));
        break;
    case CP_PROBLEM_NEW_CODE:
        worded->advice = problem->needed_driver ? cp_format(arena, "Install driver %d or newer.",
                                                            problem->needed_driver)
                                                : "Install a newer driver.";
        worded->alternative = cp_format(arena, "Build it %s.",
                                        problem->is_compressed ? "with --compress-mode=speed"
                                                               : how_to_build(problem));
        break;
    case CP_PROBLEM_DROPPED_GPU:
        worded->advice = "Use an earlier release of it.";
        break;
    default:
        break;
    }
}

static const char *verb_of(const cp_problem *problem) {
    return problem->code == CP_PROBLEM_CANNOT_RUN     ? "cannot use a GPU here:"
           : problem->code == CP_PROBLEM_SLOW_START   ? "will be slow to start at first:"
           : problem->code == CP_PROBLEM_UNKNOWN_CODE ? "cannot be judged:"
           : problem->code == CP_PROBLEM_FEW_KERNELS  ? "may fail:"
                                                      : "cannot run:";
}

cp_problem cp_word_problem(cp_check *check, const cp_problem *problem, size_t others) {
    cp_arena *arena = check->arena;
    const cp_need *need = problem->need;
    cp_problem worded = {problem->code, .paths = {problem->paths[0]}};
    const char *said = problem->reason;
    cp_vector sequel = {0};
    if (need->binding) {
        said = cp_after(said, "it ") ? cp_after(said, "it ") : said;
        sequel = about_library(check, problem, &worded);
    } else if (need->object) {
        said = cp_concat(arena, verb_of(problem), " ", said);
        if (problem->reach == CP_IN_A_FEATURE && !need->feature &&
            problem->code != CP_PROBLEM_SLOW_START)
            sequel = CP_LIST(arena, "That is probably for an optional feature.");
        else
            set_ways_out(problem, &worded);
        worded.fix = problem->fix ? problem->fix : cp_fix_library(problem);
    }
    const cp_overlay *overlay = problem->subject->machine->config->overlay;
    if (overlay && !need->object)
        said = cp_concat(arena, overlay->archive->path, ": ", said);
    worded.reason = need->object ? cp_format(arena, "%s %s.", need->object->file->path, said)
                                 : cp_concat(arena, said, ".", "");
    cp_vector sentences =
        CP_LIST(arena, problem->note,
                others ? cp_format(arena, "The same problem holds for %zu more.", others) : NULL);
    cp_extend(arena, &sentences, sequel);
    worded.note = cp_join_all(arena, &sentences, " ");
    return worded;
}
