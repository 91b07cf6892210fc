#include "packages/nodes.h"

#include "catalog/frameworks.h"
#include "catalog/hardware.h"
#include "catalog/targets.h"
#include "judge/listed.h"
#include "judge/needs.h"
#include "machine/nodes.h"
#include "report/outcome.h"

static void add_node(cp_arena *arena, cp_vector *nodes, const cp_vector *gpus, int driver) {
    cp_push(arena, nodes, CP_MAKE(arena, cp_node, 0, driver));
    CP_EACH(const cp_gpu, gpu, gpus) {
        cp_push(arena, nodes, CP_MAKE(arena, cp_node, gpu->architecture, driver));
    }
}

static int branch_of(const cp_stated_node *node) {
    return cp_version_parse(node->driver).number[0];
}

static void list_gpus_of_fleet(cp_machine *machine, cp_vector *gpus) {
    CP_EACH(const cp_stated_node, node, &machine->config->nodes) {
        CP_EACH(const cp_gpu, gpu, &node->gpus) {
            bool is_new = true;
            CP_EACH(const cp_gpu, earlier, gpus) {
                is_new &= earlier->architecture != gpu->architecture;
            }
            cp_push(machine->arena, gpus, is_new ? gpu : NULL);
        }
    }
}

cp_vector cp_gpus_to_suit(cp_resolver *resolver) {
    if (!cp_is_fleet(resolver->config))
        return cp_deciding_gpus(resolver);
    cp_vector gpus = {0};
    cp_extend(resolver->arena, &gpus,
              *cp_remembered_list(resolver->machine, "GPUs of the fleet", list_gpus_of_fleet));
    return gpus;
}

int cp_driver_to_suit(cp_resolver *resolver) {
    if (!cp_is_fleet(resolver->config))
        return cp_driver_branch(resolver);
    int oldest = 0;
    CP_EACH(const cp_stated_node, node, &resolver->config->nodes) {
        int branch = branch_of(node);
        if (branch && (!oldest || branch < oldest))
            oldest = branch;
    }
    return oldest;
}

/* A build asks for a least driver and for certain GPUs, each whatever the other is. So the oldest
 * driver with each GPU stands for the whole fleet. */
cp_vector cp_nodes_of(cp_resolver *resolver) {
    cp_vector gpus = cp_gpus_to_suit(resolver), nodes = {0};
    add_node(resolver->arena, &nodes, &gpus, cp_driver_to_suit(resolver));
    return nodes;
}

static bool suits_all(const cp_vector *nodes, int major) {
    cp_requirements needed = cp_requirements_of(major);
    CP_EACH(const cp_node, node, nodes) {
        if ((node->driver && node->driver < needed.oldest_driver) ||
            (node->gpu && (node->gpu < needed.oldest_gpu ||
                           cp_first_release_for_gpu(node->gpu).number[0] > major)))
            return false;
    }
    return true;
}

unsigned cp_platform_of(const cp_machine *machine) {
    const char *processor = cp_processor_of(machine)->name;
    if (cp_equal(processor, "x86_64"))
        return CP_PER_OS(CP_LINUX_X86_64, CP_WINDOWS_X86_64);
    return !CP_IS_WINDOWS && cp_equal(processor, "aarch64") ? CP_LINUX_AARCH64 : 0;
}

bool cp_runs_major(const cp_subject *package, int major) {
    cp_vector nodes = cp_nodes_of(package->resolver);
    return suits_all(&nodes, major) && !cp_cannot_run(package->resolver, major);
}

int cp_newest_major_for(const cp_subject *package) {
    for (int major = cp_newest_major(); cp_requirements_of(major).major; major--) {
        if (cp_runs_major(package, major))
            return major;
    }
    return 0;
}

/* NULL where the tables lack it. */
static const cp_framework_build *build_of(const cp_subject *package) {
    if (package->listed)
        return package->listed->published.build;
    if (!package->row->builds ||
        cp_conda_package_of(package->machine, package->distribution, false))
        return NULL;
    return cp_published_as(package->row, cp_platform_of(package->machine),
                           package->distribution->version, package->release)
        .build;
}

bool cp_misses_a_node(const cp_subject *package) {
    if (!cp_is_fleet(package->resolver->config) || !package->release.count)
        return false;
    const cp_framework_build *build = build_of(package);
    cp_vector gpus = cp_gpus_to_suit(package->resolver);
    CP_EACH(const cp_gpu, gpu, &gpus) {
        if (build && build->gpus[0] && gpu->architecture &&
            !cp_has_code_for(build, gpu->architecture))
            return true;
    }
    return !cp_runs_major(package, cp_major_of_package(package));
}

const char *cp_hardware_phrase(const cp_resolver *resolver) {
    return cp_is_fleet(resolver->config) ? "every node" : "this machine";
}

/* ---- Where no build suits them all ---- */

/* A build, with the names of the nodes that it suits and of the others. */
typedef struct split {
    const char *build;
    cp_vector suited, apart;
} split;

static const char *words_for(cp_arena *arena, const char *builds, const split *best) {
    return cp_format(
        arena, "No %s suits all the nodes. Set %s apart, in another environment: %s suits %s.",
        builds, cp_first_few(arena, &best->apart), best->build, cp_first_few(arena, &best->suited));
}

static bool offers(const cp_vector *choices, const cp_framework_build *build) {
    CP_EACH(const cp_build_choice, choice, choices) {
        if (choice->build == build)
            return true;
    }
    return false;
}

static const char *work_out_split(cp_resolver *resolver, cp_build_request request) {
    cp_arena *arena = resolver->arena;
    const cp_vector *nodes = &resolver->config->nodes;
    const char *name = cp_copy_n(arena, request.row->names, strcspn(request.row->names, " "));
    cp_vector choices_by_node = {0};
    /* The installed build may be the one to keep for most. */
    request.installed_cuda = (cp_version){0};
    CP_EACH(const cp_stated_node, node, nodes) {
        request.nodes = (cp_vector){0};
        add_node(arena, &request.nodes, &node->gpus, branch_of(node));
        cp_vector choices = cp_suitable_builds(arena, &request);
        cp_push(arena, &choices_by_node, cp_duplicate(arena, &choices, sizeof choices));
    }
    request.nodes = (cp_vector){0};
    cp_vector all = cp_suitable_builds(arena, &request);
    split best = {0};
    CP_EACH(const cp_build_choice, choice, &all) {
        split tried = {.build = cp_format(arena, "%s %s for CUDA %s", name, choice->newest->version,
                                          choice->build->cuda)};
        for (size_t index = 0; index < choices_by_node.count; index++) {
            const cp_stated_node *node = nodes->items[index];
            bool suits = offers(choices_by_node.items[index], choice->build);
            cp_push(arena, suits ? &tried.suited : &tried.apart, node->name);
        }
        if (tried.suited.count > best.suited.count)
            best = tried;
    }
    if (all.count && !best.suited.count)
        return cp_format(arena, "No build of %s suits any of the nodes.", name);
    return best.apart.count ? words_for(arena, cp_concat(arena, "build of ", name, ""), &best) : "";
}

const char *cp_nodes_to_set_apart(cp_resolver *resolver, cp_build_request request) {
    if (!cp_is_fleet(resolver->config))
        return NULL;
    /* Every node that fails asks, and the answer is the same. */
    cp_map *known = cp_memory(resolver->machine, "nodes to set apart");
    const char *words = cp_map_get(known, request.row->names);
    if (!words) {
        words = work_out_split(resolver, request);
        cp_map_add(resolver->arena, known, request.row->names, words);
    }
    return *words ? words : NULL;
}

const char *cp_nodes_apart_by_major(cp_resolver *resolver) {
    cp_arena *arena = resolver->arena;
    split best = {0};
    for (int major = cp_newest_major(); cp_requirements_of(major).major; major--) {
        split tried = {.build = cp_format(arena, "CUDA %d", major)};
        CP_EACH(const cp_stated_node, node, &resolver->config->nodes) {
            cp_vector own = {0};
            add_node(arena, &own, &node->gpus, branch_of(node));
            cp_push(arena, suits_all(&own, major) ? &tried.suited : &tried.apart, node->name);
        }
        if (tried.suited.count > best.suited.count)
            best = tried;
    }
    return best.apart.count ? words_for(arena, "build", &best) : NULL;
}
