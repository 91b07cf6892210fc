#include "judge/listed.h"

#include "catalog/hardware.h"
#include "catalog/library_support.h"
#include "catalog/products.h"
#include "catalog/targets.h"
#include "judge/judge.h"
#include "judge/needs.h"

static const char *label_of(cp_arena *arena, const cp_listed *listed) {
    return listed->version ? cp_concat(arena, listed->requirement.name, " ", listed->version)
                           : cp_requirement_text(arena, &listed->requirement);
}

static int major_of(const cp_listed *listed) {
    return listed->cuda.number[0];
}

const char *cp_tag_of_index(const char *address) {
    const char *slash = address ? strrchr(address, '/') : NULL;
    return slash && cp_matches_any("cu# cpu xpu rocm*", slash + 1) ? slash + 1 : NULL;
}

bool cp_has_published_builds(const cp_framework *row, const char *address) {
    return !strstr(address, "/nightly/") && !strstr(address, "/test/") &&
           (strstr(address, "/whl/") || strstr(address, row->module));
}

bool cp_allows_series(cp_arena *arena, const cp_listed *listed, const cp_framework_series *series) {
    cp_vector run = cp_clauses_of(arena, cp_format(arena, ">=%s,<%s", series->first, series->end));
    return listed->is_pinned ? cp_specifier_allows(arena, &run, listed->version)
                             : cp_specifiers_overlap(arena, &run, &listed->requirement.clauses);
}

/* ---- Its build ---- */

/* Builds of one framework under two names have the same files. */
static cp_problem judge_namesakes(const cp_subject *package, const cp_need *need) {
    (void)need;
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        if (other != package && other->listed->row == package->listed->row &&
            !package->listed->is_for_cpu)
            return (cp_problem){CP_PACKAGE_OVERWRITTEN, .proof = CP_LIKELY,
                                .reason = cp_format(package->arena,
                                                    "%s has the same files, and the one that is "
                                                    "installed last overwrites the other",
                                                    other->distribution->name),
                                .culprit = other->distribution};
    }
    return (cp_problem){0};
}

static cp_problem judge_build(const cp_subject *package, const cp_need *need) {
    (void)need;
    cp_arena *arena = package->arena;
    const cp_listed *listed = package->listed, *first = NULL;
    if (listed->is_for_cpu)
        return (cp_problem){CP_PACKAGE_CPU_BUILD, .reason = package->row->pieces
                                                                ? "the list lacks its CUDA plugin"
                                                                : "it is built without CUDA"};
    CP_EACH_WORD(arena, pattern, package->row->in_step) {
        const cp_listed *piece =
            cp_map_get(&listed->list->by_name, cp_fill_number(arena, pattern, major_of(listed)));
        if (!piece || !piece->is_pinned)
            continue;
        first = first ? first : piece;
        if (cp_version_differs(cp_version_parse(first->version), cp_version_parse(piece->version)))
            return (cp_problem){CP_PACKAGE_MISMATCH,
                                .reason = cp_concat(arena, label_of(arena, piece),
                                                    " does not go with ", label_of(arena, first))};
    }
    return (cp_problem){0};
}

static cp_problem judge_doubt(const cp_subject *package, const cp_need *need) {
    (void)need;
    return (cp_problem){.reason = package->judge->deciding_gpus.count || package->listed->doubt
                                      ? package->listed->doubt
                                      : "there is no GPU here to check: name one with --gpu"};
}

/* ---- Its host ---- */

/* Its metadata may ask for more than its binaries need, but a companion is tied to X.Y. */
static cp_problem judge_host_release(const cp_subject *package, const cp_need *need) {
    cp_arena *arena = package->arena;
    const cp_listed *listed = package->listed, *host = need->other->listed;
    const cp_clause *clause = cp_at(&listed->host_clauses, 0);
    bool is_companion = package->row->flags & CP_BUILT_WITH_HOST;
    if (clause && host->version &&
        !cp_specifier_allows(arena, &listed->host_clauses, host->version) && !listed->address &&
        !host->address && !listed->conda_build) {
        bool is_near = cp_version_same(cp_version_cut(cp_version_parse(clause->version), 2),
                                       cp_version_parse(host->version));
        return (cp_problem){CP_PACKAGE_MISMATCH,
                            .proof = is_companion && !is_near ? CP_PROVEN : CP_LIKELY,
                            .reason = cp_format(arena, "it is built for %s%s, and the list has %s",
                                                host->requirement.name,
                                                cp_specifier_text(arena, &listed->host_clauses),
                                                label_of(arena, host))};
    }
    if (!major_of(listed) || !major_of(host) || major_of(listed) == major_of(host))
        return (cp_problem){0};
    /* An index that the list does not name may give a plain version its host's build. */
    bool is_sure = is_companion && listed->version && strchr(listed->version, '+');
    return (cp_problem){CP_PACKAGE_MISMATCH, .proof = is_sure ? CP_PROVEN : CP_LIKELY,
                        .reason =
                            cp_format(arena, "it is built for CUDA %d, and %s for CUDA %d",
                                      major_of(listed), label_of(arena, host), major_of(host))};
}

/* ---- Kernels, on the need's `gpu` ---- */

static bool is_refused(const cp_framework_build *build, int gpu) {
    for (const short *refused = build->not_on; *refused; refused++) {
        if (*refused == gpu)
            return true;
    }
    return false;
}

static const cp_framework_build *build_with_gpus(const cp_listed *listed) {
    const cp_framework_build *build = listed->published.build;
    return build && build->gpus[0] ? build : NULL;
}

/* The release whose GPUs it is known to serve. A bare major stands for all of them. */
static cp_version reach_of(const cp_subject *package) {
    const cp_listed *listed = package->listed;
    const cp_listed *compiler = cp_listed_library(package, "nvrtc", major_of(listed));
    cp_version own = listed->series && *listed->series->cuda
                         ? cp_version_parse(listed->series->cuda)
                         : listed->cuda;
    return own.count < 2 && compiler && compiler->is_pinned
               ? cp_version_cut(cp_version_parse(compiler->version), 2)
               : own;
}

static cp_problem judge_kernels(const cp_subject *package, const cp_need *need) {
    cp_arena *arena = package->arena;
    const cp_listed *listed = package->listed;
    const cp_framework_build *build = build_with_gpus(listed);
    int gpu = need->gpu->architecture, oldest = package->row->oldest_gpu;
    if (!cp_is_gpu_architecture(gpu))
        return (cp_problem){.reason = cp_unlisted_gpu_text(arena, gpu)};
    if (build && !cp_has_code_for(build, gpu) && !is_refused(build, gpu)) {
        cp_vector names = {0};
        for (const short *built = build->gpus; *built; built++)
            cp_push(arena, &names, cp_format(arena, "sm_%d", *built));
        return (cp_problem){CP_PROBLEM_NO_KERNELS, .package_code = CP_PACKAGE_WRONG_GPU,
                            .reason = cp_format(arena, "it has kernels for %s, and none for sm_%d",
                                                cp_join_all(arena, &names, " "), gpu)};
    }
    /* Without a table, only the GPUs that the newest CUDA still serves are safe to assume. */
    bool is_tabled = build || listed->product || package->row->flags & CP_BUILT_WITH_HOST;
    oldest = oldest ? oldest : is_tabled ? 0 : cp_requirements_of(cp_newest_major()).oldest_gpu;
    if (gpu < oldest || (!is_tabled && cp_is_jetson(gpu)) || (build && is_refused(build, gpu)) ||
        cp_version_older(reach_of(package), cp_first_release_for_gpu(gpu)))
        return (cp_problem){.reason = cp_format(arena, "it is not known to serve sm_%d", gpu)};
    return (cp_problem){0};
}

/* ---- NVIDIA's libraries ---- */

static const cp_listed *line_of(const cp_subject *package, const cp_component *component,
                                int major) {
    const cp_listed *listed = package->listed;
    if (!component || !major)
        return NULL;
    const char *name = listed->conda_build
                           ? cp_conda_package_to_install(package->arena, component, major)
                           : cp_wheel_to_install(package->arena, component, major);
    return name ? cp_map_get(&listed->list->by_name, name) : NULL;
}

const cp_listed *cp_listed_library(const cp_subject *package, const char *library, int major) {
    return line_of(package, cp_component_named(CUPATH_LIB, library), major);
}

static bool takes(const cp_framework *row, const char *library) {
    return cp_is_among(library, row->opens) || cp_is_among(library, row->uses) ||
           cp_is_among(library, row->checks);
}

static bool needs_cudnn(const cp_subject *package) {
    const cp_framework_build *build = package->listed->published.build;
    return major_of(package->listed) && takes(package->row, "cudnn") &&
           !(build && build->needs_no_cudnn);
}

static const char *least_cudnn(const cp_framework_build *build, const cp_framework_series *series) {
    return series && *series->cudnn ? series->cudnn : build && *build->cudnn ? build->cudnn : NULL;
}

const char *cp_own_cudnn(const cp_listed *listed) {
    const cp_build_choice *published = &listed->published;
    return published->is_on_pypi && *published->newest->cudnn ? published->newest->cudnn : NULL;
}

static bool brings_cudnn(const cp_subject *package) {
    const cp_listed *listed = package->listed;
    return needs_cudnn(package) && !listed->conda_build &&
           (listed->brings_wheels || cp_listed_library(package, "cudnn", major_of(listed)));
}

const cp_subject *cp_cudnn_neighbour(const cp_subject *package) {
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        if (other->listed->row != package->listed->row && brings_cudnn(other))
            return other;
    }
    return NULL;
}

/* Of two majors, the newer one gives way, since more packages have a build for the older. */
static cp_problem judge_shared_cudnn(const cp_subject *package, const cp_need *need) {
    (void)need;
    const cp_subject *other = brings_cudnn(package) ? cp_cudnn_neighbour(package) : NULL;
    int major = major_of(package->listed);
    if (!other || major_of(other->listed) == major)
        return (cp_problem){0};
    return (cp_problem){major > major_of(other->listed) ? CP_PACKAGE_OVERWRITTEN : CP_DOUBT,
                        .proof = CP_LIKELY,
                        .reason = cp_format(package->arena,
                                            "its cuDNN has the same files as that of %s, which is "
                                            "for CUDA %d, and one overwrites the other",
                                            other->distribution->name, major_of(other->listed))};
}

/* The cuDNN that it would get: the list's pin, else the one that a framework's build pins. */
static const char *cudnn_for(const cp_subject *package) {
    int major = major_of(package->listed);
    const cp_listed *wheel = cp_listed_library(package, "cudnn", major);
    const cp_subject *other = cp_cudnn_neighbour(package);
    if (wheel && wheel->is_pinned)
        return wheel->version;
    if (cp_own_cudnn(package->listed))
        return cp_own_cudnn(package->listed);
    return other && major_of(other->listed) == major ? cp_own_cudnn(other->listed) : NULL;
}

static cp_problem judge_cudnn(const cp_subject *package, const cp_need *need) {
    (void)need;
    const cp_listed *listed = package->listed;
    const char *own = cp_own_cudnn(listed), *given = cudnn_for(package);
    const char *least = own ? own : least_cudnn(listed->published.build, listed->series);
    cp_version wanted = cp_version_cut(cp_version_parse(least), 2), got = cp_version_parse(given);
    bool is_other_major = cp_version_differs(cp_version_cut(wanted, 1), got);
    if (!is_other_major && !cp_version_older(got, wanted))
        return (cp_problem){0};
    /* The system may have the other major. For a range, the installer looks for what fits. */
    bool is_sure = !is_other_major && listed->is_pinned && !listed->conda_build;
    return (cp_problem){
        CP_PACKAGE_WRONG_LIBRARY, .proof = is_sure ? CP_PROVEN : CP_LIKELY,
        .library = cp_component_named(CUPATH_LIB, "cudnn"), .least = wanted,
        .reason =
            cp_format(package->arena, "it needs cuDNN %s, and the list brings %s", least, given)};
}

/* A toolkit's wheel from before the release that it was built with lacks symbols. */
static cp_problem judge_linker(const cp_subject *package, const cp_need *need) {
    (void)need;
    const cp_listed *listed = package->listed;
    const cp_listed *wheel = cp_listed_library(package, "nvJitLink", major_of(listed));
    if (!wheel || !wheel->is_pinned ||
        !cp_version_older(cp_version_parse(wheel->version), listed->cuda))
        return (cp_problem){0};
    return (cp_problem){CP_PACKAGE_WRONG_LIBRARY, .proof = CP_LIKELY,
                        .library = cp_component_named(CUPATH_LIB, "nvJitLink"),
                        .reason = cp_concat(package->arena, label_of(package->arena, wheel),
                                            " is older than its CUDA", "")};
}

/* On the need's `gpu`. Where nothing pins the library, an installer takes the newest. */
static cp_problem judge_support(const cp_subject *package, const cp_need *need) {
    cp_arena *arena = package->arena;
    const cp_listed *listed = package->listed, *wheel = listed;
    const cp_product *product = listed->product ? listed->product : &cp_cudnn;
    const char *version = listed->version;
    int gpu = need->gpu->architecture;
    if (!listed->product) {
        const cp_subject *other = cp_cudnn_neighbour(package);
        wheel = cp_listed_library(package, "cudnn", major_of(listed));
        version = cudnn_for(package);
        bool is_bounded = build_with_gpus(listed) || (other && build_with_gpus(other->listed)) ||
                          cp_match("8*", listed->series ? listed->series->cudnn : "");
        if (!version && (is_bounded || !brings_cudnn(package)))
            return (cp_problem){0};
    }
    const cp_library_support *drop = cp_support_that_drops(product, gpu);
    const cp_library_support *row =
        version ? cp_support_of(product, cp_version_parse(version)) : drop;
    if (!row || row->is_optional || gpu >= row->oldest_gpu)
        return (cp_problem){0};
    cp_vector dropping = {0};
    cp_push(arena, &dropping, CP_MAKE(arena, cp_clause, ">=", cp_version_text(arena, row->since)));
    if (!version && wheel && !cp_specifiers_overlap(arena, &wheel->requirement.clauses, &dropping))
        return (cp_problem){0};
    return (cp_problem){CP_PROBLEM_DROPPED_GPU, .package_code = CP_PACKAGE_WRONG_LIBRARY,
                        .library = listed->product ? NULL : cp_component_named(CUPATH_LIB, "cudnn"),
                        .reason = cp_format(arena, "%s %s starts at sm_%d; this GPU is sm_%d",
                                            listed->product ? listed->requirement.name : "cuDNN",
                                            version ? version : "in its newest release",
                                            row->oldest_gpu, gpu)};
}

/* A list that pins the runtime and most of the rest is meant to be whole, and `uv pip sync`
 * installs nothing else. */
static cp_problem judge_wholeness(const cp_subject *package, const cp_need *need) {
    (void)need;
    int major = major_of(package->listed);
    cp_vector lacking = {0};
    size_t present = 0;
    CP_EACH_WORD(package->arena, name, package->row->required) {
        if (cp_listed_library(package, name, major))
            present++;
        else
            cp_push(package->arena, &lacking,
                    cp_library_title(cp_component_named(CUPATH_LIB, name)));
    }
    if (!lacking.count || present < lacking.count || !cp_listed_library(package, "cudart", major))
        return (cp_problem){0};
    return (cp_problem){CP_PACKAGE_NO_LIBRARY, .proof = CP_LIKELY,
                        .reason =
                            cp_format(package->arena,
                                      "it requires %s, and the list has only its other libraries",
                                      cp_list_in_words(package->arena, &lacking, "and"))};
}

static bool is_brought(const cp_subject *package, const char *library) {
    int major = major_of(package->listed);
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        const cp_framework *row = other->row;
        if (other->listed->brings_wheels && major_of(other->listed) == major &&
            (takes(row, library) || cp_is_among(library, row->preloads)))
            return true;
    }
    return cp_listed_library(package, library, major) != NULL;
}

/* What it compiles with, where its extra would bring that and the list does not. */
static cp_vector unlisted_compilers(const cp_subject *package) {
    const cp_framework *row = package->row;
    cp_vector titles = {0};
    if (!row->seeks || !row->extras || package->listed->brings_wheels)
        return titles;
    for (const cp_sought *sought = row->seeks; sought->places; sought++) {
        const cp_component *component = cp_component_named(sought->kind, sought->name);
        if (!line_of(package, component, major_of(package->listed)))
            cp_push_unique(package->arena, &titles, cp_title_of_sought(package->arena, sought));
    }
    return titles;
}

/* A list says nothing of the libraries that the system has. Their lack is worth a warning where the
 * package would hide it by running on the CPU. */
static cp_problem judge_supply(const cp_subject *package, const cp_need *need) {
    (void)need;
    cp_arena *arena = package->arena;
    const cp_framework *row = package->row;
    cp_vector lacking = {0};
    cp_vector lists = CP_LIST(arena, row->opens, row->uses);
    CP_EACH_WORD(arena, name, cp_join_all(arena, &lists, " ")) {
        if (!is_brought(package, name) && (needs_cudnn(package) || !cp_equal(name, "cudnn")))
            cp_push_unique(arena, &lacking, cp_library_title(cp_component_named(CUPATH_LIB, name)));
    }
    if (!lacking.count)
        lacking = unlisted_compilers(package);
    if (lacking.count)
        return (cp_problem){row->flags & CP_FALLS_BACK ? CP_PACKAGE_NO_LIBRARY : CP_DOUBT,
                            .proof = CP_LIKELY,
                            .reason = cp_format(arena,
                                                "the list does not bring %s for CUDA %d, so the "
                                                "system must",
                                                cp_list_in_words(arena, &lacking, "and"),
                                                major_of(package->listed))};
    if (row->preload_advice || (row->opens && !row->extras))
        return (cp_problem){.reason = cp_format(arena,
                                                "it does not look in NVIDIA's wheels by itself%s%s",
                                                row->preload_advice ? ": " : "",
                                                row->preload_advice ? row->preload_advice : "")};
    return (cp_problem){0};
}

/* ---- The needs ---- */

static void need(cp_subject *package, cp_need_kind *kind) {
    cp_add_need(package->arena, &package->needs, (cp_need){kind, .reach = CP_ON_THE_GPU});
}

static void need_hardware(cp_subject *package) {
    const cp_listed *listed = package->listed;
    cp_need each = {.reach = CP_ON_THE_GPU,
                    listed->is_inferred ? CP_LIKELY : CP_PROVEN,
                    .major = major_of(listed)};
    cp_need_runtime(package, &package->needs, each);
    CP_EACH(const cp_gpu, gpu, &package->judge->deciding_gpus) {
        each.gpu = gpu;
        if (!gpu->architecture || gpu->architecture < cp_requirements_of(each.major).oldest_gpu)
            continue;
        each.kind = judge_kernels;
        cp_add_need(package->arena, &package->needs, each);
        each.kind = judge_support;
        if (listed->product || needs_cudnn(package))
            cp_add_need(package->arena, &package->needs, each);
    }
}

static void list_needs(cp_subject *package) {
    const cp_listed *listed = package->listed;
    if (package->host)
        cp_add_need(package->arena, &package->needs,
                    (cp_need){judge_host_release, .other = package->host});
    cp_need_host(package);
    if (listed->row) {
        need(package, judge_namesakes);
        need(package, judge_build);
    }
    if (major_of(listed))
        need_hardware(package);
    if (needs_cudnn(package)) {
        need(package, judge_shared_cudnn);
        need(package, judge_cudnn);
    }
    if (build_with_gpus(listed))
        need(package, judge_linker);
    if (major_of(listed) && !listed->conda_build) {
        need(package, judge_wholeness);
        need(package, judge_supply);
    }
    need(package, judge_doubt);
}

static cp_subject *subject_of(cp_judge *judge, const cp_listed *listed) {
    static const cp_metadata unread = {0};
    cp_arena *arena = judge->arena;
    const char *range = cp_specifier_text(arena, &listed->requirement.clauses);
    cp_subject *package = cp_subject_new(judge, NULL, (cp_package_contents){.uses_cuda = true});
    cp_distribution *distribution = CP_MAKE(
        arena, cp_distribution, listed->requirement.name, listed->version ? listed->version : range,
        .site = "", .info = listed->list->path, listed->row, .metadata = &unread);
    if (!package || !distribution)
        return NULL;
    package->listed = listed;
    package->distribution = distribution;
    if (listed->row)
        package->row =
            listed->version ? cp_framework_at(listed->row, listed->version) : listed->row;
    package->is_package = package->uses_cuda = true;
    package->release = listed->cuda;
    package->host_module = package->row->host_sign ? NULL : package->row->host;
    package->host =
        listed->host ? cp_map_get(&judge->by_name, listed->host->requirement.name) : NULL;
    package->links_to_host = package->host && !(package->row->flags & CP_OWN_COMPILER);
    package->contents.has_cpu_code = listed->is_for_cpu || package->row->flags & CP_ONE_PER_RELEASE;
    return package;
}

cp_vector cp_judge_listed(const cp_judge *judge, const cp_vector *packages) {
    cp_judge *own = cp_duplicate(judge->arena, judge, sizeof *judge);
    if (!own)
        return (cp_vector){0};
    own->packages = (cp_vector){0};
    own->by_name = (cp_map){0};
    own->has_packages = true;
    CP_EACH(const cp_listed, listed, packages) {
        cp_subject *package = subject_of(own, listed);
        cp_push(own->arena, &own->packages, package);
        cp_map_add(own->arena, &own->by_name, listed->requirement.name, package);
    }
    CP_EACH(cp_subject, package, &own->packages) {
        list_needs(package);
        cp_give_verdict(package);
    }
    return own->packages;
}

/* ---- For its line of the answer ---- */

cupath_gpu_fit cp_fit_of_listed(const cp_subject *package, int gpu) {
    const cp_listed *listed = package->listed;
    if (package->host && cp_fit_of_listed(package->host, gpu) == CUPATH_GPU_FAILS)
        return CUPATH_GPU_FAILS;
    if (!major_of(listed))
        return listed->is_for_cpu ? CUPATH_GPU_NO_CODE : CUPATH_GPU_UNKNOWN;
    cp_need on_gpu = {.gpu = &(cp_gpu){.architecture = gpu}};
    cp_problem kernels = judge_kernels(package, &on_gpu);
    if (kernels.code ||
        ((listed->product || needs_cudnn(package)) && judge_support(package, &on_gpu).code))
        return CUPATH_GPU_FAILS;
    if (kernels.reason || listed->doubt)
        return CUPATH_GPU_UNKNOWN;
    return build_with_gpus(listed) ? CUPATH_GPU_NATIVE : CUPATH_GPU_SUPPORTED;
}

const char *cp_basis_of(const cp_subject *package) {
    const cp_listed *listed = package->listed;
    const char *basis = "by published builds and the list's pins";
    return listed->version && !listed->is_pinned
               ? cp_format(package->arena, "%s, for %s, which an installer would take", basis,
                           listed->version)
               : basis;
}
