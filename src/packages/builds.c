/* Which of a framework's builds suit the driver, the GPUs and the other packages. */
#include "fix/indexes.h"
#include "formats/settings.h"
#include "packages/remedies.h"
#include "sources/python.h"

bool cp_shares_cudnn(const cp_subject *package, const cp_vector *packages, int major,
                     const char *cudnn) {
    cp_machine *machine = package->machine;
    const cp_framework *row = package->row;
    bool needs_it = cp_is_among("cudnn", row->checks) || cp_is_among("cudnn", row->uses);
    if (!needs_it)
        return true;
    cp_vector wheels = cp_distributions_like(machine, "nvidia-cudnn-cu#");
    CP_EACH(const cp_distribution, wheel, &wheels) {
        bool differs = cp_named_release(wheel->name, "").number[0] != major ||
                       cp_version_differs(cp_version_cut(cp_version_parse(cudnn), 1),
                                          cp_version_parse(wheel->version));
        cp_vector demands = differs ? cp_demands_on(machine, wheel->name, false) : (cp_vector){0};
        CP_EACH(const cp_demand, demand, &demands) {
            if (demand->by != package->distribution && !cp_must_change(packages, demand->by))
                return false;
        }
    }
    return true;
}

/* Windows has no version in the name of a site directory. */
const char *cp_python_tag_of(cp_machine *machine, const char *site) {
    cp_arena *arena = machine->arena;
    const char *lib = cp_basename(cp_parent(arena, site)), *prefix = cp_python_of(machine)->prefix;
    if (cp_matches_any("python3.# python3.#t", lib))
        return cp_after(lib, "python");
    if (!prefix)
        return NULL;
    const char *settings =
        cp_disk_text(machine, cp_join(arena, prefix, "pyvenv.cfg"), CP_LARGEST_SETTINGS);
    CP_EACH_WORD(arena, key, "version version_info") {
        cp_version version = cp_version_parse(cp_setting(arena, settings, key, '='));
        if (version.count > 1)
            return cp_version_text(arena, cp_version_cut(version, 2));
    }
    CP_EACH(const char, name, cp_disk_list(machine, prefix)) {
        if (cp_match("python3#.dll", name))
            return cp_format(arena, "3.%d", cp_version_parse(name + strlen("python3")).number[0]);
    }
    return NULL;
}

/* What the packages that would stay require of its version. */
static cp_vector clauses_on(const cp_subject *package) {
    cp_vector demands = cp_demands_on(package->machine, package->distribution->name, false);
    cp_vector clauses = {0};
    CP_EACH(const cp_demand, demand, &demands) {
        const cp_framework *row = demand->by->framework;
        if (!demand->is_optional && !(row && row->flags & CP_BUILT_WITH_HOST))
            cp_extend(package->arena, &clauses, demand->requirement->clauses);
    }
    return clauses;
}

cp_build_request cp_request_for(const cp_subject *package) {
    cp_machine *machine = package->machine;
    return (cp_build_request){.row = package->row,
                              .platform = cp_platform_of(machine),
                              .python = cp_python_tag_of(machine, package->distribution->site),
                              .nodes = cp_nodes_of(package->resolver),
                              .indexes = cp_indexes_of(machine),
                              .installed = package->distribution->version,
                              .installed_cuda = package->release};
}

cp_vector cp_other_builds(const cp_subject *package, const cp_vector *packages) {
    cp_build_request request = cp_request_for(package);
    request.clauses = clauses_on(package);
    cp_vector all = cp_suitable_builds(package->arena, &request), sharing = {0};
    /* Where the others leave no build, the refusal of the best one names who stands in the way. */
    if (!all.count) {
        request.clauses = (cp_vector){0};
        all = cp_suitable_builds(package->arena, &request);
    }
    CP_EACH(const cp_build_choice, choice, &all) {
        const cp_framework_build *build = choice->build;
        if (build->needs_no_cudnn ||
            cp_shares_cudnn(package, packages, cp_version_parse(build->cuda).number[0],
                            *build->cudnn ? build->cudnn : choice->newest->cudnn))
            cp_push(package->arena, &sharing, choice);
    }
    return sharing;
}
