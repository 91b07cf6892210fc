/* What goes wrong with the libraries that the loader would map. */
#include "check/check.h"
#include "machine/gpus.h"
#include "resolve/choice.h"

bool cp_is_cuda_name(const char *name) {
    name = cp_basename(name);
    return cp_looks_like_nvidia(name) || cp_library_of_file(name);
}

bool cp_is_fatal(const cp_problem *problem) {
    return problem->kind < CP_PROBLEM_NO_DRIVER;
}

bool cp_has_fatal(const cp_vector *problems) {
    CP_EACH(const cp_problem, problem, problems) {
        if (cp_is_fatal(problem))
            return true;
    }
    return false;
}

/* One candidate for each file, so that its facts are worked out once. NULL only after a fault. */
static cp_candidate *candidate_of(cp_check *check, const cp_object *object) {
    cp_resolver *resolver = check->resolver;
    const cp_inspection *file = object->file;
    cp_candidate *library = cp_map_get(&check->libraries, file->path);
    if (library)
        return library;
    const char *name = file->binary.soname ? file->binary.soname : cp_basename(file->path);
    library = cp_candidate_new(resolver->machine, cp_row_for(resolver->arena, name), file->path,
                               CUPATH_SOURCE_SYSTEM);
    cp_map_add(resolver->arena, &check->libraries, file->path, library);
    return library;
}

static bool is_driver_name(cp_resolver *resolver, const char *name) {
    const cp_component *library = cp_row_for(resolver->arena, name);
    return library && library->product->flags & CP_DRIVER;
}

static bool has_driver(cp_resolver *resolver) {
    return cp_kernel_driver(resolver->machine) || cp_choose(resolver, cp_driver_search(resolver));
}

static cp_problem judge_driver(cp_resolver *resolver, cp_candidate *driver) {
    const char *reason =
        cp_is_usable(resolver, driver) ? cp_driver_misfit(resolver, driver) : driver->reason;
    return (cp_problem){.kind = CP_PROBLEM_WRONG_DRIVER, .detail = reason};
}

/* The loader would not notice: 12 and 13 both have a libcusparse.so.12. */
static cp_problem judge_major(cp_check *check, const cp_binding *binding, cp_candidate *library) {
    cp_resolver *resolver = check->resolver;
    const cp_product *product = library->component->product;
    cp_candidate *user = candidate_of(check, binding->user);
    int wanted = user && !(product->flags & CP_NUMBERED_AS_CUDA)
                     ? cp_evident_major(resolver->machine, user)
                     : 0;
    int major = wanted ? cp_evident_major(resolver->machine, library) : 0;
    if (!major || major == wanted)
        return (cp_problem){0};
    return (cp_problem){.kind = CP_PROBLEM_MIXED_MAJORS,
                        .detail = cp_format(resolver->arena, "CUDA %d, not %d", major, wanted)};
}

/* A problem without a detail is none. */
static cp_problem judge(cp_check *check, const cp_link_map *map, const cp_binding *binding) {
    cp_resolver *resolver = check->resolver;
    bool is_cuda = cp_is_cuda_name(binding->name);
    if (binding->is_left_out)
        return (cp_problem){0};
    if (!binding->provider) {
        bool lacks_driver =
            is_cuda && is_driver_name(resolver, binding->name) && !has_driver(resolver);
        return (cp_problem){.kind = lacks_driver ? CP_PROBLEM_NO_DRIVER : CP_PROBLEM_MISSING,
                            .detail = ""};
    }
    const cp_inspection *file = binding->provider->file;
    const char *detail;
    /* Other makers' symbols may come from whatever program loads the file. */
    cp_link_error error = cp_link_error_of(map, binding, is_cuda, &detail);
    if (error != CP_LINK_REFUSED && is_cuda &&
        (file->flaw == CP_FLAW_STUB || cp_lies_among_stubs(resolver->machine, file->path)))
        return (cp_problem){.kind = CP_PROBLEM_STUB, .detail = ""};
    if (error)
        return (cp_problem){.kind = error == CP_LINK_REFUSED      ? CP_PROBLEM_REFUSED
                                    : error == CP_LINK_NO_VERSION ? CP_PROBLEM_VERSION
                                                                  : CP_PROBLEM_SYMBOL,
                            .detail = detail};
    cp_candidate *library = is_cuda ? candidate_of(check, binding->provider) : NULL;
    if (!library)
        return (cp_problem){0};
    cp_problem problem = library->component->product->flags & CP_DRIVER
                             ? judge_driver(resolver, library)
                             : judge_major(check, binding, library);
    if (!problem.detail && binding->is_off_path)
        return (cp_problem){.kind = CP_PROBLEM_SUPPLIED, .detail = ""};
    return problem;
}

/* The name by which it opens the part that it cannot do without, or NULL if that is unknown. */
static const char *required_part_of(cp_resolver *resolver, cp_candidate *library) {
    enum {
        FIRST_WITH_TODAYS_PARTS = 9
    };
    CP_EACH(const cp_candidate, part, cp_parts_of(resolver->machine, library)) {
        if (cp_is_required_part(resolver->machine, part))
            return cp_basename(part->path);
    }
    bool is_named_by_release = library->component->product->flags & CP_RELEASED_AS_CUDA;
    cp_version version = is_named_by_release
                             ? cp_release_of(resolver->machine, library)
                             : cp_file_name_version(cp_soname_of(resolver->machine, library));
    if (version.count != (is_named_by_release ? 2 : 1) ||
        version.number[0] < FIRST_WITH_TODAYS_PARTS)
        return NULL;
    const char *prefixes = library->component->required_parts;
    return cp_part_file_name(resolver->arena, cp_next_field(resolver->arena, &prefixes, " "),
                             version, true);
}

/* NVRTC and cuDNN start without their parts, and fail when first used. */
static void map_parts(cp_check *check, cp_link_map *map) {
    CP_EACH(cp_object, object, &map->objects) {
        const char *soname = object->file->flaw ? NULL : object->file->binary.soname;
        cp_candidate *library =
            soname && cp_is_cuda_name(soname) ? candidate_of(check, object) : NULL;
        const char *part = library && library->component->required_parts
                               ? required_part_of(check->resolver, library)
                               : NULL;
        if (part)
            cp_map_opened(map, object, part);
        CP_EACH(const char, name, &object->file->binary.delayed) {
            if (cp_is_cuda_name(name))
                cp_map_opened(map, object, name);
        }
    }
}

void cp_find_problems(cp_subject *subject, const cp_loader *loader, cp_link_map *map,
                      cp_vector *problems) {
    cp_check *check = subject->check;
    *map = (cp_link_map){.loader = *loader,
                         .host = subject->client ? subject->client->interpreter : NULL,
                         .supply = subject->preloading ? cp_supplied_by_client : NULL,
                         .supplier = subject};
    cp_map_file(map, subject->file);
    map_parts(check, map);
    CP_EACH(const cp_binding, binding, &map->bindings) {
        cp_problem found = judge(check, map, binding);
        found.binding = binding;
        if (found.detail)
            cp_push(check->resolver->arena, problems,
                    cp_duplicate(check->resolver->arena, &found, sizeof found));
    }
}
