/* Holds a package's CUDA and kernels against the driver and the GPUs. */
#include "catalog/hardware.h"
#include "facts/gpu.h"
#include "packages/judging.h"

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

/* Its largest file with kernels speaks for the package: a smaller one may be for a few GPUs alone,
 * as FlashAttention 3 is. */
static const cp_inspection *main_kernels_of(const cp_judged *package) {
    cp_machine *machine = package->machine;
    const cp_inspection *largest = NULL;
    CP_EACH(const cp_inspection, file, &package->binaries) {
        if ((!largest ||
             cp_disk_info(machine, file->path).size > cp_disk_info(machine, largest->path).size) &&
            cp_gpu_code_of(machine, file)->sets.count)
            largest = file;
    }
    return largest;
}

/* Whether it runs kernels through a runtime of its major, and does not only wrap the driver. */
static bool has_runtime(const cp_judged *package) {
    CP_EACH(cp_inspection, file, package->row->names ? NULL : &package->binaries) {
        if (cp_gpu_code_of(package->machine, file)->sets.count)
            return true;
    }
    return package->row->names || package->libraries.count;
}

/* A framework has a dozen targets, whose range says as much. */
static const char *in_short(const cp_judged *package, const cp_inspection *file, int gpu,
                            const char *reason) {
    enum {
        MOST_LISTED = 3
    };
    cp_vector targets = cp_target_names(package->arena, cp_gpu_code_of(package->machine, file));
    int least = 0, most = 0;
    CP_EACH(const char, target, &targets) {
        int number = cp_version_parse(strpbrk(target, "0123456789")).number[0];
        least = !least || number < least ? number : least;
        most = number > most ? number : most;
    }
    if (targets.count <= MOST_LISTED || (gpu >= least && gpu <= most))
        return reason;
    return cp_format(package->arena, "it has kernels for sm_%d to sm_%d, and none for sm_%d", least,
                     most, gpu);
}

static cp_gpu_verdict verdict_on(const cp_judged *package, int gpu, int branch) {
    const cp_inspection *file = main_kernels_of(package);
    cp_gpu_verdict verdict =
        file ? cp_judge_on_gpu(package->machine, file, gpu, branch) : (cp_gpu_verdict){0};
    int major = cp_major_of_package(package),
        oldest = major ? cp_requirements_of(major).oldest_gpu : 0;
    if (file && verdict.fit == CUPATH_GPU_FAILS && !verdict.needs_newer_driver)
        verdict.reason = in_short(package, file, gpu, verdict.reason);
    if (verdict.fit == CUPATH_GPU_FAILS || gpu >= oldest)
        return verdict;
    return (cp_gpu_verdict){.fit = has_runtime(package) ? CUPATH_GPU_FAILS : CUPATH_GPU_UNKNOWN,
                            .reason = cp_format(package->arena,
                                                "CUDA %d runs on sm_%d and later, not on sm_%d",
                                                major, oldest, gpu)};
}

static void judge_gpus(cp_judged *package, int branch) {
    cp_vector deciding = cp_deciding_gpus(package->resolver);
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(package->resolver)) {
        bool decides = package->machine->config->states_gpus || gpu == cp_at(&deciding, 0);
        cp_gpu_verdict verdict =
            gpu->architecture
                ? verdict_on(package, gpu->architecture, branch)
                : (cp_gpu_verdict){
                      .fit = CUPATH_GPU_UNKNOWN,
                      .reason = "the GPU's compute capability is unknown: give it with --gpu"};
        if (verdict.fit == CUPATH_GPU_FAILS && decides) {
            const cp_inspection *file = main_kernels_of(package);
            cp_add_fault(package, (cp_fault){.kind = verdict.needs_newer_driver ? CP_FAULT_DRIVER
                                                                                : CP_FAULT_GPU,
                                             .reason = verdict.reason,
                                             .path = file ? file->path : NULL,
                                             .needed_driver = verdict.needed_driver});
            return;
        }
        const char *obstacle =
            decides && !package->faults.count ? cp_branch_obstacle(package->resolver, gpu) : NULL;
        if (obstacle)
            cp_add_fault(package, (cp_fault){.kind = CP_FAULT_NO_DRIVER, .reason = obstacle});
        if (verdict.fit == CUPATH_GPU_FAILS)
            package->remark = cp_format(package->arena, "not on %s: %s",
                                        cp_gpu_label(package->arena, gpu), verdict.reason);
        else if (verdict.fit == CUPATH_GPU_UNKNOWN && decides && !package->doubt)
            package->doubt = verdict.reason;
        else if (verdict.reason && decides && !package->remark)
            package->remark = verdict.reason;
    }
}

static void judge_driver(cp_judged *package, const char *version) {
    cp_machine *machine = package->machine;
    const cp_component *driver = cp_component_named(CUPATH_LIB, "cuda");
    cp_loader loader = {.machine = machine, .library_path = package->library_path};
    const cp_inspection *file =
        cp_loader_pick(&loader, &(cp_importer){.binary = &(cp_binary){0}}, driver->file).file;
    int major = cp_major_of_package(package), branch = cp_version_parse(version).number[0];
    int needed = major ? cp_requirements_of(major).oldest_driver : 0;
    if (file && file->flaw && (file->flaw == CP_FLAW_STUB || !machine->config->driver))
        cp_add_fault(package, (cp_fault){.kind = CP_FAULT_NO_DRIVER,
                                         .reason = cp_format(package->arena,
                                                             "its driver would be %s, but %s",
                                                             file->path, file->reason),
                                         .path = file->path});
    else if (!file && !machine->config->driver && !machine->config->states_gpus)
        cp_add_fault(package,
                     (cp_fault){.kind = CP_FAULT_NO_DRIVER,
                                .reason = cp_format(package->arena, "the loader finds no %s",
                                                    driver->file)});
    if (!branch || branch >= needed || !cp_is_driver_branch(branch))
        return;
    const char *reason = cp_format(
        package->arena, "CUDA %d needs driver %d or later, and this is %s", major, needed, version);
    if (has_runtime(package))
        cp_add_fault(
            package,
            (cp_fault){.kind = CP_FAULT_DRIVER, .reason = reason, .needed_driver = needed});
    else
        package->doubt = cp_concat(package->arena, "parts of it may fail: ", reason, "");
}

void cp_judge_hardware(cp_judged *package) {
    if (cp_is_builder(package->resolver))
        return;
    const char *version = cp_driver_version(package->resolver);
    judge_driver(package, version);
    judge_gpus(package, cp_version_parse(version).number[0]);
}
