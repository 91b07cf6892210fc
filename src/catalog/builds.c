#include "catalog/builds.h"

#include "base/text.h"
#include "catalog/frameworks.h"
#include "catalog/hardware.h"
#include "catalog/targets.h"
#include "formats/pep440.h"

const char *cp_tag_of(cp_arena *arena, cp_version cuda) {
    return cp_format(arena, "cu%d%d", cuda.number[0], cuda.number[1]);
}

/* ---- Hardware ---- */

bool cp_has_code_for(const cp_framework_build *build, int gpu) {
    static const cp_version first_for_any_jetson = {2, {13, 2}};
    bool takes_older_code = !cp_is_jetson(gpu) ||
                            !cp_version_older(cp_version_parse(build->cuda), first_for_any_jetson);
    for (const short *refused = build->not_on; *refused; refused++) {
        if (*refused == gpu)
            return false;
    }
    for (const short *built = build->gpus; *built; built++) {
        if (*built == gpu || (takes_older_code && *built / 10 == gpu / 10 && *built < gpu))
            return true;
    }
    return !build->gpus[0] && !cp_is_jetson(gpu);
}

/* Frameworks compile kernels at run time too, so the build's NVRTC must know the GPU. */
static bool suits_node(const cp_framework_build *build, const cp_node *node) {
    cp_version cuda = cp_version_parse(build->cuda);
    cp_requirements needed = cp_requirements_of(cuda.number[0]);
    if (node->driver && node->driver < needed.oldest_driver)
        return false;
    return !node->gpu || (cp_is_gpu_architecture(node->gpu) && node->gpu >= needed.oldest_gpu &&
                          !cp_version_older(cuda, cp_first_release_for_gpu(node->gpu)) &&
                          cp_has_code_for(build, node->gpu));
}

/* ---- Releases ---- */

static bool has_release(const cp_framework_build *build, const char *version) {
    cp_version number = cp_version_parse(version);
    return number.count && !cp_version_older(number, cp_version_parse(build->first)) &&
           cp_version_older(number, cp_version_parse(build->end));
}

/* Leaves a local version aside. A nightly build comes before its release. */
static int compare_versions(const char *a, const char *b) {
    cp_pep440 first, second;
    if (!b || !cp_pep440_parse(a, &first) || !cp_pep440_parse(b, &second))
        return 1;
    first.local = second.local = NULL;
    int order = cp_pep440_compare(&first, &second);
    return (order > 0) - (order < 0);
}

/* A patch release that the table lacks has the builds of the one before it. */
static int side_of(const cp_framework_release *release, const char *installed) {
    int side = compare_versions(release->version, installed);
    cp_version series = cp_version_cut(cp_version_parse(installed), 2);
    bool is_last_patch = cp_version_same(cp_version_parse(release->version), series) &&
                         !cp_version_same(cp_version_parse(release[1].version), series);
    return side < 0 && is_last_patch ? 0 : side;
}

bool cp_is_past_releases(const cp_framework *row, const char *version) {
    const cp_framework_release *last = row->releases;
    while (last && *last[1].version)
        last++;
    return last && cp_version_older(cp_version_cut(cp_version_parse(last->version), 2),
                                    cp_version_parse(version));
}

static bool is_on_pypi(const cp_framework *row, unsigned platform, const cp_framework_build *build,
                       const cp_framework_release *release) {
    return !row->index ||
           (release->pypi_platforms & platform && cp_equal(release->pypi_cuda, build->cuda));
}

static const char *as_bound(cp_arena *arena, const char *version) {
    return cp_copy_n(arena, version, strlen(version) - (cp_match("#.#.0", version) ? 2 : 0));
}

const char *cp_range_of_choice(cp_arena *arena, const cp_build_choice *choice) {
    const char *next = choice->newest[1].version;
    return cp_format(arena, ">=%s,<%s", as_bound(arena, choice->oldest->version),
                     has_release(choice->build, next) ? as_bound(arena, next) : choice->build->end);
}

cp_build_choice cp_published_as(const cp_framework *row, unsigned platform, const char *version,
                                cp_version cuda) {
    cp_build_choice found = {0};
    for (const cp_framework_release *each = row->releases; each && *each->version; each++) {
        if (!compare_versions(each->version, version))
            found.oldest = found.newest = each;
    }
    for (const cp_framework_build *build = row->builds; build && *build->first; build++) {
        if (build->platforms & platform && has_release(build, version) &&
            cp_version_same(cp_version_parse(build->cuda), cuda))
            found.build = build;
    }
    found.is_on_pypi =
        found.build && found.newest && is_on_pypi(row, platform, found.build, found.newest);
    return found;
}

const char *cp_companion_version(cp_arena *arena, const cp_build_choice *choice, const char *name) {
    const char *pins = cp_concat(arena, choice->build ? choice->build->companions : "", " ",
                                 choice->newest ? choice->newest->companions : "");
    CP_EACH_WORD(arena, pin, pins) {
        const char *version = cp_after(pin, cp_concat(arena, name, "==", ""));
        if (version)
            return version;
    }
    return NULL;
}

/* ---- The choice ---- */

enum {
    CRITERIA = 7
};

typedef struct ranked {
    cp_build_choice choice;
    int merit[CRITERIA]; /* The first that differs decides. */
} ranked;

static bool is_on_own_index(cp_arena *arena, const cp_build_request *request,
                            const cp_build_choice *choice) {
    const char *local = request->installed ? strstr(request->installed, "+cu") : NULL;
    const char *own = request->indexes.tag ? request->indexes.tag : local ? local + 1 : NULL;
    if (!own || !request->row->index)
        return choice->is_on_pypi;
    return cp_equal(own, cp_tag_of(arena, cp_version_parse(choice->build->cuda)));
}

static bool has_every_feature(const cp_build_request *request, cp_version cuda) {
    CP_EACH(const cp_node, node, &request->nodes) {
        if (node->driver && cp_version_older(cp_release_of_driver(node->driver), cuda))
            return false;
    }
    return true;
}

/* An index that the user set may be all that they can reach, so it comes first. Then the installed
 * release, whose extensions may go on working; then an upgrade, from their usual index if it can
 * be; and then the smallest step back. */
static void rank(cp_arena *arena, const cp_build_request *request, ranked *entry) {
    const cp_build_choice *choice = &entry->choice;
    const cp_framework_release *all = request->row->releases;
    cp_version cuda = cp_version_parse(choice->build->cuda);
    bool is_own = is_on_own_index(arena, request, choice), is_upgrade = choice->side > 0;
    bool is_set = request->indexes.has_mirror || request->indexes.tag;
    int nearness =
        (int)(is_upgrade && request->installed ? all - choice->oldest : choice->newest - all);
    int minor = has_every_feature(request, cuda) ? cuda.number[1] : -cuda.number[1];
    int merit[CRITERIA] = {
        is_own && is_set,
        choice->side ? is_upgrade : 2,
        is_own && is_upgrade && request->installed,
        nearness,
        is_own,
        cuda.number[0],
        minor,
    };
    memcpy(entry->merit, merit, sizeof merit);
}

static int best_first(const void *a, const void *b) {
    const ranked *first = *(void *const *)a, *second = *(void *const *)b;
    for (size_t index = 0; index < CRITERIA; index++) {
        if (first->merit[index] != second->merit[index])
            return second->merit[index] - first->merit[index];
    }
    return (int)(second->choice.build - first->choice.build);
}

static bool may_choose(const cp_build_request *request, const cp_framework_build *build) {
    CP_EACH(const cp_node, node, &request->nodes) {
        if (!suits_node(build, node))
            return false;
    }
    return build->platforms & request->platform &&
           !(has_release(build, request->installed) &&
             cp_version_same(cp_version_parse(build->cuda), request->installed_cuda));
}

static void add_runs(cp_arena *arena, const cp_build_request *request,
                     const cp_framework_build *build, cp_vector *runs) {
    cp_build_choice *run = NULL;
    for (const cp_framework_release *each = request->row->releases; *each->version; each++) {
        if (!has_release(build, each->version) ||
            (request->python && !cp_is_among(request->python, each->pythons)) ||
            !cp_specifier_allows(arena, &request->clauses, each->version))
            continue;
        int side = side_of(each, request->installed);
        /* An index of tagged builds outbids PyPI, whose versions have no tag. */
        bool on_pypi = is_on_pypi(request->row, request->platform, build, each) &&
                       !(request->indexes.tag && request->row->index);
        if (run && run->newest + 1 == each && run->side == side && run->is_on_pypi == on_pypi) {
            run->newest = each;
            continue;
        }
        ranked *entry = CP_MAKE(arena, ranked, .choice = {build, each, each, side, on_pypi});
        cp_push(arena, runs, entry);
        run = entry ? &entry->choice : NULL;
    }
}

cp_vector cp_suitable_builds(cp_arena *arena, const cp_build_request *request) {
    cp_vector runs = {0};
    for (const cp_framework_build *build = request->row->builds; build && *build->first; build++) {
        if (may_choose(request, build))
            add_runs(arena, request, build, &runs);
    }
    CP_EACH(ranked, entry, &runs) {
        rank(arena, request, entry);
    }
    cp_sort(&runs, best_first);
    return runs;
}
