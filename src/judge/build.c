/* A package's need of a build for CUDA, and of the binaries in that build. */
#include "judge/needs.h"

/* A framework does not use a plugin of another version than its other pieces. */
static cp_problem judge_pieces(const cp_subject *package) {
    cp_arena *arena = package->arena;
    cp_vector pieces = cp_distributions_like(package->machine, package->row->in_step);
    const cp_distribution *first = cp_at(&pieces, 0);
    CP_EACH(const cp_distribution, piece, &pieces) {
        if (cp_version_differs(cp_version_parse(first->version), cp_version_parse(piece->version)))
            return (cp_problem){CP_PACKAGE_MISMATCH,
                                .reason = cp_format(arena, "%s does not go with %s",
                                                    cp_distribution_label(arena, piece),
                                                    cp_distribution_label(arena, first)),
                                {piece->info}};
    }
    return (cp_problem){0};
}

static cp_problem judge_own_compiler(const cp_subject *package) {
    cp_vector gpus = cp_deciding_gpus(package->resolver);
    CP_EACH(const cp_gpu, gpu, &gpus) {
        if (gpu->architecture && gpu->architecture < package->row->oldest_gpu)
            return (cp_problem){
                .reason = cp_format(package->arena,
                                    "only compiled models need it, and it does not support sm_%d",
                                    gpu->architecture)};
    }
    return (cp_problem){0};
}

static cp_problem judge_build(const cp_subject *package, const cp_need *need) {
    (void)need;
    const cp_framework *row = package->row;
    cp_distribution *distribution = package->distribution;
    const char *dir = cp_import_dir(package->machine, distribution);
    if (!cp_disk_is_dir(package->machine, cp_join(package->arena, dir, row->module)))
        return (cp_problem){.reason = "its files cannot be found"};
    if (row->flags & CP_OWN_COMPILER)
        return judge_own_compiler(package);
    if (cp_matches_any("*+rocm* *+xpu*", distribution->version) &&
        !cp_visible_gpus(package->resolver)->count)
        return (cp_problem){.reason = "it is built for another maker's GPUs"};
    if (!package->contents.uses_cuda && !package->release.count && !(row->flags & CP_ONLY_CUDA))
        return (cp_problem){CP_PACKAGE_CPU_BUILD, .reason = row->pieces
                                                                ? "its CUDA plugin is not installed"
                                                                : "it is built without CUDA"};
    return judge_pieces(package);
}

void cp_need_cuda_build(cp_subject *package) {
    if (package->row->names)
        cp_add_need(package->arena, &package->needs,
                    (cp_need){judge_build, .reach = CP_ON_THE_GPU});
}

/* The release that a package with one binary for each is told to load, or NULL. */
static const char *forced_release(const cp_subject *package) {
    const char *variable = package->row->release_variable;
    return variable ? cp_getenv(package->machine, variable) : NULL;
}

/* The binary for its host's release, else for the nearest older one of that major. */
static const cp_entry_point *for_host_release(const cp_subject *package,
                                              const cp_entry_point *entry) {
    cp_version wanted = package->host ? package->host->release : (cp_version){0};
    const char *forced = forced_release(package);
    const cp_inspection *best = NULL;
    bool is_older = false;
    CP_EACH(const cp_inspection, file, &entry->variants) {
        int number = cp_version_parse(strpbrk(cp_basename(file->path), "0123456789")).number[0];
        if (forced ? number != cp_version_parse(forced).number[0] : number / 10 != wanted.number[0])
            continue;
        if (!forced && package->row->flags & CP_EXACT_RELEASE && wanted.count > 1 &&
            number % 10 != wanted.number[1])
            continue;
        best = is_older ? best : file;
        is_older |= number % 10 <= wanted.number[1];
    }
    cp_entry_point *chosen = best ? CP_NEW(package->arena, cp_entry_point) : NULL;
    if (chosen)
        cp_push(package->arena, &chosen->variants, best);
    return chosen;
}

/* A framework's binaries must be there, and show which CUDA they are for. */
static cp_problem judge_binaries(const cp_subject *package, const cp_need *need) {
    (void)need;
    const cp_subject *host = package->host;
    if (package->attempts.count)
        return (cp_problem){
            .reason = package->release.count ? NULL : "its files do not show which CUDA it is for"};
    if (!(package->row->flags & CP_ONE_PER_RELEASE) || !host || !host->release.count)
        return (cp_problem){.reason = "its binaries cannot be found"};
    return (cp_problem){
        CP_PACKAGE_MISMATCH,
        .reason = forced_release(package)
                      ? cp_format(package->arena, "it has no binary for the release in %s",
                                  package->row->release_variable)
                      : cp_format(package->arena, "it has no binary for CUDA %s, which %s uses",
                                  cp_version_text(package->arena, host->release),
                                  host->distribution->name)};
}

/* Of a package that the catalog does not list, only the main entry point is sure to be loaded. One
 * with builds for several releases of its framework may compile another. */
void cp_need_entry_points(cp_subject *package) {
    const cp_package_contents *contents = &package->contents;
    CP_EACH(const cp_entry_point, entry, &contents->entry_points) {
        bool may_compile = entry->host && entry->variants.count > 1 && !entry->varies_by_library;
        bool is_sure = contents->are_listed || entry->loads.count || (!entry_index && !may_compile);
        cp_need need = {.reach = entry->is_aside && entry_index ? CP_IN_A_FEATURE : CP_AT_START,
                        .proof = is_sure ? CP_PROVEN : CP_LIKELY,
                        .entry = entry};
        /* An archive by itself has no host to choose for it, so any of its builds will do. */
        if (package->row->flags & CP_ONE_PER_RELEASE && cp_is_installed(package))
            need.entry = for_host_release(package, entry);
        if (need.entry)
            cp_add_need(package->arena, &package->needs, need);
    }
    if (contents->plain_module && contents->uses_cuda && cp_is_installed(package))
        cp_add_need(package->arena, &package->needs,
                    (cp_need){.proof = CP_LIKELY, .entry = contents->plain_module});
    if (!package->is_package || !package->row->names || package->row->flags & CP_OWN_COMPILER)
        return;
    cp_need need = {judge_binaries, .reach = CP_ON_THE_GPU, .major = cp_major_of_package(package)};
    cp_add_need(package->arena, &package->needs, need);
    if (need.major && !contents->entry_points.count)
        cp_need_runtime(package, &package->needs, need);
}
