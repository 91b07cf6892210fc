/* The pins that make a package of a requirement list suit all the hardware. */
#include "catalog/lookup.h"
#include "catalog/releases.h"
#include "fix/indexes.h"
#include "formats/address.h"
#include "judge/listed.h"
#include "packages/remedies.h"

typedef struct pins {
    cp_vector requirements;
    const char *replaced;      /* The package that they take the place of, or NULL. */
    const cp_framework *maker; /* Whose index has the build of this tag, where PyPI lacks it. */
    const char *tag;
    const char *remark; /* One more sentence, or NULL. */
} pins;

static const char *first_name(const cp_subject *package, int major) {
    const char *names = package->row->names;
    return cp_fill_number(package->arena, cp_copy_n(package->arena, names, strcspn(names, " ")),
                          major);
}

static const char *with_extras(const cp_subject *package, int major, const char *versions) {
    const char *extras = package->row->extras;
    return cp_requirement_for(package->arena, first_name(package, major),
                              extras ? cp_fill_number(package->arena, extras, major) : NULL,
                              versions);
}

/* The list's own index of builds, else the user's. */
static cp_indexes indexes_of(const cp_subject *package) {
    const cp_list *list = package->listed->list;
    const char *address = cp_tag_of_index(list->index) ? list->index : list->extra_index;
    cp_indexes indexes = cp_indexes_of(package->machine);
    const char *tag = cp_tag_of_index(address);
    if (!tag || !cp_has_published_builds(package->row, address))
        return indexes;
    indexes.tag = tag;
    indexes.root = cp_is_public_address(package->arena, address)
                       ? cp_copy_n(package->arena, address, (size_t)(tag - address))
                       : NULL;
    return indexes;
}

/* Whether a build leaves the list's other framework its cuDNN. One that must change has no say. */
static bool shares_cudnn(const cp_subject *package, int major, const char *least) {
    const cp_subject *other = cp_cudnn_neighbour(package);
    if (!other || cp_misses_a_node(other) || cp_is_about_hardware(cp_first_problem(other)))
        return true;
    cp_version wanted = cp_version_cut(cp_version_parse(least), 2);
    cp_version given = cp_version_parse(cp_own_cudnn(other->listed));
    return major == cp_major_of_package(other) && !cp_version_older(given, wanted) &&
           !cp_version_differs(cp_version_cut(wanted, 1), given);
}

/* ---- A framework with a table of builds ---- */

static cp_build_request request_for(const cp_subject *package) {
    const cp_listed *listed = package->listed;
    const cp_framework_release *release = listed->published.newest;
    const char *python = listed->list->python;
    /* A release with no wheel for the interpreter at hand shows that the list is for another. */
    if (python && release && !cp_is_among(python, release->pythons))
        python = NULL;
    return (cp_build_request){package->row,
                              listed->list->platform,
                              python,
                              cp_nodes_of(package->resolver),
                              .indexes = indexes_of(package),
                              .installed = listed->version};
}

static const cp_build_choice *first_sharing(const cp_subject *package, const cp_vector *choices,
                                            bool only_pypi) {
    CP_EACH(const cp_build_choice, choice, choices) {
        const cp_framework_build *build = choice->build;
        if ((choice->is_on_pypi || !only_pypi) &&
            (build->needs_no_cudnn ||
             shares_cudnn(package, cp_version_parse(build->cuda).number[0], build->cudnn)))
            return choice;
    }
    return NULL;
}

/* An extension that takes only certain releases of its host, and PyPI's build of those. */
static const cp_subject *tied_extension(const cp_subject *host) {
    CP_EACH(const cp_subject, other, &host->judge->packages) {
        const cp_framework_series *series = other->row->series;
        if (other->host == host && series && *series->host &&
            !(other->row->flags & CP_BUILT_WITH_HOST))
            return other;
    }
    return NULL;
}

static const cp_build_choice *choose_with(const cp_subject *extension, cp_build_request request,
                                          pins *plan) {
    cp_arena *arena = extension->arena;
    const cp_framework_series *series = extension->row->series, *own = extension->listed->series;
    const cp_framework_series *best = NULL;
    const cp_build_choice *chosen = NULL;
    request.indexes = (cp_indexes){0};
    for (; *series->first && (!best || best != own); series++) {
        request.clauses = cp_clauses_of(arena, series->host);
        cp_vector choices = cp_suitable_builds(arena, &request);
        const cp_build_choice *choice = first_sharing(extension->host, &choices, true);
        best = choice ? series : best;
        chosen = choice ? choice : chosen;
    }
    if (best && best != own)
        cp_push(
            arena, &plan->requirements,
            cp_format(arena, "%s>=%s,<%s", extension->distribution->name, best->first, best->end));
    return chosen;
}

/* Within the list's range if it can be. */
static const cp_build_choice *choose(const cp_subject *package, cp_build_request request,
                                     pins *plan) {
    cp_arena *arena = package->arena;
    const cp_build_choice *best = NULL, *on_pypi = NULL;
    for (int keeps_range = !package->listed->is_pinned; !best && keeps_range >= 0; keeps_range--) {
        request.clauses = keeps_range ? package->listed->requirement.clauses : (cp_vector){0};
        cp_vector choices = cp_suitable_builds(arena, &request);
        best = first_sharing(package, &choices, false);
        on_pypi = first_sharing(package, &choices, true);
    }
    if (best && on_pypi && !best->is_on_pypi)
        plan->remark = cp_format(arena, "PyPI has one too: %s==%s.", first_name(package, 0),
                                 on_pypi->newest->version);
    return best;
}

static const char *exactly(cp_arena *arena, const char *version, const char *tag) {
    return cp_format(arena, "==%s%s%s", version, tag ? "+" : "", tag ? tag : "");
}

static pins pins_of_build(const cp_subject *package) {
    cp_arena *arena = package->arena;
    const cp_framework *row = package->row;
    const cp_subject *extension = tied_extension(package);
    cp_build_request request = request_for(package);
    pins plan = {.maker = row};
    const cp_build_choice *choice =
        extension ? choose_with(extension, request, &plan) : choose(package, request, &plan);
    if (!choice)
        return (pins){.remark = cp_nodes_to_set_apart(package->resolver, request)};
    cp_version cuda = cp_version_parse(choice->build->cuda);
    plan.tag = choice->is_on_pypi ? NULL : cp_tag_of(arena, cuda);
    cp_vector requirements =
        CP_LIST(arena, with_extras(package, cuda.number[0],
                                   exactly(arena, choice->newest->version, plan.tag)));
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        const char *name = other->distribution->name;
        const char *version =
            other->host == package ? cp_companion_version(arena, choice, name) : NULL;
        const char *tag = choice->build->has_plain_companions ? NULL : plan.tag;
        if (version)
            cp_push(arena, &requirements, cp_concat(arena, name, exactly(arena, version, tag), ""));
    }
    cp_extend(arena, &requirements, plan.requirements);
    if (!choice->build->needs_no_cudnn)
        cp_extend(arena, &requirements, cp_bounds_for_gpu(package, row->uses, cuda.number[0]));
    plan.requirements = requirements;
    if (!cp_equal(first_name(package, 0), package->distribution->name))
        plan.replaced = package->distribution->name;
    return plan;
}

/* ---- A framework with a table of series ---- */

/* Within the list's range if that can be, then for its own CUDA, and then the newest. */
static pins pins_of_series(const cp_subject *package) {
    cp_arena *arena = package->arena;
    const cp_listed *listed = package->listed;
    const cp_framework_series *best = NULL;
    const char *versions = NULL;
    int most = 0, major = 0;
    for (const cp_framework_series *each = package->row->series; *each->first; each++) {
        int own = cp_version_parse(each->cuda).number[0];
        bool is_allowed = cp_allows_series(arena, listed, each);
        int merit = 2 * is_allowed + (own == cp_major_of_package(package));
        if (merit >= most && cp_runs_major(package, own) &&
            shares_cudnn(package, own, each->cudnn)) {
            best = each;
            most = merit;
            major = own;
            versions = !is_allowed ? NULL
                       : listed->is_pinned
                           ? cp_format(arena, "==%.*s", (int)strcspn(listed->version, "+"),
                                       listed->version)
                           : cp_specifier_text(arena, &listed->requirement.clauses);
        } else if (is_allowed && !listed->is_pinned && best &&
                   !cp_version_older(cp_version_parse(each->first), cp_version_parse(best->end))) {
            /* An installer would take this later one. */
            versions = NULL;
        }
    }
    if (!best)
        return (pins){.remark = cp_nodes_apart_by_major(package->resolver)};
    versions = versions ? versions : cp_format(arena, ">=%s,<%s", best->first, best->end);
    pins plan = {.requirements = CP_LIST(arena, with_extras(package, major, versions))};
    cp_extend(arena, &plan.requirements, cp_bounds_for_gpu(package, package->row->checks, major));
    /* An installer adds an extra to those that a project has. */
    if (!cp_equal(first_name(package, major), package->distribution->name) ||
        (package->release.count && major != cp_major_of_package(package)))
        plan.replaced = package->distribution->name;
    return plan;
}

/* ---- Any other ---- */

static const char *advice_for_other(const cp_subject *package) {
    cp_arena *arena = package->arena;
    const char *name = package->distribution->name;
    int major = cp_newest_major_for(package);
    if (!major)
        return cp_nodes_apart_by_major(package->resolver);
    if (package->listed->conda_build)
        return cp_format(
            arena, "Ask conda for its CUDA build with cuda-version=%d, and export again.", major);
    if (major == cp_major_of_package(package))
        return "Look for a release that serves each GPU.";
    return cp_format(arena, "Look for the build of %s for CUDA %d.", name, major);
}

static cp_remedy remedy_of(const cp_subject *package, const pins *plan) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const char *root = plan->tag ? indexes_of(package).root : NULL;
    const char *options = root        ? cp_concat(arena, "--index-url ", root, plan->tag)
                          : plan->tag ? cp_index_options(machine, plan->maker, plan->tag)
                                      : NULL;
    const cp_fix *fix =
        cp_fix_pip_unchecked(machine, NULL, CP_INSTALL, options, plan->requirements);
    if (fix && plan->replaced)
        fix = cp_fix_then(
            arena,
            cp_fix_pip_unchecked(machine, NULL, CP_REMOVE, NULL, CP_LIST(arena, plan->replaced)),
            fix);
    /* The system's own Python takes no package, and the list is for some other. */
    if (!fix)
        fix =
            cp_fix_with_packages(arena,
                                 (cupath_action){CP_INSTALL, "pip", .packages = plan->requirements,
                                                 .command = CP_LIST(arena, "pip", "install")},
                                 options);
    bool pins_wheels = cp_listed_library(package, "cublas", cp_major_of_package(package)) ||
                       cp_listed_library(package, "cudnn", cp_major_of_package(package)) ||
                       cp_listed_library(package, "nvJitLink", cp_major_of_package(package));
    cp_vector advice =
        CP_LIST(arena,
                cp_format(arena, "To suit %s, pin %s%s.", cp_hardware_phrase(package->resolver),
                          cp_list_in_words(arena, &plan->requirements, "and"),
                          pins_wheels ? ", and let the list's pins of NVIDIA's wheels follow" : ""),
                plan->remark);
    return (cp_remedy){cp_fix_replacing(arena, fix, CP_LIST(arena, package->distribution->name)),
                       .advice = cp_join_all(arena, &advice, " ")};
}

cp_remedy cp_pins_for(const cp_subject *package) {
    const cp_problem *problem = cp_first_problem(package);
    if (problem && problem->culprit)
        return (cp_remedy){.advice = cp_format(package->arena, "Keep %s out of the list.",
                                               problem->culprit->name)};
    /* An extension changes with its host. */
    package = package->host ? package->host : package;
    const cp_framework *row = package->row;
    if (package->listed->conda_build || !(row->builds || row->series))
        return (cp_remedy){.advice = advice_for_other(package)};
    if (CP_IS_WINDOWS && row->flags & CP_ONLY_LINUX)
        return (cp_remedy){.advice = "Its builds for Windows have no CUDA: use WSL."};
    pins plan = row->builds ? pins_of_build(package) : pins_of_series(package);
    if (plan.requirements.count)
        return remedy_of(package, &plan);
    const cp_subject *other = cp_cudnn_neighbour(package);
    if (!plan.remark && other && cp_newest_major_for(package))
        plan.remark = cp_format(package->arena, "Give it and %s an environment each.",
                                other->distribution->name);
    return (cp_remedy){.advice = plan.remark ? plan.remark
                                             : cp_format(package->arena,
                                                         "No build that cupath knows suits %s.",
                                                         cp_hardware_phrase(package->resolver))};
}
