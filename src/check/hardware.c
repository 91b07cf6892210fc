/* What goes wrong once the loader is done: with the driver, and on each GPU. */
#include "catalog/hardware.h"
#include "check/problems.h"
#include "machine/gpus.h"
#include "resolve/choice.h"
#include "resolve/ptx_compiler.h"

/* That of the runtime within it, or of NVIDIA's library. 0 if there is none. */
static int own_major(cp_machine *machine, const cp_object *object) {
    cp_candidate *library = cp_as_nvidia_library(machine, object->file);
    if (!library)
        return cp_is_glibc_library(cp_basename(object->file->path))
                   ? 0
                   : cp_static_runtime_of(machine, object->file);
    return cp_major_of(machine, library);
}

/* The one major that all the names which the root opens can belong to. */
static int major_of_opened(cp_machine *machine, const cp_object *root) {
    int major = 0;
    CP_EACH(const char, name, cp_opened_names_of(machine, root->file)) {
        int own = cp_major_of_name(machine->arena, cp_basename(name));
        if (own && major && own != major)
            return 0;
        major = own ? own : major;
    }
    return major;
}

int cp_major_of_root(const cp_link_map *map) {
    cp_machine *machine = map->loader.machine;
    int major = cp_major_of_link_map(map);
    CP_EACH(const cp_object, object, &map->objects) {
        if (!major && cp_certainty_of(object) == CP_NEED_CERTAIN &&
            (object == map->root || !cp_as_nvidia_library(machine, object->file)))
            major = own_major(machine, object);
    }
    return major || !map->root || cp_as_nvidia_library(machine, map->root->file)
               ? major
               : major_of_opened(machine, map->root);
}

cp_vector cp_gpus_to_judge(cp_resolver *resolver) {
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

bool cp_expects_driver(cp_resolver *resolver) {
    const cp_config *config = resolver->config;
    if (config->states_gpus && !config->driver)
        return cp_choose_driver(resolver, cp_driver_search(resolver)) != NULL;
    return !cp_is_builder(resolver);
}

static cupath_severity at_most(cupath_severity severity, cupath_severity most) {
    return severity < most ? severity : most;
}

static void add(cp_arena *arena, cp_vector *problems, cp_problem problem) {
    problem.severity = at_most(problem.severity, cp_severity_of(cp_certainty_of(problem.user)));
    cp_push(arena, problems, cp_duplicate(arena, &problem, sizeof problem));
}

/* A process can hold several runtimes, and each has its own needs. */
static void judge_runtimes(cp_resolver *resolver, const cp_link_map *map, int major,
                           cp_vector *problems) {
    uint64_t failing = 0; /* A bit for each major. */
    CP_EACH(const cp_object, object, &map->objects) {
        int majors[] = {object == map->root ? major : 0, own_major(resolver->machine, object)};
        for (const int *own = majors; own < majors + CP_COUNT(majors); own++) {
            uint64_t bit = (uint64_t)1 << *own % 64;
            const char *reason = *own && !(failing & bit) ? cp_cannot_run(resolver, *own) : NULL;
            if (!reason)
                continue;
            failing |= bit;
            add(resolver->arena, problems,
                (cp_problem){.kind = CP_PROBLEM_CANNOT_RUN,
                             .severity = CUPATH_ERROR,
                             .user = object,
                             .detail = reason,
                             .major = *own});
        }
    }
}

static cp_problem problem_of(cp_gpu_verdict verdict, bool is_nvidias) {
    cp_problem problem = {.detail = verdict.reason,
                          .needed_driver = verdict.needed_driver,
                          .is_compressed = verdict.is_compressed,
                          .is_optional = verdict.is_optional};
    if (verdict.fit == CUPATH_GPU_FAILS) {
        problem.kind = is_nvidias                   ? CP_PROBLEM_DROPPED_GPU
                       : verdict.needs_newer_driver ? CP_PROBLEM_NEW_CODE
                                                    : CP_PROBLEM_NO_KERNELS;
        problem.severity = CUPATH_ERROR;
    } else if (verdict.fit == CUPATH_GPU_PARTIAL) {
        problem.kind = CP_PROBLEM_FEW_KERNELS;
        problem.severity = CUPATH_WARNING;
    } else {
        problem.kind =
            verdict.fit == CUPATH_GPU_JIT ? CP_PROBLEM_SLOW_START : CP_PROBLEM_UNKNOWN_CODE;
        problem.severity = CUPATH_NOTE;
    }
    return problem;
}

/* A stated driver is taken to be whole. */
static void require_ptx_compiler(cp_resolver *resolver, cp_problem *problem) {
    cp_candidate *driver =
        resolver->config->driver ? NULL : cp_choose_driver(resolver, cp_driver_search(resolver));
    const char *reason = driver ? cp_ptx_compiler_problem(resolver->machine, driver) : NULL;
    if (!reason)
        return;
    problem->kind = CP_PROBLEM_NO_PTX_COMPILER;
    problem->severity = CUPATH_ERROR;
    problem->detail =
        cp_format(resolver->arena, "it has only PTX for sm_%d, which the driver cannot compile: %s",
                  problem->gpu, reason);
}

static void judge_files(cp_resolver *resolver, const cp_link_map *map, int gpu,
                        cp_vector *problems) {
    cp_machine *machine = resolver->machine;
    int driver = cp_driver_branch(resolver);
    CP_EACH(const cp_object, object, &map->objects) {
        const cp_candidate *library = cp_as_nvidia_library(machine, object->file);
        /* A part has its library's verdict. */
        if (library && object != map->root && !cp_is_listed(library->component))
            continue;
        cp_gpu_verdict verdict = cp_judge_on_gpu(machine, object->file, gpu, driver);
        if (verdict.fit < CUPATH_GPU_JIT)
            continue;
        cp_problem problem = problem_of(verdict, library != NULL);
        problem.user = object;
        problem.gpu = gpu;
        if (verdict.fit == CUPATH_GPU_JIT)
            require_ptx_compiler(resolver, &problem);
        if (verdict.is_optional && object != map->root)
            problem.severity = CUPATH_NOTE;
        add(resolver->arena, problems, problem);
    }
}

static bool fails_on(const cp_vector *problems, const cp_gpu *gpu) {
    CP_EACH(const cp_problem, problem, problems) {
        if (problem->gpu == gpu->architecture && problem->severity == CUPATH_ERROR)
            return true;
    }
    return false;
}

/* A machine may have a GPU only for its display. GPUs that the user states must all do. */
static void spare_unused_gpus(const cp_vector *gpus, cp_vector *problems) {
    bool has_sound = false;
    CP_EACH(const cp_gpu, gpu, gpus) {
        has_sound |= !fails_on(problems, gpu);
    }
    CP_EACH(cp_problem, problem, has_sound ? problems : NULL) {
        if (problem->gpu)
            problem->severity = at_most(problem->severity, CUPATH_WARNING);
    }
}

cp_vector cp_gpu_problems(cp_resolver *resolver, const cp_link_map *map, int major) {
    cp_vector problems = {0}, gpus = cp_gpus_to_judge(resolver);
    if (!map->root)
        return problems;
    judge_runtimes(resolver, map, major, &problems);
    cp_requirements needed = cp_requirements_of(major);
    int driver = cp_driver_branch(resolver);
    /* Where no GPU is new enough and the driver is, judge_runtimes() has said so. */
    bool is_any_new_enough = false;
    CP_EACH(const cp_gpu, gpu, &gpus) {
        is_any_new_enough |= gpu->architecture >= needed.oldest_gpu;
    }
    CP_EACH(const cp_gpu, gpu, &gpus) {
        if (gpu->architecture >= needed.oldest_gpu)
            judge_files(resolver, map, gpu->architecture, &problems);
        else if (is_any_new_enough || (driver && driver < needed.oldest_driver))
            add(resolver->arena, &problems,
                (cp_problem){.kind = CP_PROBLEM_CANNOT_RUN,
                             .severity = CUPATH_ERROR,
                             .user = map->root,
                             .gpu = gpu->architecture,
                             .major = major,
                             .detail = cp_format(resolver->arena,
                                                 "CUDA %d starts at sm_%d; this GPU is sm_%d",
                                                 major, needed.oldest_gpu, gpu->architecture)});
    }
    bool uses_gpu = major || cp_gpu_code_of(resolver->machine, map->root->file)->sets.count;
    CP_EACH(const cp_gpu, gpu, uses_gpu ? &gpus : NULL) {
        const char *obstacle = cp_branch_obstacle(resolver, gpu);
        if (obstacle && !fails_on(&problems, gpu))
            add(resolver->arena, &problems,
                (cp_problem){.kind = CP_PROBLEM_CANNOT_RUN,
                             .severity = CUPATH_ERROR,
                             .user = map->root,
                             .gpu = gpu->architecture,
                             .detail = obstacle});
    }
    if (!resolver->config->states_gpus)
        spare_unused_gpus(&gpus, &problems);
    return problems;
}
