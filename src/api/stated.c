/* The options that name the hardware to judge: --driver, --gpu and --node. */
#include "api/context.h"
#include "base/nearest.h"
#include "catalog/architecture.h"
#include "catalog/gpus.h"
#include "catalog/hardware.h"
#include "lock/snapshot.h"
#include "machine/gpus.h"

static const char stated_bus[] = "stated";

const char *cp_refusal_to_act(cp_arena *arena, const cp_config *config, const char *action) {
    if (!config->stated_by)
        return NULL;
    return cp_format(arena,
                     "cannot %s with %s: that option describes another machine, and this would act "
                     "on the one that cupath runs on. Leave it out, or run cupath there",
                     action, config->stated_by);
}

void cp_require_own_machine(cp_resolver *call, const char *action) {
    const char *refusal = cp_refusal_to_act(call->arena, call->config, action);
    if (refusal)
        cp_fail(call->arena, CUPATH_BAD_ARGUMENT, refusal);
}

/* `nearest` may be NULL, and `otherwise` then stands in its place. */
static void refuse(cp_arena *arena, const char *reason, const char *nearest,
                   const char *otherwise) {
    cp_fail(arena, CUPATH_BAD_ARGUMENT,
            nearest ? cp_phrase(arena, "%s; did you mean '%s'?", reason, nearest)
                    : cp_phrase(arena, "%s; %s", reason, otherwise));
}

static const char *parse_driver(cp_machine *machine, const char *given) {
    enum {
        OLDEST_BRANCH = 100,
        NEWEST_BRANCH = 999
    };
    cp_arena *arena = machine->arena;
    const char *text = cp_unwrap_value(machine, given);
    text += cp_lower(*text) == 'r' || cp_lower(*text) == 'v';
    int first = cp_version_parse(text).number[0];
    bool is_branch = first >= OLDEST_BRANCH && first <= NEWEST_BRANCH;
    if (is_branch && (cp_match("#", text) || cp_match("#.#", text) || cp_match("#.#.#", text)))
        return text;
    const char *reason = cp_format(arena, "--driver takes a driver's version, not '%s'", given);
    const char *digits = text + strcspn(text, "0123456789");
    int oldest = cp_requirements_of(first).oldest_driver;
    if (oldest)
        refuse(arena, reason, NULL,
               cp_format(arena, "that looks like CUDA %d, whose drivers start at '%d'", first,
                         oldest));
    else
        refuse(arena, reason,
               cp_version_parse(digits).number[0] >= OLDEST_BRANCH ? cp_copy_n(arena, digits, 3)
                                                                   : NULL,
               "nvidia-smi shows it, as in '575.57.08'");
    return NULL;
}

static const char *nearest_gpu(const char *typed) {
    cp_nearest nearest = {.word = typed, .most_edits = 1 + (int)(strnlen(typed, 24) / 3)};
    for (size_t index = 0; cp_gpu_model_at(index); index++)
        cp_nearest_offer(&nearest, cp_gpu_model_at(index));
    return nearest.best;
}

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

static void add_typed_gpu(cp_arena *arena, cupath_context *context, const char *typed) {
    cp_arena *keep = &context->arena;
    int number = cp_version_parse(cp_parse_architecture(arena, typed)).number[0];
    bool is_model = !names_capability(typed, number);
    int architecture = is_model ? cp_gpu_of_typed_model(typed) : number;
    if (!architecture)
        refuse(arena, cp_format(arena, "--gpu does not know the GPU '%s'", typed),
               number ? NULL : nearest_gpu(typed),
               "give a model such as 'H100', or its compute capability, such as 'sm_90'");
    cp_push(keep, &context->config.gpus,
            CP_MAKE(keep, cp_gpu, .bus = stated_bus,
                    .model = is_model ? cp_copy(keep, typed) : NULL, .architecture = architecture,
                    .is_typed = true));
}

static void take_from_node(cp_machine *machine, cupath_context *context, const char *path) {
    cp_arena *keep = &context->arena;
    cp_config *config = &context->config;
    cp_lock lock = cp_lock_from_file(machine->arena, path);
    if (lock.reason) {
        cp_fail(machine->arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(machine->arena, "cannot read --node %s: %s", path, lock.reason));
        return;
    }
    const char *driver = cp_locked_driver(&lock);
    cp_vector gpus = cp_locked_gpus(keep, &lock, stated_bus);
    if (!driver && !gpus.count)
        cp_fail(machine->arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(machine->arena,
                          "--node %s records no driver version and no GPU; run 'cupath freeze' "
                          "where a job sees its GPU",
                          path));
    config->driver = config->driver ? config->driver : cp_copy(keep, driver);
    config->gpus = config->states_gpus ? config->gpus : gpus;
    config->states_gpus = true;
}

void cp_configure_hardware(cp_machine *machine, cupath_context *context,
                           const cupath_options *options) {
    cp_arena *arena = machine->arena;
    cp_config *config = &context->config;
    config->stated_by = options->root                   ? "--root"
                        : options->env && *options->env ? "--env"
                        : options->driver               ? "--driver"
                        : options->gpu                  ? "--gpu"
                        : options->node                 ? "--node"
                                                        : NULL;
    if (options->driver)
        config->driver = cp_copy(&context->arena, parse_driver(machine, options->driver));
    CP_EACH_FIELD(arena, field, options->gpu, ",;\n") {
        const char *typed = cp_unwrap_value(machine, field);
        if (*typed)
            add_typed_gpu(arena, context, typed);
    }
    if ((config->states_gpus = options->gpu != NULL) && !config->gpus.count)
        cp_fail(arena, CUPATH_BAD_ARGUMENT, "--gpu names no GPU");
    if (options->node)
        take_from_node(machine, context, options->node);
}
