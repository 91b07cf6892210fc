/* The part of a map that concerns CUDA, as a tree that outlives the check. */
#include "check/check.h"

struct cupath_node {
    const char *name, *path, *route, *problem;
    cp_vector dependencies;
};

static const char *problem_of(const cp_subject *subject, const cp_binding *binding) {
    CP_EACH(const cp_problem, problem, &subject->problems) {
        if (problem->binding == binding)
            return cp_problem_label(problem);
    }
    return NULL;
}

static cupath_node *copy_node(cp_arena *arena, cupath_node draft) {
    draft.name = cp_copy(arena, draft.name);
    draft.path = cp_native_path(arena, cp_copy(arena, draft.path));
    return cp_duplicate(arena, &draft, sizeof draft);
}

/* To be in a tree is no verdict, so a library that may be a new one of NVIDIA's is shown too. */
static bool may_concern_cuda(const char *name) {
    return cp_is_nvidia_name(name) || cp_looks_like_nvidia(cp_basename(name));
}

static cp_vector branches_of(const cp_subject *subject, const cp_object *user, cp_arena *arena) {
    cp_vector branches = {0};
    CP_EACH(const cp_binding, binding, &user->bindings) {
        const cp_object *provider = binding->provider;
        cupath_node draft = {.name = binding->name, .problem = problem_of(subject, binding)};
        if (provider) {
            draft.path = provider->file->path;
            draft.route = binding->is_first ? provider->route : "loaded";
        }
        if (binding->is_left_out)
            draft.route = "driver";
        if (provider && binding->is_first)
            draft.dependencies = branches_of(subject, provider, arena);
        if (draft.problem || draft.dependencies.count || may_concern_cuda(draft.name))
            cp_push(arena, &branches, copy_node(arena, draft));
    }
    return branches;
}

cupath_node *cp_tree_of(const cp_subject *subject, cp_arena *arena) {
    const char *path = subject->file->path;
    return copy_node(arena,
                     (cupath_node){.name = cp_basename(path),
                                   .path = path,
                                   .dependencies = branches_of(subject, subject->map.root, arena)});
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
