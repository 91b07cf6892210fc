/* The set's CUDA major against the hardware, the components and the Python packages. */
#include "catalog/hardware.h"
#include "doctor/rejected.h"
#include "fix/fix.h"

static void check_presence(cp_exam *exam) {
    const cp_config *config = exam->survey->config;
    CP_EACH(const cp_search, search, &exam->searches) {
        unsigned flags = search->component->product->flags;
        CP_EACH(const cp_candidate, copy, &search->candidates) {
            bool counts = config->cuda ? (flags & (CP_TOOLKIT | CP_ANY_MAJOR)) == CP_TOOLKIT
                                       : !(flags & CP_DRIVER);
            if (counts && copy->flaw != CP_FLAW_EXCLUDED && copy->flaw != CP_FLAW_STUB)
                return;
        }
    }
    cp_vector basics = {0};
    for (size_t index = 0; index < CP_WITNESS_COUNT; index++)
        cp_push(exam->arena, &basics, &cp_components[index]);
    CP_FLAG(exam, CP_NO_CUDA, config->cuda ? CUPATH_ERROR : CUPATH_NOTE,
            config->cuda ? cp_format(exam->arena, "%s asks for CUDA %d, and none was found.",
                                     config->cuda_origin, config->cuda)
            : config->sources == CP_ALL_SOURCES
                ? "No CUDA was found in wheels, conda or the system's directories."
                : "No CUDA was found in the sources that were asked for.",
            .fix = cp_fix_install_all(exam->machine, &basics,
                                      cp_any_release_of(cp_major_to_install(exam->survey)), NULL));
}

/* Appends the component and the wheel of each copy for `major` that lies in `site`. */
static void list_wheels(cp_exam *exam, const char *site, int major, cp_vector *components,
                        cp_vector *names) {
    CP_EACH(const cp_search, search, &exam->searches) {
        CP_EACH(cp_candidate, copy, &search->candidates) {
            const cp_package *wheel = cp_wheel_of(exam->machine, copy);
            if (wheel && cp_major_of(exam->machine, copy) == major &&
                cp_equal(cp_parent(exam->arena, wheel->record), site)) {
                cp_push(exam->arena, components, copy->component);
                cp_push_unique(exam->arena, names, wheel->name);
            }
        }
    }
}

/* Replaces the installation around `old` with one of `major`. */
static const char *change_major(cp_exam *exam, cp_candidate *old, int major) {
    cp_survey *survey = exam->survey;
    const char *site = cp_site_of(survey->machine, old),
               *prefix = cp_conda_prefix_of(survey->machine, old);
    if (prefix)
        return cp_fix_conda(survey->machine, prefix,
                            cp_format(exam->arena, "cuda-version=%d", major));
    cp_vector components = {0}, names = {0};
    if (site)
        list_wheels(exam, site, cp_major_of(survey->machine, old), &components, &names);
    for (size_t index = 0; !names.count && index < CP_WITNESS_COUNT; index++)
        cp_push(exam->arena, &components, &cp_components[index]);
    const char *removal = names.count ? cp_fix_pip(survey->machine, site, "uninstall",
                                                   cp_join_all(exam->arena, &names, " "))
                                      : NULL;
    return cp_shell_then(
        exam->arena, removal,
        cp_fix_install_all(survey->machine, &components, cp_any_release_of(major), old));
}

static int newest_runnable_major(cp_exam *exam) {
    for (int major = cp_newest_major(); cp_requirements_of(major).major; major--) {
        if (!cp_cannot_run(exam->survey, major))
            return major;
    }
    return 0;
}

static void check_runs(cp_exam *exam) {
    const char *obstacle = exam->major ? cp_cannot_run(exam->survey, exam->major) : NULL;
    if (!obstacle)
        return;
    cp_candidate *witness = cp_evidence_of(exam->survey)->witness;
    int runnable = newest_runnable_major(exam);
    const char *origin = exam->survey->config->cuda_origin, *fix = NULL;
    if (witness && runnable)
        fix = change_major(exam, witness, runnable);
    else if (!witness && origin[0] != '-')
        fix = cp_shell_set(exam->arena, origin, NULL);
    CP_FLAG(exam, CP_CANNOT_RUN, CUPATH_ERROR,
            cp_format(exam->arena, "%s, but %s. Code can be compiled with it, but not run.",
                      witness
                          ? cp_format(exam->arena, "%s is for CUDA %d", witness->path, exam->major)
                          : cp_format(exam->arena, "%s asks for CUDA %d", origin, exam->major),
                      obstacle),
            {witness ? witness->path : NULL}, fix);
}

/* A copy of that major that the user installed or selected, and did not just leave lying there. */
static cp_candidate *selected_copy(cp_exam *exam, int major) {
    CP_EACH(const cp_search, search, &exam->searches) {
        CP_EACH(cp_candidate, copy, &search->candidates) {
            if (search->component->product->flags & CP_TOOLKIT && !copy->flaw &&
                copy->source <= CUPATH_SOURCE_CUDA_HOME &&
                cp_major_of(exam->machine, copy) == major)
                return copy;
        }
    }
    return NULL;
}

static void check_passed_over(cp_exam *exam) {
    const cp_evidence *evidence = cp_evidence_of(exam->survey);
    cp_candidate *copy = evidence->passed_over ? selected_copy(exam, evidence->passed_over) : NULL;
    const char *obstacle = copy ? cp_cannot_run(exam->survey, evidence->passed_over) : NULL;
    if (!obstacle)
        return;
    const char *fix = NULL;
    if (cp_is_packaged(copy))
        fix = change_major(exam, copy, exam->major);
    else if (copy->source == CUPATH_SOURCE_LIBRARY_PATH)
        fix = cp_fix_loader(exam->machine, copy->path, NULL);
    else if (copy->source == CUPATH_SOURCE_CUDA_HOME)
        fix = cp_fix_home(exam->machine, copy->variable, evidence->witness);
    CP_FLAG(exam, CP_CANNOT_RUN, CUPATH_WARNING,
            cp_format(exam->arena, "Other programs may take %s, but %s. cupath uses CUDA %d.",
                      copy->path, obstacle, exam->major),
            {copy->path}, fix);
}

/* Wheels beside a system toolkit of another major are a usual machine: the toolkit only fills in
 * what the wheels lack. It matters where the odd copy was installed with the set, or is basic. */
static bool breaks_the_set(const cp_candidate *odd) {
    return odd->source <= CUPATH_SOURCE_CONDA ||

           (odd->component->kind == CUPATH_LIB &&
            odd->component < &cp_components[CP_WITNESS_COUNT]);
}

/* A twin's files would be overwritten and its record left behind. */
static const char *remove_twins(cp_exam *exam, const cp_vector *odd) {
    cp_vector names = {0};
    const char *site = NULL;
    CP_EACH(const cp_candidate, copy, odd) {
        const cp_package *wheel = cp_wheel_of(exam->machine, copy);
        if (wheel && !(copy->component->product->flags & CP_TOOLKIT)) {
            site = cp_parent(exam->arena, wheel->record);
            cp_push_unique(exam->arena, &names, wheel->name);
        }
    }
    return site
               ? cp_fix_pip(exam->machine, site, "uninstall", cp_join_all(exam->arena, &names, " "))
               : NULL;
}

static cp_version release_of_set(cp_exam *exam) {
    for (size_t index = 0; index < CP_WITNESS_COUNT; index++) {
        cp_candidate *basic = cp_member_of_set(exam, CUPATH_LIB, cp_components[index].name);
        if (basic && cp_release_of(exam->machine, basic).count)
            return cp_release_of(exam->machine, basic);
    }
    return cp_any_release_of(exam->major);
}

/* False where the set's major has no such wheel, or has one that simply lacks the component. */
static bool can_be_replaced(cp_exam *exam, const cp_candidate *odd) {
    const char *site = cp_site_of(exam->machine, odd);
    const char *name = cp_wheel_to_install(exam->arena, odd->component, exam->major);
    cp_vector installed = {0};
    if (site)
        cp_wheels_in(exam->machine, site, name, &installed);
    return !site || (name && !installed.count);
}

static const char *complete_set(cp_exam *exam, const cp_vector *odd) {
    const cp_candidate *first = cp_at(odd, 0);
    if (first->source == CUPATH_SOURCE_OVERRIDE)
        return cp_shell_set(exam->arena, first->variable, NULL);
    cp_vector components = {0};
    CP_EACH(const cp_candidate, copy, odd) {
        cp_push(exam->arena, &components, copy->component);
    }
    const char *fix = cp_fix_install_all(exam->machine, &components, release_of_set(exam),
                                         cp_evidence_of(exam->survey)->witness);
    return fix ? cp_shell_then(exam->arena, remove_twins(exam, odd), fix) : NULL;
}

static void flag_odd_copies(cp_exam *exam, const cp_vector *odd, cupath_severity severity) {
    cp_arena *arena = exam->arena;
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
    const char *fix = severity == CUPATH_NOTE
                          ? cp_shell_set(arena, "CUPATH_CUDA", cp_format(arena, "%d", exam->major))
                          : complete_set(exam, odd);
    cupath_finding *finding =
        CP_FLAG(exam, CP_MIXED_MAJORS, severity,
                cp_format(arena,
                          "The set is for CUDA %d, but these are not here for it: %s. Copies for "
                          "CUDA %d stand in (%s%s).",
                          exam->major, cp_join_all(arena, &names, ", "), first->major, first->path,
                          odd->count > 1 ? " and others" : ""),
                .fix = fix);
    CP_EACH(const cp_candidate, copy, odd) {
        cp_finding_add_path(finding, copy->path);
    }
}

static void check_one_major(cp_exam *exam) {
    cp_vector harmful = {0}, harmless = {0};
    CP_EACH(const cp_search, search, &exam->searches) {
        cp_candidate *choice = search->choice;
        if (!choice || cp_member_of_set(exam, choice->component->kind, choice->component->name))
            continue;
        const cp_package *wheel = cp_wheel_of(exam->machine, choice);
        if ((wheel && cp_map_get(&exam->repairs, wheel->name)) ||
            cp_awaits_repair(exam, choice->component))
            continue;
        bool is_harmful = choice->source == CUPATH_SOURCE_OVERRIDE ||
                          (breaks_the_set(choice) && can_be_replaced(exam, choice));
        cp_push(exam->arena, is_harmful ? &harmful : &harmless, choice);
    }
    flag_odd_copies(exam, &harmful, CUPATH_WARNING);
    flag_odd_copies(exam, &harmless, CUPATH_NOTE);
}

static void check_client(cp_exam *exam, const cp_package *client) {
    cp_arena *arena = exam->arena;
    const char *site = cp_parent(arena, client->record), *removal = NULL;
    const char *wanted = cp_format(arena, "%s==%d.*", client->name, exam->major);
    /* Where the name has the major, the builds share their files, as twins do. */
    const char *number = strpbrk(client->name, "0123456789");
    if (number) {
        wanted = cp_format(arena, "%.*s%d%s", (int)(number - client->name), client->name,
                           exam->major, number + strspn(number, "0123456789"));
        removal = cp_fix_pip(exam->machine, site, "uninstall",
                             cp_concat(arena, client->name, " ", wanted));
    }
    CP_FLAG(
        exam, CP_CLIENT_MAJOR, CUPATH_WARNING,
        cp_format(arena, "%s %s is built for CUDA %d, but the set is for CUDA %d.", client->name,
                  client->version, client->number, exam->major),
        {client->record},
        cp_shell_then(arena, removal,
                      cp_fix_pip(exam->machine, site, "install", cp_shell_word(arena, wanted))));
}

void cp_check_majors(cp_exam *exam) {
    check_presence(exam);
    check_runs(exam);
    check_passed_over(exam);
    check_one_major(exam);
    cp_vector clients = {0};
    if (exam->major && exam->survey->config->sources & 1U << CUPATH_SOURCE_WHEEL)
        cp_client_packages_of(exam->survey, &clients);
    CP_EACH(const cp_package, client, &clients) {
        if (client->number != exam->major)
            check_client(exam, client);
    }
}
