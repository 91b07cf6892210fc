/* The set's CUDA major against the hardware, the components and the Python packages. */
#include "catalog/hardware.h"
#include "doctor/rejected.h"

static void check_presence(cp_doctor *doctor) {
    const cp_config *config = doctor->resolver->config;
    const char *asked = cp_cuda_asked_for(doctor->arena, config);
    if (doctor->packages.count && !asked)
        return;
    CP_EACH(const cp_search, search, &doctor->searches) {
        unsigned flags = search->component->product->flags;
        CP_EACH(const cp_candidate, copy, &search->candidates) {
            bool counts =
                asked ? (flags & (CP_TOOLKIT | CP_ANY_MAJOR)) == CP_TOOLKIT : !(flags & CP_DRIVER);
            if (counts && copy->flaw != CP_FLAW_EXCLUDED && copy->flaw != CP_FLAW_STUB)
                return;
        }
    }
    cp_vector basics = {0};
    for (size_t index = 0; index < CP_BASIC_COUNT; index++)
        cp_push(doctor->arena, &basics, &cp_components[index]);
    CP_FLAG(doctor, CP_NO_CUDA, asked ? CUPATH_ERROR : CUPATH_NOTE,
            asked ? cp_format(doctor->arena, "%s asks for CUDA %s, and none was found.",
                              config->cuda_origin, asked)
            : config->sources == CP_ALL_SOURCES
                ? "No CUDA was found in wheels, conda or the system's directories."
                : "No CUDA was found in the sources that were asked for.",
            .fix =
                cp_fix_install_all(doctor->machine, &basics,
                                   cp_any_release_of(cp_major_to_install(doctor->resolver)), NULL));
}

/* Appends the component and the wheel of each copy for `major` that lies in `site`. */
static void list_wheels(cp_doctor *doctor, const char *site, int major, cp_vector *components,
                        cp_vector *names) {
    CP_EACH(const cp_search, search, &doctor->searches) {
        CP_EACH(cp_candidate, copy, &search->candidates) {
            const cp_package *wheel = cp_wheel_of(doctor->machine, copy);
            if (wheel && cp_major_of(doctor->machine, copy) == major &&
                cp_equal(cp_parent(doctor->arena, wheel->record), site)) {
                cp_push(doctor->arena, components, copy->component);
                cp_push_unique(doctor->arena, names, wheel->name);
            }
        }
    }
}

/* Replaces the installation around `old` with one of `major`. */
static const cp_fix *change_major(cp_doctor *doctor, cp_candidate *old, int major) {
    cp_resolver *resolver = doctor->resolver;
    const char *site = cp_site_of(resolver->machine, old),
               *prefix = cp_conda_prefix_of(resolver->machine, old);
    if (prefix)
        return cp_fix_conda(
            resolver->machine, prefix, NULL,
            CP_LIST(doctor->arena, cp_format(doctor->arena, "cuda-version=%d", major)));
    cp_vector components = {0}, names = {0};
    if (site)
        list_wheels(doctor, site, cp_major_of(resolver->machine, old), &components, &names);
    for (size_t index = 0; !names.count && index < CP_BASIC_COUNT; index++)
        cp_push(doctor->arena, &components, &cp_components[index]);
    const cp_fix *removal =
        names.count ? cp_fix_pip(resolver->machine, site, CP_REMOVE, NULL, names) : NULL;
    return cp_fix_then(
        doctor->arena, removal,
        cp_fix_install_all(resolver->machine, &components, cp_any_release_of(major), old));
}

static void check_runs(cp_doctor *doctor) {
    const char *obstacle = doctor->major ? cp_cannot_run(doctor->resolver, doctor->major) : NULL;
    if (!obstacle)
        return;
    cp_candidate *sample = cp_evidence_of(doctor->resolver)->sample;
    if (sample && cp_is_for_packages(doctor, sample) && doctor->packages.count)
        return;
    int runnable = cp_newest_runnable_major(doctor->resolver, cp_newest_major());
    const char *origin = doctor->resolver->config->cuda_origin;
    const cp_fix *fix = NULL;
    if (sample && runnable)
        fix = change_major(doctor, sample, runnable);
    else if (!sample && origin[0] != '-')
        fix = cp_fix_set(doctor->arena, origin, NULL);
    CP_FLAG(doctor, CP_CANNOT_RUN, CUPATH_ERROR,
            cp_format(
                doctor->arena, "%s, but %s.",
                sample ? cp_format(doctor->arena, "%s is for CUDA %d", sample->path, doctor->major)
                       : cp_format(doctor->arena, "%s asks for CUDA %d", origin, doctor->major),
                obstacle),
            {sample ? sample->path : NULL}, fix,
            .note = "Code can be compiled with it, but not run.");
}

/* A copy of that major that the user installed or selected, and did not just leave lying there. */
static cp_candidate *selected_copy(cp_doctor *doctor, int major) {
    CP_EACH(const cp_search, search, &doctor->searches) {
        CP_EACH(cp_candidate, copy, &search->candidates) {
            if (search->component->product->flags & CP_TOOLKIT && !copy->flaw &&
                copy->source <= CUPATH_SOURCE_CUDA_HOME &&
                cp_major_of(doctor->machine, copy) == major)
                return copy;
        }
    }
    return NULL;
}

static void check_passed_over(cp_doctor *doctor) {
    const cp_evidence *evidence = cp_evidence_of(doctor->resolver);
    cp_candidate *copy =
        evidence->passed_over ? selected_copy(doctor, evidence->passed_over) : NULL;
    const char *obstacle = copy ? cp_cannot_run(doctor->resolver, evidence->passed_over) : NULL;
    if (!obstacle || (doctor->packages.count && cp_is_for_packages(doctor, copy)))
        return;
    const cp_fix *fix = NULL;
    if (cp_is_packaged(copy))
        fix = change_major(doctor, copy, doctor->major);
    else if (copy->source == CUPATH_SOURCE_LIBRARY_PATH)
        fix = cp_fix_loader(doctor->machine, copy->path, NULL);
    else if (copy->source == CUPATH_SOURCE_CUDA_HOME)
        fix = cp_fix_home(doctor->machine, copy->variable, evidence->sample);
    CP_FLAG(doctor, CP_CANNOT_RUN,
            doctor->packages.count && copy->source == CUPATH_SOURCE_WHEEL ? CUPATH_NOTE
                                                                          : CUPATH_WARNING,
            cp_format(doctor->arena, "Programs that do not use cupath may find %s, but %s.",
                      copy->path, obstacle),
            {copy->path}, fix,
            .note = cp_format(doctor->arena, "cupath chooses CUDA %d.", doctor->major));
}

/* Wheels beside a system toolkit of another major are a usual machine: the toolkit only fills in
 * what the wheels lack. It matters where the odd copy was installed with the set, or is basic. */
static bool breaks_the_set(const cp_candidate *odd) {
    return odd->source <= CUPATH_SOURCE_CONDA ||
           (odd->component->kind == CUPATH_LIB && odd->component < &cp_components[CP_BASIC_COUNT]);
}

/* A twin's files would be overwritten and its record left behind. */
static const cp_fix *remove_twins(cp_doctor *doctor, const cp_vector *odd) {
    cp_vector names = {0};
    const char *site = NULL;
    CP_EACH(const cp_candidate, copy, odd) {
        const cp_package *wheel = cp_wheel_of(doctor->machine, copy);
        if (wheel && !(copy->component->product->flags & CP_TOOLKIT)) {
            site = cp_parent(doctor->arena, wheel->record);
            cp_push_unique(doctor->arena, &names, wheel->name);
        }
    }
    return site ? cp_fix_pip(doctor->machine, site, CP_REMOVE, NULL, names) : NULL;
}

static cp_version release_of_set(cp_doctor *doctor) {
    for (size_t index = 0; index < CP_BASIC_COUNT; index++) {
        cp_candidate *basic = cp_member_of_set(doctor, CUPATH_LIB, cp_components[index].name);
        if (basic && cp_release_of(doctor->machine, basic).count)
            return cp_release_of(doctor->machine, basic);
    }
    return cp_any_release_of(doctor->major);
}

/* False where the set's major has no such wheel, or has one that simply lacks the component. */
static bool can_be_replaced(cp_doctor *doctor, const cp_candidate *odd) {
    const char *site = cp_site_of(doctor->machine, odd);
    const char *name = cp_wheel_to_install(doctor->arena, odd->component, doctor->major);
    cp_vector installed = {0};
    if (site)
        cp_wheels_in(doctor->machine, site, name, &installed);
    return !site || (name && !installed.count);
}

static const cp_fix *complete_set(cp_doctor *doctor, const cp_vector *odd) {
    const cp_candidate *first = cp_at(odd, 0);
    if (first->source == CUPATH_SOURCE_OVERRIDE)
        return cp_fix_set(doctor->arena, first->variable, NULL);
    cp_vector components = {0};
    CP_EACH(const cp_candidate, copy, odd) {
        cp_push(doctor->arena, &components, copy->component);
    }
    const cp_fix *fix = cp_fix_install_all(doctor->machine, &components, release_of_set(doctor),
                                           cp_evidence_of(doctor->resolver)->sample);
    return fix ? cp_fix_then(doctor->arena, remove_twins(doctor, odd), fix) : NULL;
}

static void flag_odd_copies(cp_doctor *doctor, const cp_vector *odd, cupath_severity severity) {
    cp_arena *arena = doctor->arena;
    cp_candidate *first = cp_at(odd, 0);
    if (!first)
        return;
    cp_vector names = {0};
    cp_map products = {0};
    CP_EACH(const cp_candidate, copy, odd) {
        const cp_product *product = copy->component->product;
        if (cp_map_add(arena, &products, product->conda ? product->conda : copy->path, product))
            cp_push_unique(arena, &names, copy->component->name);
    }
    /* Few people need all that a second toolkit has, so a note's fix only stops the standing in. */
    const cp_fix *fix = severity == CUPATH_NOTE ? cp_fix_set(arena, "CUPATH_CUDA",
                                                             cp_format(arena, "%d", doctor->major))
                                                : complete_set(doctor, odd);
    cp_problem *finding = CP_FLAG(
        doctor, CP_MIXED_MAJORS, severity,
        cp_format(arena, "%s %s installed only for CUDA %d (%s%s); the rest is CUDA %d.",
                  cp_join_all(arena, &names, ", "), names.count > 1 ? "are" : "is", first->major,
                  first->path, odd->count > 1 ? " and others" : "", doctor->major),
        .fix = fix);
    CP_EACH(const cp_candidate, copy, odd) {
        cp_add_path(doctor->arena, finding, copy->path);
    }
}

static void check_one_major(cp_doctor *doctor) {
    cp_vector harmful = {0}, harmless = {0};
    CP_EACH(const cp_search, search, &doctor->searches) {
        cp_candidate *choice = search->choice;
        if (!choice || cp_member_of_set(doctor, choice->component->kind, choice->component->name))
            continue;
        const cp_package *wheel = cp_wheel_of(doctor->machine, choice);
        if ((wheel && cp_map_get(&doctor->repairs, wheel->name)) ||
            cp_awaits_repair(doctor, choice->component) ||
            (choice->source != CUPATH_SOURCE_OVERRIDE && cp_is_for_packages(doctor, choice)))
            continue;
        bool is_harmful =
            choice->source == CUPATH_SOURCE_OVERRIDE ||
            (!doctor->packages.count && breaks_the_set(choice) && can_be_replaced(doctor, choice));
        cp_push(doctor->arena, is_harmful ? &harmful : &harmless, choice);
    }
    flag_odd_copies(doctor, &harmful, CUPATH_WARNING);
    /* A package that would take one of them says so in its verdict. */
    if (!doctor->packages.count)
        flag_odd_copies(doctor, &harmless, CUPATH_NOTE);
}

static void check_client(cp_doctor *doctor, const cp_package *client) {
    cp_arena *arena = doctor->arena;
    const char *site = cp_parent(arena, client->record);
    const cp_fix *removal = NULL;
    const char *wanted = cp_format(arena, "%s==%d.*", client->name, doctor->major);
    /* Where the name has the major, the builds share their files, as twins do. */
    const char *number = strpbrk(client->name, "0123456789");
    if (number) {
        wanted = cp_format(arena, "%.*s%d%s", (int)(number - client->name), client->name,
                           doctor->major, number + strspn(number, "0123456789"));
        removal = cp_fix_pip(doctor->machine, site, CP_REMOVE, NULL,
                             CP_LIST(arena, client->name, wanted));
    }
    CP_FLAG(doctor, CP_CLIENT_MAJOR, CUPATH_WARNING,
            cp_format(arena, "%s %s is built for CUDA %d, but the libraries here are for CUDA %d.",
                      client->name, client->version, client->number, doctor->major),
            {client->record},
            cp_fix_replacing(arena,
                             cp_fix_then(arena, removal,
                                         cp_fix_pip(doctor->machine, site, CP_INSTALL, NULL,
                                                    CP_LIST(arena, wanted))),
                             CP_LIST(arena, client->name)));
}

/* A package that brings its own major, or is there for one that does, need not share the set's. */
static bool has_own_verdict(cp_doctor *doctor, const cp_package *client) {
    CP_EACH(const cp_subject, package, &doctor->packages) {
        if (package->row->names && package->binaries.count &&
            (cp_equal(package->distribution->name, client->name) ||
             package->release.number[0] == client->number))
            return true;
    }
    return false;
}

void cp_check_majors(cp_doctor *doctor) {
    check_presence(doctor);
    check_runs(doctor);
    check_passed_over(doctor);
    check_one_major(doctor);
    cp_vector clients = {0};
    if (doctor->major && doctor->resolver->config->sources & 1U << CUPATH_SOURCE_WHEEL)
        cp_client_packages_of(doctor->resolver, &clients);
    CP_EACH(const cp_package, client, &clients) {
        if (client->number != doctor->major && !has_own_verdict(doctor, client))
            check_client(doctor, client);
    }
}
