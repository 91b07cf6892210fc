/* Whether a candidate is usable. For a library that takes a usable copy of each NVIDIA library that
 * it needs, and the loader's consent to the rest. */
#include "catalog/nvidia_names.h"
#include "resolve/verdict.h"
#include "sources/python.h"

/* A library that the catalog does not know is NVIDIA's only if it lies among theirs. */
static bool came_with(cp_machine *machine, const cp_candidate *user, const cp_component *row,
                      const char *soname) {
    cp_query query = {.component = row, .file_name = soname};
    const char *site = cp_site_of(machine, user);
    return cp_disk_is_file(
               machine, cp_join(machine->arena, cp_parent(machine->arena, user->file), soname)) ||
           cp_copies_around(machine, user, query).count ||
           (site && cp_copies_in(machine, query, CP_LAYOUT_WHEEL, site).count);
}

const cp_component *cp_dependency_named(cp_resolver *resolver, const cp_candidate *user,
                                        const char *soname) {
    /* The driver's own libraries are installed where the loader finds them. */
    if (user->component->product->flags & CP_DRIVER || cp_is_glibc_library(soname))
        return NULL;
    if (cp_is_nvidia_name(soname))
        return cp_row_for(resolver->arena, soname);
    const cp_component *row =
        cp_looks_like_nvidia(soname) ? cp_row_for(resolver->arena, soname) : NULL;
    return row && came_with(resolver->machine, user, row, soname) ? row : NULL;
}

static cp_link_map map_with(cp_resolver *resolver, cp_candidate *library, const char *soname,
                            cp_candidate *provider);

static const char *missing_symbol(cp_resolver *resolver, cp_candidate *provider, cp_candidate *user,
                                  const char *soname) {
    cp_inspection *giver = cp_inspect(resolver->machine, CUPATH_LIB, provider->file);
    cp_inspection *taker = cp_inspect(resolver->machine, CUPATH_LIB, user->file);
    const cp_vector *lacking = cp_imports_lacking(resolver->machine, taker, soname, giver);
    cp_link_map map =
        lacking->count ? map_with(resolver, user, soname, provider) : (cp_link_map){0};
    const char *symbol = cp_undefined_among(&map, lacking);
    return symbol ? symbol : cp_missing_version(resolver->machine, &taker->binary, soname, giver);
}

static const char *mismatch(cp_resolver *resolver, cp_candidate *provider, cp_candidate *user,
                            const char *soname) {
    cp_arena *arena = resolver->arena;
    if (!cp_is_usable(resolver, provider))
        return cp_phrase(arena, "%s is rejected: %s", provider->path, provider->reason);
    if (provider->source != CUPATH_SOURCE_LOADED &&
        !cp_equal(cp_soname_of(resolver->machine, provider), soname))
        return cp_phrase(arena, "%s is really %s", provider->path,
                         cp_soname_of(resolver->machine, provider));
    if (!cp_majors_agree(resolver->machine, user, provider))
        return cp_phrase(arena, "%s is for CUDA %d, not %d", provider->path, provider->major,
                         user->major);
    return NULL;
}

const char *cp_cannot_serve(cp_resolver *resolver, cp_candidate *provider, cp_candidate *user,
                            const char *soname) {
    const char *reason = mismatch(resolver, provider, user, soname);
    const char *symbol = reason ? NULL : missing_symbol(resolver, provider, user, soname);
    if (!symbol)
        return reason;
    return cp_phrase(resolver->arena, "%s takes the symbol %s from it, which %s (%s) lacks",
                     cp_label_of(resolver->machine, user), symbol,
                     cp_label_of(resolver->machine, provider), provider->path);
}

cp_candidate *cp_loaded_owner(cp_resolver *resolver, const cp_component *component,
                              const char *soname) {
    const cp_module *module = cp_module_named(resolver->machine, soname);
    return module
               ? cp_candidate_new(resolver->machine, component,
                                  cp_module_path(resolver->machine, module), CUPATH_SOURCE_LOADED)
               : NULL;
}

static bool goes_by(cp_resolver *resolver, const cp_candidate *candidate, const char *soname) {
    const char *name = cp_basename(candidate->path);
    /* The file is read only where its name leaves room for the soname. */
    return cp_equal(name, soname) || ((candidate->source <= CUPATH_SOURCE_OVERRIDE ||
                                       cp_after(name, soname) || cp_after(soname, name)) &&
                                      cp_equal(cp_soname_of(resolver->machine, candidate), soname));
}

static bool meets(cp_resolver *resolver, cp_dependency *need, cp_candidate *provider) {
    if (!provider || !goes_by(resolver, provider, need->soname))
        return false;
    CP_EACH(cp_candidate, user, &need->users) {
        const char *reason = (need->ignores_symbols ? mismatch : cp_cannot_serve)(
            resolver, provider, user, need->soname);
        if (reason && !need->reason) {
            need->reason = reason;
            need->lacking_foreign = provider->lacking_foreign;
        }
        if (reason)
            return false;
    }
    return true;
}

/* The file of that name in `dir`. There is one candidate for each path, so that cycles close. */
static cp_candidate *neighbour(cp_resolver *resolver, const cp_dependency *need,
                               const cp_candidate *user, const char *dir) {
    const char *path = cp_join(resolver->arena, dir, need->soname);
    cp_candidate *found = cp_map_get(&resolver->neighbours, path);
    if (found || !cp_disk_has_entry(resolver->machine, path))
        return found;
    found = cp_candidate_new(resolver->machine, need->component, path,
                             user->source == CUPATH_SOURCE_LOADED ? CUPATH_SOURCE_INFERRED
                                                                  : user->source);
    if (found) {
        found->variable = user->variable;
        cp_map_add(resolver->arena, &resolver->neighbours, path, found);
    }
    return found;
}

static cp_candidate *fellow_part(cp_resolver *resolver, cp_candidate *user, const char *soname) {
    if (!user->whole)
        return NULL;
    if (goes_by(resolver, user->whole, soname))
        return user->whole;
    CP_EACH(cp_candidate, part, cp_parts_of(resolver->machine, user->whole)) {
        if (cp_equal(cp_basename(part->path), soname))
            return part;
    }
    return NULL;
}

cp_candidate *cp_provider_for(cp_resolver *resolver, cp_dependency *need) {
    cp_candidate *user = cp_at(&need->users, 0);
    cp_search *search = cp_search_for(resolver, need->component);
    cp_candidate *found = cp_override_of(resolver, search);
    if (!user)
        return NULL;
    if (found && !cp_is_usable(resolver, found) && found->flaw != CP_FLAW_EXCLUDED) {
        need->reason = cp_phrase(resolver->arena, "%s=%s cannot be used: %s", found->variable,
                                 found->path, found->reason);
        return NULL;
    }
    if (found && goes_by(resolver, found, need->soname))
        return meets(resolver, need, found) ? found : NULL;
    if ((found = fellow_part(resolver, user, need->soname)) != NULL)
        return meets(resolver, need, found) ? found : NULL;

    const char *own_dir = cp_parent(resolver->arena, user->file);
    bool is_kin =
        need->component->product == user->component->product || !cp_is_listed(need->component);
    if (is_kin && meets(resolver, need, found = neighbour(resolver, need, user, own_dir)))
        return found;
    if (meets(resolver, need, need->favourite))
        return need->favourite;
    CP_EACH_CANDIDATE(resolver, candidate, search) {
        if (meets(resolver, need, candidate))
            return candidate;
    }
    /* No source reaches it, but the library's own run path may. */
    if (meets(resolver, need, found = neighbour(resolver, need, user, own_dir)))
        return found;
    cp_vector dirs =
        cp_run_path_dirs(resolver->machine, cp_binary_of(resolver->machine, user), user->file);
    CP_EACH(const char, dir, &dirs) {
        if (meets(resolver, need, found = neighbour(resolver, need, user, dir)))
            return found;
    }
    if (!need->reason)
        need->reason = "no copy was found";
    return NULL;
}

/* The loaded owner of the soname if that serves, else a copy on disk. */
static cp_candidate *provider_of(cp_resolver *resolver, cp_candidate *user, cp_dependency *need) {
    cp_push(resolver->arena, &need->users, user);
    cp_candidate *loaded = cp_loaded_owner(resolver, need->component, need->soname);
    if (loaded &&
        !(need->ignores_symbols ? mismatch : cp_cannot_serve)(resolver, loaded, user, need->soname))
        return loaded;
    return cp_provider_for(resolver, need);
}

/* Tells the loader which files cupath would load by their paths. */
typedef struct supplier {
    cp_resolver *resolver;
    cp_candidate *library;
    cp_map chosen;   /* The candidate for each soname that has one. */
    cp_map supplied; /* The same by path, and the library itself. */
} supplier;

/* To keep the working directory out, Windows' cp_os_load() gives up PATH as well, where
 * zlibwapi.dll is meant to be. Conda keeps the C++ runtime in an environment's top directory. */
static const char *beyond_windows_search(const supplier *source, const char *name) {
    cp_machine *machine = source->resolver->machine;
    cp_arena *arena = machine->arena;
    const char *root = cp_root_of(machine, source->library);
    cp_vector dirs = {0};
    cp_push(arena, &dirs, root ? cp_join(arena, root, "bin") : NULL);
    cp_push(arena, &dirs, cp_conda_prefix_around(arena, root));
    cp_push(arena, &dirs,
            cp_site_of(machine, source->library) ? cp_python_of(machine)->prefix : NULL);
    CP_EACH(const char, dir, cp_library_path(machine)) {
        cp_push(arena, &dirs, dir);
    }
    CP_EACH(const char, dir, &dirs) {
        const char *path = cp_join(arena, dir, name);
        if (cp_disk_is_file(machine, path) &&
            cp_inspect(machine, CUPATH_LIB, path)->flaw != CP_FLAW_PROCESSOR)
            return path;
    }
    return NULL;
}

static const char *supply(void *data, const cp_binding *request, const cp_pick *pick) {
    supplier *source = data;
    cp_resolver *resolver = source->resolver;
    cp_candidate *user = cp_map_get(&source->supplied, request->user->file->path);
    cp_dependency need = {.component =
                              cp_dependency_named(resolver, source->library, request->name),
                          .soname = request->name,
                          .ignores_symbols = true};
    /* A missing driver rejects nothing. */
    if (need.component && need.component->product->flags & CP_DRIVER)
        return "";
    cp_candidate *copy = cp_map_get(&source->chosen, request->name);
    if (!copy && user && need.component)
        copy = provider_of(resolver, user, &need);
    if (!copy)
        return CP_IS_WINDOWS && !pick->file ? beyond_windows_search(source, request->name) : NULL;
    cp_map_add(resolver->arena, &source->supplied, copy->file, copy);
    return cp_is_loaded(copy) ? NULL : copy->file;
}

static cp_link_map map_by(supplier *source) {
    cp_machine *machine = source->resolver->machine;
    cp_link_map map = {
        .loader = {.machine = machine, .is_running = true}, .supply = supply, .supplier = source};
    cp_map_add(machine->arena, &source->supplied, source->library->file, source->library);
    cp_map_file(&map, cp_inspect(machine, CUPATH_LIB, source->library->file));
    map.supplier = NULL;
    return map;
}

static cp_link_map map_with(cp_resolver *resolver, cp_candidate *library, const char *soname,
                            cp_candidate *provider) {
    supplier source = {.resolver = resolver, .library = library};
    cp_map_add(resolver->arena, &source.chosen, soname, provider);
    return map_by(&source);
}

cp_link_map cp_map_library(cp_resolver *resolver, cp_candidate *library) {
    return map_by(&(supplier){.resolver = resolver, .library = library});
}

/* The copies that cupath supplies have verdicts of their own, so only the loader's picks count. */
static const char *loaders_objection(supplier *source) {
    cp_arena *arena = source->resolver->arena;
    cp_link_map map = map_by(source);
    CP_EACH(const cp_binding, binding, &map.bindings) {
        bool is_judged =
            binding->provider && cp_map_get(&source->supplied, binding->provider->file->path);
        const char *reason = is_judged ? NULL : cp_why_not_bound(&map, binding);
        if (!reason)
            continue;
        source->library->lacking_foreign = binding->name;
        for (const cp_binding *step = binding; step; step = step->user->brought_by)
            reason = cp_phrase(arena, "%s needs %s, and %s",
                               step->user == map.root ? "it" : step->user->file->path, step->name,
                               reason);
        return reason;
    }
    CP_EACH(const cp_object, object, &map.objects) {
        const char *reason = cp_why_not_linked(&map, object);
        if (reason)
            return reason;
    }
    return NULL;
}

/* Why one of its dependencies cannot be met, or NULL. A missing driver does not count. */
static const char *unmet_dependency(cp_resolver *resolver, cp_candidate *library) {
    supplier source = {.resolver = resolver, .library = library};
    const cp_binary *binary = cp_binary_of(resolver->machine, library);
    CP_EACH(const char, soname, &binary->needed) {
        cp_dependency need = {.component = cp_dependency_named(resolver, library, soname),
                              .soname = soname};
        if (!need.component || need.component->product->flags & CP_DRIVER)
            continue;
        cp_candidate *provider = provider_of(resolver, library, &need);
        if (provider)
            cp_map_add(resolver->arena, &source.chosen, soname, provider);
        /* A name can look like NVIDIA's and still be anybody's. */
        if (provider || !need.reason ||
            (!cp_is_listed(need.component) && !library->whole &&
             cp_loader_gives(resolver->machine, soname)))
            continue;
        library->lacking = need.component;
        library->lacking_foreign = need.lacking_foreign;
        return cp_phrase(resolver->arena, "it needs %s, and %s", soname, need.reason);
    }
    return loaders_objection(&source);
}

void cp_reject(cp_resolver *resolver, cp_candidate *candidate, cp_flaw flaw, const char *reason) {
    candidate->flaw = flaw;
    candidate->reason = reason;
    if (resolver->config->debug)
        cp_os_write_debug(cp_phrase(resolver->arena, "rejected %s: %s", candidate->path, reason));
}

/* What is wrong with its required parts, or NULL. */
static const char *missing_part(cp_resolver *resolver, cp_candidate *library) {
    const char *reason = NULL;
    CP_EACH(cp_candidate, part, cp_parts_of(resolver->machine, library)) {
        if (!cp_is_required_part(resolver->machine, part))
            continue;
        if (cp_is_usable(resolver, part))
            return NULL;
        library->lacking_foreign = part->lacking_foreign;
        reason = cp_phrase(resolver->arena, "its part %s cannot work: %s", cp_basename(part->path),
                           part->reason);
    }
    return reason ? reason
                  : cp_phrase(resolver->arena, "its part %s is not beside it",
                              cp_required_part_name(resolver->machine, library));
}

static void judge(cp_resolver *resolver, cp_candidate *candidate) {
    const char *reason;
    cp_flaw flaw = cp_own_flaw(resolver->machine, candidate, &reason);
    if (flaw)
        cp_reject(resolver, candidate, flaw, reason);
    else if (candidate->component->kind != CUPATH_LIB || cp_is_loaded(candidate))
        return;
    else if (candidate->component->required_parts && (reason = missing_part(resolver, candidate)))
        cp_reject(resolver, candidate, CP_FLAW_PART, reason);
    else if ((reason = unmet_dependency(resolver, candidate)) != NULL)
        cp_reject(resolver, candidate, CP_FLAW_DEPENDENCY, reason);
}

bool cp_is_usable(cp_resolver *resolver, cp_candidate *candidate) {
    /* In a cycle of dependencies, each member may assume that the others are usable. */
    if (candidate->progress == CP_BEING_JUDGED)
        candidate->progress = CP_ASSUMED_USABLE;
    if (candidate->progress != CP_UNJUDGED)
        return !candidate->flaw;
    candidate->progress = CP_BEING_JUDGED;
    cp_vector *passed = &resolver->passed;
    size_t earlier = passed->count;
    if (++resolver->depth > CP_DEEPEST)
        cp_reject(resolver, candidate, CP_FLAW_DEPENDENCY, "dependencies are nested over 32 deep");
    else
        judge(resolver, candidate);
    /* Candidates that assumed this one was usable lose their cached verdict. */
    while (candidate->flaw && candidate->progress == CP_ASSUMED_USABLE && passed->count > earlier)
        ((cp_candidate *)passed->items[--passed->count])->progress = CP_UNJUDGED;
    candidate->progress = CP_JUDGED;
    if (--resolver->depth == 0)
        passed->count = 0;
    else if (!candidate->flaw)
        cp_push(resolver->arena, passed, candidate);
    return !candidate->flaw;
}
