/* From the CUDA Programming Guide, "Compute Capabilities", and the nvcc manual. */
#include "catalog/compatibility.h"

#include "base/text.h"
#include "catalog/hardware.h"
#include "catalog/releases.h"

/* CUDA 13 renamed Thor from sm_101 to sm_110. */
static bool are_both_thor(int a, int b) {
    return (a == 101 && b == 110) || (a == 110 && b == 101);
}

static cp_code_fit fit_on_gpu(cp_image image, int gpu) {
    int built = image.architecture;
    cp_code_fit success = image.kind == CP_IMAGE_CUBIN ? CP_FIT_NATIVE : CP_FIT_JIT;
    if (image.kind == CP_IMAGE_UNKNOWN)
        return CP_FIT_UNKNOWN;
    if (image.kind == CP_IMAGE_LTO_IR)
        return CP_FIT_NONE;
    if (built == gpu || (image.kind == CP_IMAGE_PTX && !image.suffix && built < gpu))
        return success;
    if (are_both_thor(built, gpu))
        return CP_FIT_UNKNOWN;
    if (image.suffix == 'a' || built / 10 != gpu / 10 || built > gpu)
        return CP_FIT_NONE;
    /* NVIDIA promises nothing between Tegra and other GPUs, and users' reports differ. */
    return cp_is_jetson(built) || cp_is_jetson(gpu) ? CP_FIT_UNKNOWN : success;
}

cp_code_fit cp_image_fit(cp_image image, int gpu, int driver) {
    cp_code_fit fit = fit_on_gpu(image, gpu);
    if (!driver || fit > CP_FIT_JIT)
        return fit;
    if (!cp_driver_compiles_ptx(driver, image.ptx_isa))
        return CP_FIT_NEW_PTX;
    if (image.ptx_isa > cp_newest_ptx_of_driver(driver))
        return CP_FIT_UNKNOWN;
    bool unpacks = cp_release_of_driver(driver).count &&
                   cp_driver_of_release(cp_release_of_driver(driver)) >= CP_OLDEST_ZSTD_DRIVER;
    return image.is_zstd && !unpacks ? CP_FIT_COMPRESSED : fit;
}

typedef struct choice {
    cp_code_fit fit;
    cp_image image;
} choice;

/* Of equals the last, which is the nearest to the GPU. */
static choice best_image(const cp_target_set *set, int gpu, int driver) {
    choice best = {.fit = CP_FIT_NONE};
    for (size_t index = 0; index < set->image_count; index++) {
        cp_code_fit fit = cp_image_fit(set->images[index], gpu, driver);
        if (fit <= best.fit)
            best = (choice){fit, set->images[index]};
    }
    return best;
}

/* Where no linked cubin fits, the driver links the -rdc objects anew. It needs every one. */
static choice relinked(const cp_gpu_code *code, int gpu, int driver) {
    choice worst = {.fit = CP_FIT_NONE};
    bool is_first = true;
    CP_EACH(const cp_target_set, set, &code->sets) {
        choice object = set->is_relocatable ? best_image(set, gpu, driver) : worst;
        if (set->is_relocatable && (is_first || object.fit > worst.fit))
            worst = object;
        is_first &= !set->is_relocatable;
    }
    worst.fit = worst.fit == CP_FIT_NATIVE ? CP_FIT_JIT : worst.fit;
    return worst;
}

static bool has_linked_code(const cp_gpu_code *code) {
    CP_EACH(const cp_target_set, set, &code->sets) {
        if (!set->is_relocatable)
            return true;
    }
    return false;
}

static bool is_portable(const cp_target_set *set) {
    for (size_t index = 0; index < set->image_count; index++) {
        if (!set->images[index].suffix)
            return true;
    }
    return false;
}

/* Kernels for sm_90a alone, beside portable ones for that GPU, are a faster path that the program
 * takes only there, however many they are. */
static bool is_fast_path(const cp_gpu_code *code, const cp_target_set *set) {
    if (is_portable(set))
        return false;
    CP_EACH(const cp_target_set, other, &code->sets) {
        if (is_portable(other) &&
            best_image(other, set->images[0].architecture, 0).fit == CP_FIT_NATIVE)
            return true;
    }
    return false;
}

/* The usual set has the most fatbins, and then the most targets. A tie goes to the worse fit. */
static bool is_more_usual(const cp_target_set *set, choice own, const cp_target_set *usual,
                          choice usuals) {
    if (!usual || set->fatbin_count != usual->fatbin_count)
        return !usual || set->fatbin_count > usual->fatbin_count;
    return set->image_count != usual->image_count ? set->image_count > usual->image_count
                                                  : own.fit > usuals.fit;
}

cp_code_verdict cp_judge_code(const cp_gpu_code *code, int gpu, int driver) {
    cp_code_verdict verdict = {0};
    choice relink = relinked(code, gpu, driver), best = {.fit = CP_FIT_NONE}, of_usual = best;
    const cp_target_set *usual = NULL;
    size_t spare_count = 0;
    bool is_linked = has_linked_code(code);
    CP_EACH(const cp_target_set, set, &code->sets) {
        if (set->is_relocatable && is_linked)
            continue;
        choice own = best_image(set, gpu, driver);
        /* Only a set without PTX can be the device link's result. */
        if (relink.fit < own.fit && set->images[set->image_count - 1].kind == CP_IMAGE_CUBIN)
            own = relink;
        verdict.fatbin_count += set->fatbin_count;
        verdict.running_count += cp_may_run(own.fit) ? set->fatbin_count : 0;
        spare_count += !cp_may_run(own.fit) && is_fast_path(code, set) ? set->fatbin_count : 0;
        if (own.fit < best.fit)
            best = own;
        if (is_more_usual(set, own, usual, of_usual) && !is_fast_path(code, set)) {
            usual = set;
            of_usual = own;
        }
    }
    choice decided = cp_may_run(of_usual.fit) ? of_usual : best;
    verdict.fit = code->is_incomplete ? CP_FIT_UNKNOWN : decided.fit;
    verdict.image = decided.image;
    bool is_minority = cp_may_run(of_usual.fit)
                           ? verdict.running_count * 2 < verdict.fatbin_count - spare_count
                           : verdict.running_count <= verdict.fatbin_count / 2;
    verdict.is_partial = !code->is_incomplete && cp_may_run(best.fit) && is_minority;
    return verdict;
}

static int compare_targets(const void *a, const void *b) {
    return cp_compare_images(*(void *const *)a, *(void *const *)b);
}

static void add_target(cp_arena *arena, cp_vector *targets, const cp_image *image) {
    for (size_t index = 0; index < targets->count; index++) {
        const cp_image *known = targets->items[index];
        if (known->kind != image->kind || known->architecture != image->architecture ||
            known->suffix != image->suffix)
            continue;
        if (image->ptx_isa < known->ptx_isa ||
            (image->ptx_isa == known->ptx_isa && image->is_zstd < known->is_zstd))
            targets->items[index] = (void *)image;
        return;
    }
    cp_push(arena, targets, image);
}

cp_vector cp_targets_of(cp_arena *arena, const cp_gpu_code *code) {
    cp_vector targets = {0};
    bool is_linked = has_linked_code(code);
    CP_EACH(const cp_target_set, set, &code->sets) {
        for (const cp_image *image = set->images; image < set->images + set->image_count; image++) {
            /* An object's target counts only where the other objects can join it. */
            if (image->kind <= CP_IMAGE_PTX &&
                (!set->is_relocatable || !is_linked ||
                 (image->kind == CP_IMAGE_PTX &&
                  cp_may_run(relinked(code, image->architecture, 0).fit))))
                add_target(arena, &targets, image);
        }
    }
    cp_sort(&targets, compare_targets);
    return targets;
}

const char *cp_target_name(cp_arena *arena, cp_image image) {
    return cp_format(arena, "%s_%d%.1s", image.kind == CP_IMAGE_PTX ? "compute" : "sm",
                     image.architecture, &image.suffix);
}
