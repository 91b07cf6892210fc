/* Whether one file's kernels can run on a GPU. An error needs proof, so doubt is never one. */
#include "catalog/hardware.h"
#include "catalog/library_support.h"
#include "catalog/products.h"
#include "catalog/releases.h"
#include "catalog/targets.h"
#include "facts/gpu.h"
#include "machine/gpus.h"

cp_vector cp_target_names(cp_arena *arena, const cp_gpu_code *code) {
    cp_vector targets = cp_targets_of(arena, code), names = {0};
    CP_EACH(const cp_image, image, &targets) {
        cp_push(arena, &names, cp_target_name(arena, *image));
    }
    return names;
}

int cp_oldest_gpu_above(cp_machine *machine, cp_candidate *library, int gpu) {
    const cp_product *product = library->component->product;
    const cp_library_support *support =
        gpu && cp_support_that_drops(product, gpu)
            ? cp_support_of(product, cp_version_parse(cp_version_of(machine, library)))
            : NULL;
    return support && !support->is_optional && gpu < support->oldest_gpu ? support->oldest_gpu : 0;
}

/* A soname gives at least the major. */
static cp_version version_or_major(cp_machine *machine, cp_candidate *library) {
    cp_version version = cp_version_parse(cp_version_of(machine, library));
    return version.count ? version
                         : cp_version_cut(cp_file_name_version(cp_soname_of(machine, library)), 1);
}

cp_version cp_release_needed_for(cp_machine *machine, cp_candidate *library, int gpu) {
    const cp_library_support *adding = cp_support_that_adds(library->component->product, gpu);
    return adding && cp_version_older(version_or_major(machine, library), adding->since)
               ? adding->since
               : (cp_version){0};
}

cp_version cp_first_release_for_gpus(const cp_vector *gpus) {
    cp_version needed = {0};
    CP_EACH(const cp_gpu, gpu, gpus) {
        cp_version first = cp_first_release_for_gpu(gpu->architecture);
        needed = cp_version_compare(first, needed) > 0 ? first : needed;
    }
    return needed;
}

/* Machine code serves a whole generation, so what counts is the release that brought that. Of the
 * libraries with kernels or a compiler, only some have the toolkit's numbers. */
static bool predates(cp_machine *machine, cp_candidate *library, int major, int gpu) {
    const cp_product *product = library->component->product;
    cp_version first = cp_first_release_for_gpu(gpu / 10 * 10);
    if (!major || product == &cp_cudart || first.number[0] < major)
        return false;
    if (first.number[0] > major)
        return true;
    return (product == &cp_cublas || product == &cp_nvrtc) && first.number[1] &&
           cp_version_older(cp_version_parse(cp_version_of(machine, library)), first);
}

static cp_gpu_verdict judge_by_table(cp_machine *machine, cp_candidate *library, int gpu) {
    const cp_product *product = library->component->product;
    if (product->flags & CP_DRIVER)
        return (cp_gpu_verdict){.fit = CUPATH_GPU_NO_CODE};
    /* Most products have no row that drops this GPU, and then their version is not needed. */
    const cp_library_support *dropping = cp_support_that_drops(product, gpu);
    const cp_library_support *adding = cp_support_that_adds(product, gpu);
    cp_version version = dropping || adding ? version_or_major(machine, library) : (cp_version){0};
    const cp_library_support *support = dropping ? cp_support_of(product, version) : NULL;
    int major = cp_major_of(machine, library);
    if (support && gpu < support->oldest_gpu)
        return (cp_gpu_verdict){
            .fit = CUPATH_GPU_FAILS,
            .is_optional = support->is_optional,
            .reason = cp_format(machine->arena, "%s starts at sm_%d; this GPU is sm_%d",
                                cp_label_of(machine, library), support->oldest_gpu, gpu)};
    if (gpu < cp_requirements_of(major).oldest_gpu)
        return (cp_gpu_verdict){
            .fit = CUPATH_GPU_FAILS,
            .reason = cp_format(machine->arena,
                                "it is for CUDA %d, which starts at sm_%d; this GPU is sm_%d",
                                major, cp_requirements_of(major).oldest_gpu, gpu)};
    bool is_too_old = cp_release_needed_for(machine, library, gpu).count;
    if (adding && (is_too_old || (version.count < adding->since.count &&
                                  !cp_version_older(adding->since, version))))
        return (cp_gpu_verdict){
            .fit = is_too_old ? CUPATH_GPU_FAILS : CUPATH_GPU_UNKNOWN,
            .reason = cp_format(machine->arena, "%s %s sm_%d, which needs release %s or later",
                                cp_label_of(machine, library),
                                is_too_old ? "does not support" : "may be too old for", gpu,
                                cp_version_text(machine->arena, adding->since))};
    if (dropping && version.count < dropping->since.count &&
        !cp_version_older(version, dropping->since))
        return (cp_gpu_verdict){
            .fit = CUPATH_GPU_UNKNOWN,
            .reason = cp_format(machine->arena, "its version is unknown, and %s %s dropped sm_%d",
                                library->component->name,
                                cp_version_text(machine->arena, dropping->since), gpu)};
    if (major > cp_newest_major())
        return (cp_gpu_verdict){
            .fit = CUPATH_GPU_UNKNOWN,
            .reason = cp_format(machine->arena, "CUDA %d is newer than this cupath", major)};
    /* The runtime has no kernels. Those of the others serve a whole generation. */
    if (product != &cp_cudart && !cp_is_gpu_architecture(gpu) &&
        !cp_is_gpu_architecture(gpu / 10 * 10))
        return (cp_gpu_verdict){.fit = CUPATH_GPU_UNKNOWN,
                                .reason = cp_unlisted_gpu_text(machine->arena, gpu)};
    if (predates(machine, library, major, gpu))
        return (cp_gpu_verdict){
            .fit = CUPATH_GPU_UNKNOWN,
            .reason =
                cp_format(machine->arena,
                          "it is older than sm_%d, and can reach that only through PTX", gpu)};
    return (cp_gpu_verdict){.fit = major || cp_is_listed(library->component) ? CUPATH_GPU_SUPPORTED
                                                                             : CUPATH_GPU_NO_CODE};
}

static const char *isa_text(cp_arena *arena, int isa) {
    return cp_format(arena, "%d.%d", isa / 100, isa % 100);
}

static cp_gpu_verdict failure(cp_arena *arena, const cp_gpu_code *code, cp_code_verdict judged,
                              int gpu, int driver) {
    cp_gpu_verdict verdict = {.fit = CUPATH_GPU_FAILS,
                              .needs_newer_driver = judged.fit != CP_FIT_NONE};
    cp_vector names = cp_target_names(arena, code);
    const char *targets = names.count ? cp_join_all(arena, &names, ", ") : "only LTO-IR";
    if (judged.fit == CP_FIT_NONE) {
        verdict.reason = cp_format(arena, "it has %s; this GPU is sm_%d", targets, gpu);
    } else if (judged.fit == CP_FIT_COMPRESSED) {
        verdict.is_compressed = true;
        verdict.needed_driver = CP_OLDEST_ZSTD_DRIVER;
        verdict.reason = cp_format(
            arena, "its code for sm_%d is compressed with zstd, which driver %d cannot unpack", gpu,
            driver);
    } else {
        verdict.needed_driver = cp_oldest_driver_for_ptx(judged.image.ptx_isa);
        verdict.reason = cp_format(
            arena,
            "it has %s, of which only PTX of ISA %s fits sm_%d, and driver %d compiles up to %s",
            targets, isa_text(arena, judged.image.ptx_isa), gpu, driver,
            isa_text(arena, cp_newest_ptx_of_driver(driver)));
    }
    return verdict;
}

/* Some libraries keep nearly all their kernels among their data, and load them themselves. Fewer
 * than half as many as are registered are no substitute for those. */
static cp_gpu_verdict with_other_code(cp_machine *machine, const cp_inspection *file,
                                      cp_gpu_verdict verdict, size_t registered, int gpu,
                                      int driver) {
    const cp_gpu_code *stray = cp_stray_gpu_code_of(machine, file);
    size_t running = cp_judge_code(stray, gpu, driver).running_count;
    if (!stray->is_incomplete && running * 2 < registered)
        return verdict;
    return (cp_gpu_verdict){
        .fit = CUPATH_GPU_UNKNOWN,
        .reason = cp_concat(machine->arena, verdict.reason,
                            ", but it holds other GPU code that it may load itself", "")};
}

cp_gpu_verdict cp_judge_on_gpu(cp_machine *machine, const cp_inspection *file, int gpu,
                               int driver) {
    cp_arena *arena = machine->arena;
    cp_candidate *library = cp_as_nvidia_library(machine, file);
    if (library)
        return judge_by_table(machine, library->whole ? library->whole : library, gpu);
    const cp_gpu_code *code = cp_kernels_of(machine, file);
    if (code->is_zeroed)
        return (cp_gpu_verdict){.fit = CUPATH_GPU_FAILS, .reason = "its GPU code is all zeros"};
    if (!code->sets.count && !code->is_incomplete)
        return (cp_gpu_verdict){.fit = CUPATH_GPU_NO_CODE};
    cp_code_verdict judged = cp_judge_code(code, gpu, driver);
    if (!cp_may_run(judged.fit))
        return with_other_code(machine, file, failure(arena, code, judged, gpu, driver),
                               judged.fatbin_count, gpu, driver);
    /* It picks among the modules that it loads itself, which may be builds of one kernel. */
    if (judged.is_partial && code != cp_gpu_code_of(machine, file))
        return (cp_gpu_verdict){
            .fit = CUPATH_GPU_UNKNOWN,
            .reason = cp_format(arena, "only %zu of the %zu modules that it may load run on sm_%d",
                                judged.running_count, judged.fatbin_count, gpu)};
    if (judged.is_partial)
        return (cp_gpu_verdict){
            .fit = CUPATH_GPU_PARTIAL,
            .reason = cp_format(arena, "only %zu of its %zu source files have kernels for sm_%d",
                                judged.running_count, judged.fatbin_count, gpu)};
    if (judged.fit == CP_FIT_NATIVE)
        return (cp_gpu_verdict){.fit = CUPATH_GPU_NATIVE};
    if (judged.fit == CP_FIT_JIT)
        return (cp_gpu_verdict){.fit = CUPATH_GPU_JIT,
                                .reason = cp_format(arena, "the driver compiles its %s for sm_%d",
                                                    cp_target_name(arena, judged.image), gpu)};
    if (driver && judged.image.ptx_isa > cp_newest_ptx_of_driver(driver))
        return (cp_gpu_verdict){
            .fit = CUPATH_GPU_UNKNOWN,
            .reason = cp_format(arena, "its PTX of ISA %s and driver %d are newer than this cupath",
                                isa_text(arena, judged.image.ptx_isa), driver)};
    bool is_known_kind = judged.image.architecture && !code->is_incomplete;
    return (cp_gpu_verdict){
        .fit = CUPATH_GPU_UNKNOWN,
        .reason = is_known_kind ? cp_format(arena, "NVIDIA does not promise that %s runs on sm_%d",
                                            cp_target_name(arena, judged.image), gpu)
                                : "some of its GPU code is damaged or of a kind unknown to cupath"};
}
