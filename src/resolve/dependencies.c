/* Meets a library's dependencies on other NVIDIA libraries, down to the symbol. */
#include "resolve/facts.h"
#include "resolve/verdict.h"
#include "sources/loader.h"

const cp_component *cp_dependency_named(cp_survey *survey, const cp_candidate *user,
                                        const char *soname) {
    /* The driver's own libraries are installed where the loader finds them. */
    if (user->component->product->flags & CP_DRIVER || cp_is_glibc_library(soname))
        return NULL;
    const cp_component *listed = cp_library_of_file(soname);
    if (listed)
        return listed;
    return cp_looks_like_nvidia(soname) ? cp_unlisted_library(survey->arena, soname) : NULL;
}

/* How much of the library's name the symbol starts with: all of it, or 0. */
static size_t shared_name(const char *symbol, const char *soname) {
    const char *name = cp_after(soname, "lib");
    size_t length = name ? strcspn(name, ".") : 0;
    symbol += strspn(symbol, "_");
    for (size_t at = 0; at < length; at++) {
        if (cp_lower(symbol[at]) != cp_lower(name[at]))
            return 0;
    }
    return length;
}

/* Whether one of these libraries is named after `soname`'s, as cublasLt is after cublas. */
static bool has_namesake(const cp_vector *libraries, const char *soname) {
    CP_EACH(const char, other, libraries) {
        const char *name = cp_after(other, "lib");
        if (name && !cp_equal(other, soname) && shared_name(name, soname))
            return true;
    }
    return false;
}

/* A versioned import names its library. Any other could come from anywhere in the process, unless
 * it bears this library's name, as nvvmCreateProgram does, and no namesake might define it. */
static bool comes_from(const cp_import *import, const char *soname, bool is_name_shared) {
    if (import->need)
        return cp_equal(import->need->file, soname);
    return !is_name_shared && shared_name(import->name, soname);
}

static const char *missing_symbol(cp_survey *survey, cp_candidate *provider, cp_candidate *user,
                                  const char *soname) {
    cp_inspection *giver = cp_inspect(survey, CUPATH_LIB, provider->file);
    cp_inspection *taker = cp_inspect(survey, CUPATH_LIB, user->file);
    bool is_name_shared =
        has_namesake(&taker->binary.needed, soname) || has_namesake(&giver->binary.needed, soname);
    CP_EACH(const cp_import, import, cp_imports_of(survey, taker)) {
        if (comes_from(import, soname, is_name_shared) &&
            !cp_may_export(survey, giver, import->name))
            return import->name;
    }
    return cp_missing_version(survey, &taker->binary, soname, giver);
}

const char *cp_cannot_serve(cp_survey *survey, cp_candidate *provider, cp_candidate *user,
                            const char *soname) {
    cp_arena *arena = survey->arena;
    if (!cp_is_usable(survey, provider))
        return cp_phrase(arena, "%s is rejected: %s", provider->path, provider->reason);
    if (provider->source != CUPATH_SOURCE_LOADED &&
        !cp_equal(cp_soname_of(survey, provider), soname))
        return cp_phrase(arena, "%s is really %s", provider->path, cp_soname_of(survey, provider));
    if (!cp_majors_agree(survey, user, provider))
        return cp_phrase(arena, "%s is for CUDA %d, not %d", provider->path, provider->major,
                         user->major);
    const char *symbol = missing_symbol(survey, provider, user, soname);
    if (!symbol)
        return NULL;
    return cp_phrase(arena, "%s takes the symbol %s from it, which %s (%s) lacks",
                     cp_label_of(survey, user), symbol, cp_label_of(survey, provider),
                     provider->path);
}

cp_candidate *cp_loaded_owner(cp_survey *survey, const cp_component *component,
                              const char *soname) {
    const cp_module *module = cp_module_named(survey->machine, soname);
    return module ? cp_candidate_new(survey, component, cp_module_path(survey->machine, module),
                                     CUPATH_SOURCE_LOADED)
                  : NULL;
}

static bool goes_by(cp_survey *survey, const cp_candidate *candidate, const char *soname) {
    const char *name = cp_basename(candidate->path);
    /* The file is read only where its name leaves room for the soname. */
    return cp_equal(name, soname) || ((candidate->source <= CUPATH_SOURCE_OVERRIDE ||
                                       cp_after(name, soname) || cp_after(soname, name)) &&
                                      cp_equal(cp_soname_of(survey, candidate), soname));
}

static bool meets(cp_survey *survey, cp_need *need, cp_candidate *provider) {
    if (!provider || !goes_by(survey, provider, need->soname))
        return false;
    CP_EACH(cp_candidate, user, &need->users) {
        const char *problem = cp_cannot_serve(survey, provider, user, need->soname);
        if (problem && !need->problem) {
            need->problem = problem;
            need->lacking_foreign = provider->lacking_foreign;
        }
        if (problem)
            return false;
    }
    return true;
}

/* The file of that name in `dir`. There is one candidate for each path, so that cycles close. */
static cp_candidate *neighbour(cp_survey *survey, const cp_need *need, const cp_candidate *user,
                               const char *dir) {
    const char *path = cp_join(survey->arena, dir, need->soname);
    cp_candidate *found = cp_map_get(&survey->neighbours, path);
    if (found || !cp_disk_has_entry(survey->machine, path))
        return found;
    found = cp_candidate_new(survey, need->component, path,
                             user->source == CUPATH_SOURCE_LOADED ? CUPATH_SOURCE_INFERRED
                                                                  : user->source);
    if (found) {
        found->variable = user->variable;
        cp_map_add(survey->arena, &survey->neighbours, path, found);
    }
    return found;
}

static cp_candidate *fellow_part(cp_survey *survey, cp_candidate *user, const char *soname) {
    if (!user->whole)
        return NULL;
    if (goes_by(survey, user->whole, soname))
        return user->whole;
    CP_EACH(cp_candidate, part, cp_parts_of(survey, user->whole)) {
        if (cp_equal(cp_basename(part->path), soname))
            return part;
    }
    return NULL;
}

cp_candidate *cp_provider_for(cp_survey *survey, cp_need *need) {
    cp_candidate *user = cp_at(&need->users, 0);
    cp_search *search = cp_search_for(survey, need->component);
    cp_candidate *found = cp_override_of(survey, search);
    if (!user)
        return NULL;
    if (found && !cp_is_usable(survey, found) && found->flaw != CP_FLAW_EXCLUDED) {
        need->problem = cp_phrase(survey->arena, "%s=%s cannot be used: %s", found->variable,
                                  found->path, found->reason);
        return NULL;
    }
    if (found && goes_by(survey, found, need->soname))
        return meets(survey, need, found) ? found : NULL;
    if ((found = fellow_part(survey, user, need->soname)) != NULL)
        return meets(survey, need, found) ? found : NULL;

    const char *own_dir = cp_parent(survey->arena, user->file);
    bool is_kin =
        need->component->product == user->component->product || !cp_is_listed(need->component);
    if (is_kin && meets(survey, need, found = neighbour(survey, need, user, own_dir)))
        return found;
    if (meets(survey, need, need->favourite))
        return need->favourite;
    CP_EACH_CANDIDATE(survey, candidate, search) {
        if (meets(survey, need, candidate))
            return candidate;
    }
    /* No source reaches it, but the library's own run path may. */
    const cp_binary *binary = cp_binary_of(survey, user);
    cp_vector dirs = {0};
    cp_push(survey->arena, &dirs, own_dir);
    cp_run_path_dirs(survey->machine, binary->runpath ? binary->runpath : binary->rpath, user->file,
                     &dirs);
    CP_EACH(const char, dir, &dirs) {
        if (meets(survey, need, found = neighbour(survey, need, user, dir)))
            return found;
    }
    if (!need->problem)
        need->problem = "no copy was found";
    return NULL;
}

static const char *unmet(cp_survey *survey, cp_candidate *library, const char *soname) {
    cp_need need = {.component = cp_dependency_named(survey, library, soname), .soname = soname};
    if (!need.component) {
        const char *problem = cp_foreign_problem(survey, library, soname);
        library->lacking_foreign = problem ? soname : NULL;
        return problem;
    }
    if (need.component->product->flags & CP_DRIVER)
        return NULL;
    cp_candidate *loaded = cp_loaded_owner(survey, need.component, soname);
    if (loaded && !cp_cannot_serve(survey, loaded, library, soname))
        return NULL;
    cp_push(survey->arena, &need.users, library);
    if (cp_provider_for(survey, &need) || !need.problem)
        return NULL;
    /* A name can look like NVIDIA's and still be anybody's. */
    if (!cp_is_listed(need.component) && !library->whole &&
        !cp_foreign_problem(survey, library, soname))
        return NULL;
    library->lacking = need.component;
    library->lacking_foreign = need.lacking_foreign;
    return need.problem;
}

const char *cp_unmet_dependency(cp_survey *survey, cp_candidate *library) {
    CP_EACH(const char, soname, &cp_binary_of(survey, library)->needed) {
        const char *problem = unmet(survey, library, soname);
        if (problem)
            return cp_phrase(survey->arena, "it needs %s, and %s", soname, problem);
    }
    return NULL;
}
