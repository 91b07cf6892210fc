/* A package's need of the framework that it imports first, or of the engine that it runs through.
 */
#include "judge/needs.h"
#include "sources/overlay.h"

/* The verdict of the need's `other`, as a problem of this package's. */
static cp_problem follow(const cp_subject *package, const cp_subject *other,
                         bool needs_cuda_build) {
    const cp_problem *first = cp_first_problem(other);
    const char *name = other->row->module ? other->row->module : other->distribution->name;
    if (!first)
        return (cp_problem){.reason =
                                other->readiness == CUPATH_PACKAGE_UNKNOWN ? other->reason : NULL};
    bool is_cpu_build = first->code == CP_PACKAGE_CPU_BUILD;
    return (cp_problem){CP_PACKAGE_HOST,
                        .reason = cp_format(package->arena,
                                            is_cpu_build ? "it needs a CUDA build of %s"
                                                         : "it needs %s to use the GPU",
                                            name),
                        .reach = is_cpu_build && needs_cuda_build ? CP_AT_START : first->reach,
                        .proof = first->proof, .cause = first};
}

/* An archive that rules out the installed release of its host would run on another. */
static cp_problem judge_bounds_on_host(const cp_subject *package, const cp_need *need) {
    const cp_distribution *host = need->other->distribution;
    CP_EACH(const cp_demand, demand, cp_demands_of(package->machine, package->distribution)) {
        if (!demand->is_optional && cp_equal(demand->requirement->name, host->name) &&
            !cp_is_met(package->machine, demand->requirement))
            return (cp_problem){
                .reason =
                    cp_format(package->arena, "it requires %s, so installing it would replace %s",
                              cp_requirement_text(package->arena, demand->requirement),
                              cp_distribution_label(package->arena, host))};
    }
    return (cp_problem){0};
}

static cp_problem judge_host(const cp_subject *package, const cp_need *need) {
    const cp_subject *host = need->other;
    const char *module = package->host_module;
    if (host)
        return follow(package, host,
                      package->links_to_host && package->contents.uses_cuda &&
                          !package->contents.has_cpu_code);
    if (cp_is_lone_archive(package->machine->config))
        return (cp_problem){0};
    if (cp_would_install_host(package))
        return (cp_problem){
            .reason =
                cp_format(package->arena,
                          "it requires %s, which is not installed to compare it with", module)};
    if (package->links_to_host)
        return (cp_problem){
            CP_PACKAGE_HOST,
            .reason = cp_format(package->arena, "it needs %s, which is not installed", module)};
    return (cp_problem){
        .reason = cp_format(package->arena, "it runs through %s, which is not installed", module)};
}

void cp_need_host(cp_subject *package) {
    bool follows = package->row->flags & (CP_OWN_COMPILER | CP_ONE_PER_RELEASE);
    if (package->links_to_host || follows)
        cp_add_need(package->arena, &package->needs, (cp_need){judge_host, .other = package->host});
    if (package->host && cp_is_overlaid(package->machine, package->distribution->info))
        cp_add_need(package->arena, &package->needs,
                    (cp_need){judge_bounds_on_host, .other = package->host});
    if (package->host && package->row->flags & CP_OWN_COMPILER)
        package->release = package->host->release;
}

static cp_problem judge_engine(const cp_subject *package, const cp_need *need) {
    cp_problem problem = follow(package, need->other, false);
    if (problem.cause)
        problem.reason = cp_format(package->arena, "it runs through %s: %s",
                                   need->other->distribution->name, need->other->reason);
    return problem;
}

void cp_need_engines(cp_subject *package) {
    cp_arena *arena = package->arena;
    cp_vector reached = {0}, engines = {0};
    cp_map seen = {0};
    cp_push(arena, &reached, package->distribution);
    CP_EACH(cp_distribution, user, &reached) {
        CP_EACH(const cp_demand, demand, cp_demands_of(package->machine, user)) {
            const char *name = demand->requirement->name;
            const cp_subject *engine = cp_map_get(&package->judge->by_name, name);
            if (!cp_map_add(arena, &seen, name, name))
                continue;
            cp_push(arena, &engines, engine);
            cp_push(arena, &reached, engine ? NULL : cp_distribution_named(package->machine, name));
        }
    }
    /* Beside an engine for the GPU, one that is built for the CPU does a smaller job. */
    bool has_gpu_engine = false;
    CP_EACH(const cp_subject, engine, &engines) {
        has_gpu_engine |= engine->readiness != CUPATH_PACKAGE_CPU;
    }
    CP_EACH(const cp_subject, engine, &engines) {
        if (has_gpu_engine && engine->readiness == CUPATH_PACKAGE_CPU)
            continue;
        cp_add_need(arena, &package->needs, (cp_need){judge_engine, .other = engine});
        package->release = package->release.count ? package->release : engine->release;
        package->uses_cuda = true;
    }
}

cp_vector cp_frameworks_of(const cp_subject *package) {
    cp_vector names = {0}, frameworks = {0};
    CP_EACH_WORD(package->arena, name, package->row->runs_through) {
        cp_push(package->arena, &names, name);
    }
    CP_EACH(const cp_demand, demand, cp_demands_of(package->machine, package->distribution)) {
        if (!package->row->names && !demand->is_optional)
            cp_push(package->arena, &names, demand->requirement->name);
    }
    CP_EACH(const char, name, &names) {
        const cp_subject *other = cp_map_get(&package->judge->by_name, name);
        if (other && other->row->names && other != package->host)
            cp_push(package->arena, &frameworks, other);
    }
    return frameworks;
}

/* A problem of its own needs a fix of its own, and so comes first. */
static cp_problem judge_framework(const cp_subject *package, const cp_need *need) {
    const cp_problem *own = cp_first_problem(package);
    return own && own->proof == CP_PROVEN ? (cp_problem){0} : judge_engine(package, need);
}

void cp_need_frameworks(cp_subject *package) {
    cp_vector frameworks = package->uses_cuda ? cp_frameworks_of(package) : (cp_vector){0};
    CP_EACH(const cp_subject, framework, &frameworks) {
        if (framework->readiness == CUPATH_PACKAGE_FAILS)
            cp_add_need(package->arena, &package->needs,
                        (cp_need){judge_framework, .other = framework});
    }
}
