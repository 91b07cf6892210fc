#include "resolve/plan.h"

#include "resolve/choice.h"

typedef struct planner {
    cp_resolver *resolver;
    cp_map steps; /* By soname, as the loader knows them. */
    /* Each cp_dependency outlasts an attempt, so that the next binds a file that serves every user.
     */
    cp_map needs;
    bool must_retry;
    int depth;
} planner;

static cp_step *add_step(planner *plan, cp_candidate *library, const char *soname,
                         bool is_optional);

static void link_steps(planner *plan, cp_step *user, cp_step *step, bool is_optional) {
    /* An open step is an ancestor. The loader closes such a cycle by itself. */
    if (!step || step->is_open || (step->reason && is_optional))
        return;
    if (!is_optional)
        step->is_optional = false;
    if (!user->reason)
        user->reason = step->reason;
    CP_EACH(const cp_step, earlier, &user->before) {
        if (earlier == step)
            return;
    }
    cp_push(plan->resolver->arena, &user->before, step);
}

static void fail(planner *plan, cp_step *user, const char *soname, const char *reason) {
    if (!user->reason)
        user->reason = cp_phrase(plan->resolver->arena, "%s needs %s, and %s", user->library->path,
                                 soname, reason);
}

/* Returns whether `user` is new to this need. */
static bool add_user(cp_arena *arena, cp_dependency *need, cp_candidate *user) {
    CP_EACH(const cp_candidate, earlier, &need->users) {
        if (cp_equal(earlier->path, user->path))
            return false;
    }
    cp_push(arena, &need->users, user);
    return true;
}

static void plan_driver(planner *plan, cp_step *user, const cp_component *component,
                        const char *soname) {
    cp_resolver *resolver = plan->resolver;
    if (resolver->config->driver)
        return;
    cp_search *everywhere = cp_search_everywhere(resolver, component);
    cp_step *step = cp_map_get(&plan->steps, soname);
    cp_candidate *driver = step ? NULL : cp_choose(resolver, everywhere);
    const cp_candidate *rejected = everywhere ? cp_at(&everywhere->candidates, 0) : NULL;
    if (step || driver)
        link_steps(plan, user, step ? step : add_step(plan, driver, soname, false), false);
    else if (rejected)
        fail(plan, user, soname,
             cp_phrase(resolver->arena, "the NVIDIA driver's %s is rejected: %s", rejected->path,
                       rejected->reason));
    else
        fail(plan, user, soname, "no NVIDIA driver is installed");
}

static void plan_dependency(planner *plan, cp_step *user, const cp_component *component,
                            const char *soname) {
    cp_resolver *resolver = plan->resolver;
    cp_dependency *need = cp_map_get(&plan->needs, soname);
    if (!need && (need = CP_NEW(resolver->arena, cp_dependency)) != NULL) {
        *need = (cp_dependency){.component = component, .soname = soname};
        cp_map_add(resolver->arena, &plan->needs, soname, need);
    }
    if (!need)
        return;
    cp_step *step = cp_map_get(&plan->steps, soname);
    cp_candidate *bound = step ? step->library : cp_loaded_owner(resolver, component, soname);
    const char *reason = bound ? cp_cannot_serve(resolver, bound, user->library, soname) : NULL;
    bool is_new_user = add_user(resolver->arena, need, user->library);
    if (reason && cp_module_named(resolver->machine, soname)) {
        const cp_candidate *wanted = cp_provider_for(resolver, need);
        fail(plan, user, soname,
             cp_phrase(resolver->arena, "the copy that is already loaded%s does not fit: %s",
                       wanted ? cp_concat(resolver->arena, " in place of ", wanted->path, "") : "",
                       reason));
        return;
    }
    if (reason) {
        plan->must_retry |= is_new_user;
        fail(plan, user, soname, reason);
        return;
    }
    if (!bound) {
        need->reason = NULL;
        need->favourite = cp_is_listed(component)
                              ? cp_choose(resolver, cp_search_for(resolver, component))
                              : NULL;
        bound = cp_provider_for(resolver, need);
    }
    if (bound)
        link_steps(plan, user, step ? step : add_step(plan, bound, soname, false), false);
    else if (need->reason && cp_is_listed(component))
        fail(plan, user, soname, need->reason);
}

/* A library that is opened by its soname at run time, if at all. */
static void plan_opened(planner *plan, cp_step *user, cp_candidate *library, bool is_optional) {
    cp_resolver *resolver = plan->resolver;
    const char *soname = cp_soname_of(resolver->machine, library);
    cp_step *step = cp_map_get(&plan->steps, soname);
    cp_candidate *loaded = step ? NULL : cp_loaded_owner(resolver, library->component, soname);
    if (!step && (loaded || cp_is_usable(resolver, library)))
        step = add_step(plan, loaded ? loaded : library, soname, is_optional);
    link_steps(plan, user, step, is_optional);
}

/* The set's copy, unless that is of another major than its user. */
static cp_candidate *copy_to_open(cp_resolver *resolver, cp_candidate *user, const char *name) {
    cp_search *search = cp_search_for(resolver, cp_component_named(CUPATH_LIB, name));
    cp_candidate *choice = cp_choose(resolver, search);
    if (!choice || cp_majors_agree(resolver->machine, user, choice))
        return choice;
    CP_EACH_CANDIDATE(resolver, candidate, search) {
        if (cp_is_usable(resolver, candidate) &&
            cp_majors_agree(resolver->machine, user, candidate))
            return candidate;
    }
    return NULL;
}

/* Other makers' libraries that the loader would not find, each after those that it needs. */
static void list_preloads(planner *plan, const cp_object *user, cp_vector *paths) {
    CP_EACH(const cp_binding, binding, &user->bindings) {
        if (!binding->is_first || cp_map_get(&plan->steps, binding->name))
            continue;
        list_preloads(plan, binding->provider, paths);
        if (binding->is_off_path)
            cp_push(plan->resolver->arena, paths, binding->provider->file->path);
    }
}

/* dlopen() expands $LIB and its like, and would take a file that was never checked. */
static const char *misread_path(cp_resolver *resolver, const char *path) {
    bool is_doubtful = false;
    if (CP_PER_OS(!strchr(path, '$'), true))
        return NULL;
    const char *read = cp_expand_entry(resolver->machine, path, (cp_bases){0}, &is_doubtful);
    return read && cp_equal(read, path)
               ? NULL
               : cp_phrase(resolver->arena, "the loader would expand the $ in %s", path);
}

static cp_step *add_step(planner *plan, cp_candidate *library, const char *soname,
                         bool is_optional) {
    cp_resolver *resolver = plan->resolver;
    cp_step *step = CP_NEW(resolver->arena, cp_step);
    if (!step || !cp_map_add(resolver->arena, &plan->steps, soname, step))
        return NULL;
    bool is_loaded = cp_is_loaded(library);
    *step = (cp_step){.library = library,
                      .soname = soname,
                      .reason = is_loaded ? NULL : misread_path(resolver, library->path),
                      .is_loaded = is_loaded,
                      .is_optional = is_optional,
                      .is_open = plan->depth < 2 * CP_DEEPEST};
    /* Verdicts limit the depth too, but not through loaded libraries or those judged before. */
    if (!step->is_open) {
        step->reason = "dependencies are nested over 64 deep";
        return step;
    }
    plan->depth++;
    CP_EACH(const char, needed, &cp_binary_of(resolver->machine, library)->needed) {
        const cp_component *component = cp_dependency_named(resolver, library, needed);
        cp_candidate *owner =
            component && is_loaded ? cp_loaded_owner(resolver, component, needed) : NULL;
        if (owner)
            plan_opened(plan, step, owner, true);
        else if (component && !is_loaded && component->product->flags & CP_DRIVER)
            plan_driver(plan, step, component, needed);
        else if (component && !is_loaded)
            plan_dependency(plan, step, component, needed);
    }
    cp_link_map map =
        CP_IS_WINDOWS && !is_loaded ? cp_map_library(resolver, library) : (cp_link_map){0};
    if (map.root)
        list_preloads(plan, map.root, &step->preloads);
    CP_EACH_WORD(resolver->arena, name, library->component->opens) {
        cp_candidate *opened = copy_to_open(resolver, library, name);
        if (opened)
            plan_opened(plan, step, opened, true);
    }
    CP_EACH(cp_candidate, part, cp_parts_of(resolver->machine, library)) {
        plan_opened(plan, step, part, is_loaded || !cp_is_required_part(resolver->machine, part));
    }
    plan->depth--;
    step->is_open = false;
    return step;
}

/* The loader would take this copy without a word, and later users would bind to the other. */
static const char *soname_conflict(cp_resolver *resolver, cp_candidate *library) {
    const char *soname = cp_soname_of(resolver->machine, library);
    cp_candidate *owner = cp_loaded_owner(resolver, library->component, soname);
    if (!owner || library->source == CUPATH_SOURCE_LOADED ||
        cp_majors_agree(resolver->machine, owner, library))
        return NULL;
    return cp_phrase(resolver->arena,
                     "%s is for CUDA %d, but %s, for CUDA %d, is already loaded as %s",
                     library->path, library->major, owner->path, owner->major, soname);
}

cp_vector cp_plan_all(cp_resolver *resolver, const cp_vector *libraries) {
    planner plan = {.resolver = resolver};
    cp_vector roots = {0};
    /* Each retry has added a user to some need, and there are only so many. */
    do {
        plan.steps = (cp_map){0};
        plan.must_retry = false;
        roots.count = 0;
        CP_EACH(cp_candidate, library, libraries) {
            const char *soname = cp_soname_of(resolver->machine, library);
            cp_step *root = cp_map_get(&plan.steps, soname);
            if (!root && (root = add_step(&plan, library, soname, false)) == NULL)
                return (cp_vector){0};
            const char *conflict = soname_conflict(resolver, library);
            root->reason = conflict ? conflict : root->reason;
            root->is_optional = false;
            cp_push(resolver->arena, &roots, root);
        }
    } while (plan.must_retry && !resolver->arena->fault);
    return roots;
}

cp_step *cp_plan(cp_resolver *resolver, cp_candidate *library) {
    cp_vector libraries = {0};
    cp_push(resolver->arena, &libraries, library);
    cp_vector roots = cp_plan_all(resolver, &libraries);
    return cp_at(&roots, 0);
}

void cp_list_steps(cp_arena *arena, cp_step *root, cp_vector *steps) {
    cp_map seen = {0};
    cp_push(arena, steps, root);
    CP_EACH(const cp_step, step, steps) {
        CP_EACH(const cp_step, earlier, &step->before) {
            if (cp_map_add(arena, &seen, earlier->soname, earlier))
                cp_push(arena, steps, earlier);
        }
    }
}
