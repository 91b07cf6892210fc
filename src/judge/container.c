/* What keeps an image's container, or its Python, from starting. */
#include "sources/container.h"
#include "catalog/hardware.h"
#include "formats/container_condition.h"
#include "judge/needs.h"
#include "machine/archive.h"
#include "sources/installed.h"
#include "sources/python.h"

/* ---- NVIDIA_REQUIRE_CUDA ---- */

/* NVML's brands that a model may have. One model's brand has changed between drivers. */
static const char *brands_of(const cp_gpu *gpu) {
    if (!gpu || !gpu->model)
        return "tesla nvidia quadro quadrortx nvidiartx geforce titan";
    if (!cp_refuses_compat_driver(gpu->model))
        return "tesla nvidia quadro quadrortx nvidiartx";
    return strstr(gpu->model, "TITAN") || strstr(gpu->model, "itan") ? "titan" : "geforce";
}

/* A bit for each cp_condition_result that the runtime may come to. `gpu` may be NULL. A branch such
 * as 550 stands for all of its releases. */
static unsigned results_on(const cp_judge *judge, const char *condition, const cp_gpu *gpu) {
    cp_arena *arena = judge->arena;
    const char *driver = judge->machine->config->driver;
    int branch = cp_version_parse(driver).number[0];
    const char *cuda = driver ? cp_version_text(arena, cp_release_of_driver(branch)) : NULL;
    cp_container_host oldest = {cuda && !*cuda ? "0" : cuda, driver, NULL, NULL};
    if (gpu && gpu->architecture)
        oldest.arch = cp_format(arena, "%d.%d", gpu->architecture / 10, gpu->architecture % 10);
    cp_container_host newest = oldest;
    newest.driver = driver && !strchr(driver, '.') ? cp_concat(arena, driver, ".999", "") : driver;
    newest.cuda = driver && cp_is_past_drivers(branch) ? "999" : oldest.cuda;
    unsigned results = 0;
    CP_EACH_WORD(arena, brand, brands_of(gpu)) {
        oldest.brand = newest.brand = gpu ? brand : NULL;
        results |= 1U << cp_test_condition(arena, condition, &oldest) |
                   1U << cp_test_condition(arena, condition, &newest);
    }
    return results;
}

/* A program for one release of a major runs on an older driver of that major. But the runtime would
 * then give it the image's compat driver, which a GeForce refuses. */
static bool can_go_unchecked(const cp_judge *judge, cp_version wanted, const cp_gpu *gpu) {
    int branch = cp_version_parse(judge->machine->config->driver).number[0];
    return wanted.count && cp_release_of_driver(branch).number[0] == wanted.number[0] &&
           (!cp_disk_is_dir(judge->machine, cp_image_compat_dir) ||
            (gpu && gpu->model && !cp_refuses_compat_driver(gpu->model)));
}

static void add_ways_out(const cp_judge *judge, cp_version wanted, cp_problem *problem) {
    cp_arena *arena = judge->arena;
    cp_version here =
        cp_release_of_driver(cp_version_parse(judge->machine->config->driver).number[0]);
    int needed = wanted.count ? cp_driver_of_release(wanted) : 0;
    if (!problem || !wanted.count || !here.count)
        return;
    problem->alternative = cp_format(
        arena, "Build on a base image for CUDA %s or older, or update the driver%s.",
        cp_version_text(arena, here), needed ? cp_format(arena, " to %d or newer", needed) : "");
}

static void check_condition(cp_judge *judge, const char *variable, const char *condition,
                            const cp_gpu *gpu) {
    cp_arena *arena = judge->arena;
    const char *driver = judge->machine->config->driver;
    unsigned results = results_on(judge, condition, gpu);
    if (!(results & ~(1U << CP_CONDITION_HOLDS)))
        return;
    bool is_sure = !(results & 1U << CP_CONDITION_HOLDS);
    const char *first = cp_copy_n(arena, condition, strcspn(condition, " "));
    cp_version wanted = cp_version_parse(cp_after(first, "cuda>="));
    cp_vector host = CP_LIST(arena, gpu ? cp_gpu_label(arena, gpu) : NULL,
                             driver ? cp_concat(arena, "driver ", driver, "") : NULL);
    const char *reason =
        results == 1U << CP_CONDITION_INVALID
            ? cp_format(arena,
                        "%s is no valid condition, so NVIDIA's runtime refuses to start the "
                        "container.",
                        variable)
            : cp_format(arena,
                        "NVIDIA's runtime %s to start the container on %s: %s asks for %s%s.",
                        is_sure ? "refuses" : "may refuse", cp_join_all(arena, &host, " with "),
                        variable, first, is_sure ? "" : ", but for some drivers and brands of GPU");
    cp_problem *problem =
        CP_FLAG(judge, CP_CONTAINER_REFUSED, is_sure ? CUPATH_ERROR : CUPATH_WARNING, reason,
                .fix = can_go_unchecked(judge, wanted, gpu)
                           ? cp_fix_set(arena, "NVIDIA_DISABLE_REQUIRE", "1")
                           : NULL,
                .proof = is_sure ? CP_PROVEN : CP_LIKELY,
                .note = is_sure ? NULL : "Name the exact ones to be sure.");
    add_ways_out(judge, wanted, problem);
}

static void check_on_each_gpu(cp_judge *judge, const char *variable, const char *condition) {
    const cp_vector *gpus = &judge->machine->config->gpus;
    if (!gpus->count)
        check_condition(judge, variable, condition, NULL);
    CP_EACH(const cp_gpu, gpu, gpus) {
        check_condition(judge, variable, condition, gpu);
    }
}

/* By GetRequirements() in the container toolkit's internal/config/image/cuda_image.go. */
static void check_requirements(cp_judge *judge) {
    cp_machine *machine = judge->machine;
    cp_arena *arena = judge->arena;
    const char *disabled = cp_getenv(machine, "NVIDIA_DISABLE_REQUIRE");
    if (disabled && cp_is_among(disabled, "1 t T true True TRUE"))
        return;
    cp_vector names = {0};
    CP_EACH(const char, entry, &machine->config->environment) {
        if (cp_after(entry, "NVIDIA_REQUIRE_") && !cp_after(entry, "NVIDIA_REQUIRE_JETPACK"))
            cp_push_unique(arena, &names, cp_copy_n(arena, entry, strcspn(entry, "=")));
    }
    CP_EACH(const char, name, &names) {
        const char *condition = cp_getenv(machine, name);
        check_on_each_gpu(judge, name, condition ? cp_past_blanks(condition) : "");
    }
    cp_version legacy = cp_version_parse(cp_config_value(machine->config, "CUDA_VERSION"));
    if (legacy.count && !cp_config_value(machine->config, "NVIDIA_REQUIRE_CUDA"))
        check_on_each_gpu(
            judge, "CUDA_VERSION",
            cp_concat(arena, "cuda>=", cp_version_text(arena, cp_version_cut(legacy, 2)), ""));
}

/* ---- Python ---- */

static void check_interpreter(cp_judge *judge) {
    cp_machine *machine = judge->machine;
    const cp_python *python = cp_python_of(machine);
    const char *missing = cp_start_of(machine)->missing_python, *path = python->executable;
    if (path && !cp_disk_is_file(machine, path) && cp_distributions(machine)->count) {
        const char *target = cp_disk_link_target(machine, path);
        CP_FLAG(judge, CP_NO_INTERPRETER, CUPATH_ERROR,
                cp_format(judge->arena,
                          "The packages in %s have no interpreter: %s is not in the image.",
                          python->prefix ? python->prefix : (const char *)cp_at(&python->path, 0),
                          target),
                {path, target},
                .advice = "Install or copy the Python that they were installed with.");
    } else if (missing) {
        CP_FLAG(judge, CP_NO_INTERPRETER, CUPATH_ERROR,
                cp_format(judge->arena, "The image starts %s, which is not %s.", missing,
                          strchr(missing, '/') ? "in it" : "on its PATH"));
    }
}

void cp_check_container(cp_judge *judge) {
    const cp_config *config = judge->machine->config;
    if (!config->root || cp_is_lone_archive(config))
        return;
    check_requirements(judge);
    check_interpreter(judge);
}

static cp_problem judge_container(const cp_subject *subject, const cp_need *need) {
    (void)need;
    cp_problem found = {0};
    CP_EACH(const cp_problem, problem, &subject->judge->problems) {
        bool is_refused = problem->code == CP_CONTAINER_REFUSED && subject->uses_cuda;
        bool lacks_python = problem->code == CP_NO_INTERPRETER && subject->distribution &&
                            !subject->distribution->is_native;
        if ((is_refused || lacks_python) && (!found.reason || problem->proof < found.proof))
            found =
                (cp_problem){problem->code,
                             .reason = lacks_python ? "its interpreter is not in the image"
                                       : problem->proof == CP_PROVEN
                                           ? "NVIDIA's runtime refuses to start the container"
                                           : "NVIDIA's runtime may refuse to start the container",
                             .proof = problem->proof, .cause = problem};
    }
    return found;
}

void cp_need_container(cp_subject *subject) {
    cp_add_need(subject->arena, &subject->needs, (cp_need){.kind = judge_container});
}
