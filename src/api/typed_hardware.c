#include "api/typed_hardware.h"

#include "base/nearest.h"
#include "catalog/architecture.h"
#include "catalog/hardware.h"

const char cp_stated_bus[] = "stated";

static const char digits[] = "0123456789";

static void refuse(cp_arena *arena, const char *problem, const char *advice) {
    cp_fail(arena, CUPATH_BAD_ARGUMENT, cp_phrase(arena, "%s; %s", problem, advice));
}

static const char *did_you_mean(cp_arena *arena, const char *nearest) {
    return cp_concat(arena, "did you mean '", nearest, "'?");
}

/* ---- Drivers ---- */

/* A lower number of three digits is a CUDA release without its point, as in cu128. */
static bool is_branch(int number) {
    enum {
        OLDEST_BRANCH = 200,
        NEWEST_BRANCH = 999
    };
    return number >= OLDEST_BRANCH && number <= NEWEST_BRANCH;
}

static const char *advice_on_driver(cp_arena *arena, const char *text) {
    cp_vector branches = {0};
    CP_EACH_FIELD(arena, word, text, ",;/-=<> ") {
        int number = cp_version_parse(word + strcspn(word, digits)).number[0];
        if (is_branch(number))
            cp_push_unique(arena, &branches, cp_format(arena, "%d", number));
    }
    if (branches.count > 1 || strchr(text, '@'))
        return "give each node as in '--node V100@535 --node H100@580'";
    if (branches.count)
        return did_you_mean(arena, branches.items[0]);
    int first = cp_version_parse(text + strcspn(text, digits)).number[0];
    int major = cp_requirements_of(first).major ? first : first / 10;
    int oldest = cp_requirements_of(major).oldest_driver;
    return oldest ? cp_format(arena, "that looks like CUDA %d, whose drivers start at '%d'", major,
                              oldest)
                  : "nvidia-smi shows it, as in '575.57.08'";
}

const char *cp_parse_driver(cp_machine *machine, cp_arena *keep, const char *option,
                            const char *typed) {
    cp_arena *arena = machine->arena;
    const char *text = cp_unwrap_value(machine, typed);
    text += cp_lower(*text) == 'r' || cp_lower(*text) == 'v';
    if (is_branch(cp_version_parse(text).number[0]) && cp_matches_any("# #.# #.#.#", text))
        return cp_copy(keep, text);
    refuse(arena, cp_format(arena, "%s takes a driver's version, not '%s'", option, typed),
           advice_on_driver(arena, text));
    return NULL;
}

/* ---- GPUs ---- */

/* Any sm_NN is taken at its word. A bare number may be a model or a CUDA release, so it must be a
 * capability that is listed, or one of a later generation. */
static bool names_capability(const char *typed, int number) {
    enum {
        LOWEST_MODEL = 300
    };
    if (!number || !cp_is_digit(*typed) || cp_is_gpu_architecture(number))
        return number != 0;
    return number / 10 > cp_newest_gpu() / 10 && number < LOWEST_MODEL;
}

/* As nvcc, TORCH_CUDA_ARCH_LIST or CMake spells it. Its architecture is 0 for any other text. */
static cp_gpu as_capability(cp_arena *arena, const char *typed) {
    size_t length = strlen(typed);
    const char *ending = "";
    CP_EACH_WORD(arena, each, "+PTX -real -virtual") {
        if (length > strlen(each) && cp_equal_any_case(typed + length - strlen(each), each))
            ending = each;
    }
    const char *bare = cp_copy_n(arena, typed, length - strlen(ending));
    int number = cp_version_parse(cp_parse_architecture(arena, bare)).number[0];
    return (cp_gpu){.bus = cp_stated_bus,
                    .architecture = names_capability(typed, number) ? number : 0,
                    .is_typed = true,
                    .wants_ptx = *ending && !cp_equal(ending, "-real")};
}

static cp_gpu as_gpu(cp_arena *arena, const char *typed) {
    cp_gpu gpu = as_capability(arena, typed);
    if (!gpu.architecture) {
        gpu.model = typed;
        gpu.architecture = cp_gpu_of_typed_model(typed);
    }
    return gpu;
}

bool cp_is_typed_gpu(cp_arena *arena, const char *typed) {
    return as_gpu(arena, typed).architecture != 0;
}

/* The text with commas in place of `separators`, if that makes it a list of GPUs; else NULL. */
static const char *as_list(cp_arena *arena, const char *typed, const char *separators) {
    cp_vector parts = {0};
    CP_EACH_FIELD(arena, field, typed, separators) {
        const char *part = cp_trim(arena, field);
        if (cp_is_among(part, "or and"))
            continue;
        if (!cp_is_typed_gpu(arena, part))
            return NULL;
        cp_push(arena, &parts, part);
    }
    return parts.count ? cp_join_all(arena, &parts, ",") : NULL;
}

static const char *advice_on_gpu(cp_arena *arena, const char *typed) {
    if (strchr(typed, '@'))
        return cp_concat(arena, "with its driver, give it as '--node ", typed, "'");
    const char *list = as_list(arena, typed, "/|&+");
    list = list ? list : as_list(arena, typed, "/|&+ -");
    if (list)
        return did_you_mean(arena, list);
    /* A longer name is no slip of the finger. */
    cp_nearest nearest = {.word = typed, .most_edits = strlen(typed) < 6 ? 1 : 2};
    for (size_t index = 0; cp_gpu_model_at(index); index++)
        cp_nearest_offer(&nearest, cp_gpu_model_at(index));
    return nearest.best && !cp_parse_architecture(arena, typed)
               ? did_you_mean(arena, nearest.best)
               : "give a model such as 'H100', or its compute capability, such as 'sm_90'. For a "
                 "cloud instance, give its GPU";
}

/* Blanks may part capabilities, as in TORCH_CUDA_ARCH_LIST, but a model may have blanks in it. */
static cp_vector names_in(cp_arena *arena, const char *field) {
    cp_vector words = {0};
    CP_EACH_FIELD(arena, word, field, " \t") {
        if (!as_capability(arena, word).architecture)
            return CP_LIST(arena, field);
        cp_push(arena, &words, word);
    }
    return words;
}

cp_vector cp_parse_gpus(cp_machine *machine, cp_arena *keep, const char *option, const char *list) {
    cp_arena *arena = machine->arena;
    cp_vector names = {0}, gpus = {0};
    CP_EACH_FIELD(arena, field, list, ",;\n") {
        cp_extend(arena, &names, names_in(arena, cp_unwrap_value(machine, field)));
    }
    CP_EACH(const char, typed, &names) {
        cp_gpu gpu = as_gpu(arena, typed);
        if (!gpu.architecture)
            refuse(arena, cp_format(arena, "%s does not know the GPU '%s'", option, typed),
                   advice_on_gpu(arena, typed));
        gpu.model = cp_copy(keep, gpu.model);
        cp_push(keep, &gpus, cp_duplicate(keep, &gpu, sizeof gpu));
    }
    if (!names.count)
        cp_fail(arena, CUPATH_BAD_ARGUMENT, cp_phrase(arena, "%s names no GPU", option));
    return gpus;
}
