/* The part of a link map that concerns CUDA, as a tree that outlives the check. */
#include "check/check.h"

struct cupath_node {
    const char *name, *path, *route, *problem;
    cupath_severity severity;
    int static_runtime;
    cp_vector targets, gpus, dependencies;
};

typedef struct drawing {
    const cp_attempt *attempt;
    cp_arena *arena;
} drawing;

static void note_problem(cupath_node *node, const cp_problem *problem) {
    if (cp_problem_label(problem) && (!node->problem || problem->severity > node->severity)) {
        node->problem = cp_problem_label(problem);
        node->severity = problem->severity;
    }
}

/* NVIDIA's libraries have thousands of headers, which tell little. They are read only on request.
 */
static void describe_file(const drawing *tree, const cp_object *object, bool is_first,
                          cupath_node *node) {
    const cp_subject *subject = tree->attempt->subject;
    cp_machine *machine = subject->machine;
    node->path = cp_native_path(tree->arena, cp_copy(tree->arena, object->file->path));
    CP_EACH(const cp_problem, problem, &tree->attempt->problems) {
        if (is_first && !problem->need->binding && problem->need->object == object)
            note_problem(node, problem);
    }
    if (object->is_loaded)
        return;
    if (!cp_as_nvidia_library(machine, object->file) ||
        (subject->is_named_file && !object->depth)) {
        node->targets = cp_target_names(tree->arena, cp_kernels_of(machine, object->file));
        node->static_runtime = cp_static_runtime_of(machine, object->file);
    }
    CP_EACH(const cp_gpu, gpu, &subject->judge->gpus) {
        cupath_gpu_fit fit = cp_judge_on_gpu(machine, object->file, gpu->architecture,
                                             cp_driver_branch(subject->resolver))
                                 .fit;
        if (fit != CUPATH_GPU_NO_CODE)
            cp_push(tree->arena, &node->gpus,
                    CP_MAKE(tree->arena, cp_gpu_result, gpu->architecture, fit));
    }
}

/* To be in a tree is no verdict, so a library that may be a new one of NVIDIA's is shown too. */
static bool is_shown(const cupath_node *node) {
    return node->problem || node->dependencies.count || node->targets.count ||
           node->static_runtime || cp_is_nvidia_name(node->name) ||
           cp_looks_like_nvidia(cp_basename(node->name));
}

static cp_vector branches_of(const drawing *tree, const cp_object *user) {
    cp_vector branches = {0};
    CP_EACH(const cp_binding, binding, &user->bindings) {
        const cp_object *provider = binding->provider;
        cupath_node draft = {.name = cp_copy(tree->arena, binding->name)};
        CP_EACH(const cp_problem, problem, &tree->attempt->problems) {
            if (problem->need->binding == binding)
                note_problem(&draft, problem);
        }
        if (provider) {
            describe_file(tree, provider, binding->is_first, &draft);
            draft.route = binding->is_first ? provider->route : "loaded";
        }
        if (binding->is_left_out)
            draft.route = "driver";
        if (provider && binding->is_first)
            draft.dependencies = branches_of(tree, provider);
        if (is_shown(&draft))
            cp_push(tree->arena, &branches, cp_duplicate(tree->arena, &draft, sizeof draft));
    }
    return branches;
}

cupath_node *cp_tree_of(const cp_attempt *attempt, cp_arena *arena) {
    if (!attempt->map.root)
        return NULL;
    drawing tree = {attempt, arena};
    cupath_node draft = {.name = cp_copy(arena, cp_basename(attempt->file->path)),
                         .dependencies = branches_of(&tree, attempt->map.root)};
    describe_file(&tree, attempt->map.root, true, &draft);
    bool has_content = attempt->subject->is_named_file || draft.dependencies.count ||
                       draft.targets.count || draft.static_runtime || draft.problem;
    return has_content ? cp_duplicate(arena, &draft, sizeof draft) : NULL;
}

int cp_gpu_result_at(const cp_vector *results, size_t index, cupath_gpu_fit *fit) {
    const cp_gpu_result *result = cp_at(results, index);
    if (fit)
        *fit = result ? result->fit : CUPATH_GPU_NO_CODE;
    return result ? result->gpu : 0;
}

const char *cupath_node_name(const cupath_node *node) {
    return node->name;
}

const char *cupath_node_path(const cupath_node *node) {
    return node->path;
}

const char *cupath_node_route(const cupath_node *node) {
    return node->route;
}

const char *cupath_node_problem(const cupath_node *node) {
    return node->problem;
}

const cupath_node *cupath_node_dependency(const cupath_node *node, size_t index) {
    return cp_at(&node->dependencies, index);
}

cupath_severity cupath_node_severity(const cupath_node *node) {
    return node->severity;
}

const char *cupath_node_target(const cupath_node *node, size_t index) {
    return cp_at(&node->targets, index);
}

int cupath_node_static_runtime(const cupath_node *node) {
    return node->static_runtime;
}

int cupath_node_gpu(const cupath_node *node, size_t index, cupath_gpu_fit *fit) {
    return cp_gpu_result_at(&node->gpus, index, fit);
}

const char *cupath_gpu_fit_name(cupath_gpu_fit fit) {
    static const char *const names[] = {"none",    "supported", "native", "jit",
                                        "unknown", "partial",   "fails"};
    return (size_t)fit < CP_COUNT(names) ? names[fit] : NULL;
}
