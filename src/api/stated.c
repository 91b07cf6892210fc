/* The options that name the hardware to judge, --driver, --gpu and --node, and --ignore. */
#include "api/context.h"
#include "api/typed_hardware.h"
#include "formats/requirement.h"
#include "lock/snapshot.h"
#include "machine/nodes.h"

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

static cp_stated_node node_of_pair(cp_machine *machine, cp_arena *keep, const char *typed) {
    cp_arena *arena = machine->arena;
    const char *at = strchr(typed, '@');
    if (strchr(at + 1, '@')) {
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena, "--node takes one node, not '%s'; give --node for each", typed));
        return (cp_stated_node){0};
    }
    cp_stated_node node = {.gpus = cp_parse_gpus(machine, keep, "--node",
                                                 cp_copy_n(arena, typed, (size_t)(at - typed)))};
    node.driver = cp_parse_driver(machine, keep, "after its @, --node", at + 1);
    return node;
}

static cp_stated_node node_of_lock(cp_arena *arena, cp_arena *keep, const char *path,
                                   const cp_lock *lock) {
    if (lock->reason) {
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_is_typed_gpu(arena, path)
                    ? cp_phrase(arena,
                                "--node takes a lock, or a GPU with its driver, as in '%s@580'",
                                path)
                    : cp_phrase(arena, "cannot read --node %s: %s", path, lock->reason));
        return (cp_stated_node){0};
    }
    cp_stated_node node = {.driver = cp_copy(keep, cp_locked_driver(lock)),
                           .gpus = cp_locked_gpus(keep, lock, cp_stated_bus)};
    if (!node.driver && !node.gpus.count)
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena,
                          "--node %s records no driver version and no GPU; run 'cupath freeze' "
                          "where a job sees its GPU",
                          path));
    return node;
}

/* A lock may have an @ in its name, so a file that can be read comes first. */
static void add_node(cp_machine *machine, cupath_context *context, const char *typed,
                     bool is_only) {
    cp_arena *arena = machine->arena, *keep = &context->arena;
    cp_config *config = &context->config;
    cp_lock lock = cp_lock_from_file(arena, typed);
    bool is_pair = lock.reason && strchr(typed, '@') && !cp_is_absolute(typed) &&
                   !cp_ends_with(typed, ".lock");
    if ((config->driver || config->states_gpus) && (is_pair || !is_only))
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena,
                          "%s would replace a part of --node %s; give each node as in "
                          "'--node H100@580'",
                          config->driver ? "--driver" : "--gpu", typed));
    cp_stated_node node =
        is_pair ? node_of_pair(machine, keep, typed) : node_of_lock(arena, keep, typed, &lock);
    node.name = cp_copy(keep, typed);
    node.driver = config->driver ? config->driver : node.driver;
    node.gpus = config->states_gpus ? config->gpus : node.gpus;
    cp_push(keep, &config->nodes, cp_duplicate(keep, &node, sizeof node));
}

void cp_configure_hardware(cp_machine *machine, cupath_context *context,
                           const cupath_options *options) {
    cp_arena *keep = &context->arena;
    cp_config *config = &context->config;
    cp_vector nodes = CP_LIST(machine->arena, options->node);
    for (const char *const *node = options->nodes; node && *node; node++)
        cp_push(machine->arena, &nodes, *node);
    config->stated_by = options->root                   ? "--root"
                        : options->env && *options->env ? "--env"
                        : options->driver               ? "--driver"
                        : nodes.count                   ? "--node"
                        : options->gpu                  ? "--gpu"
                                                        : NULL;
    if (options->driver)
        config->driver = cp_parse_driver(machine, keep, "--driver", options->driver);
    if ((config->states_gpus = options->gpu != NULL))
        config->gpus = cp_parse_gpus(machine, keep, "--gpu", options->gpu);
    CP_EACH(const char, typed, &nodes) {
        add_node(machine, context, typed, nodes.count == 1);
    }
    if (config->nodes.count)
        cp_take_node(config, config->nodes.items[0]);
}

void cp_configure_ignored(cp_machine *machine, cupath_context *context, const char *const *lists) {
    cp_arena *keep = &context->arena;
    for (; lists && *lists; lists++) {
        CP_EACH_FIELD(machine->arena, field, *lists, ",") {
            const char *name = cp_copy(keep, cp_unwrap_value(machine, field));
            cp_push(keep, &context->config.ignored_paths, name);
            cp_push(keep, &context->config.ignored, cp_canonical_name(keep, name));
        }
    }
}
