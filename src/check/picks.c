/* What an installer would take for each package of a requirement list. */
#include "catalog/lookup.h"
#include "catalog/releases.h"
#include "check/lists.h"

static const char *local_of(const char *version) {
    const char *plus = version ? strchr(version, '+') : NULL;
    return plus ? plus + 1 : NULL;
}

static void doubt(cp_listed *listed, const char *reason) {
    listed->doubt = listed->doubt ? listed->doubt : reason;
}

static void set_foreign(cp_listed *listed, const char *reason) {
    listed->is_foreign = true;
    doubt(listed, reason);
}

static void take_pin(cp_listed *listed) {
    CP_EACH(const cp_clause, clause, &listed->requirement.clauses) {
        if (cp_after(clause->relation, "==") && !strchr(clause->version, '*') &&
            !local_of(listed->version)) {
            listed->version = clause->version;
            listed->is_pinned = true;
        }
    }
}

/* ---- What names and tags show ---- */

static const char conda_runtimes[] = "cudatoolkit cuda-cudart";

/* As in cuda126_py312h..., py3.12_cuda12.4_cudnn9.1.0_0 and py312_cu124. */
static cp_version cuda_of_conda_build(const char *build) {
    for (const char *at = build; (at = strstr(at, "cu")) != NULL; at++) {
        const char *digits = cp_after(at, "cuda") ? at + 4 : at + 2;
        cp_version number = cp_version_parse(cp_is_digit(*digits) ? digits : NULL);
        if (number.count)
            return number.count > 1 ? cp_version_cut(number, 2) : cp_release_of_number(digits);
    }
    return (cp_version){0};
}

static cp_version cuda_of_conda(cp_arena *arena, const cp_list *list) {
    CP_EACH_WORD(arena, name, cp_concat(arena, "cuda-version ", conda_runtimes, "")) {
        const cp_listed *pin = cp_map_get(&list->by_name, name);
        if (pin && pin->conda_build)
            return cp_version_cut(cp_version_parse(pin->version), 2);
    }
    return (cp_version){0};
}

/* cp_named_release(), but also for a name that goes on, as jax-cuda12-plugin does. */
static cp_version cuda_in_name(cp_arena *arena, const cp_listed *listed) {
    const char *name = listed->requirement.name;
    cp_version release = cp_named_release(name, listed->version ? listed->version : "");
    for (const char *at = name; !release.count && (at = strstr(at, "-cu")) != NULL; at++)
        release = cp_named_release(cp_copy_n(arena, at, 1 + strcspn(at + 1, "-")), "");
    return release;
}

static void read_name(cp_machine *machine, cp_listed *listed) {
    cp_arena *arena = machine->arena;
    const char *name = listed->requirement.name;
    take_pin(listed);
    listed->cuda = listed->conda_build ? cuda_of_conda_build(listed->conda_build)
                                       : cuda_in_name(arena, listed);
    if (listed->conda_build && cp_is_among(name, conda_runtimes)) {
        listed->product = cp_component_named(CUPATH_LIB, "cudart")->product;
        listed->cuda = cp_version_cut(cp_version_parse(listed->version), 2);
    }
    if (listed->conda_build || listed->row || !(listed->cuda.count || cp_after(name, "nvidia-")))
        return;
    listed->product = cp_product_of_wheel(machine, name);
    if (listed->cuda.count || !listed->product || !(listed->product->flags & CP_TOOLKIT) ||
        listed->product->flags & CP_ANY_MAJOR)
        return;
    int major = cp_major_of_version(arena, listed->product, cp_version_parse(listed->version));
    listed->cuda = cp_any_release_of(major < CP_FIRST_MERGED_WHEELS ? cp_newest_major() : major);
}

/* The release of the one runtime that the list pins, if it pins just one. */
static cp_version pinned_runtime(const cp_list *list) {
    const cp_product *runtime = cp_component_named(CUPATH_LIB, "cudart")->product;
    cp_version found = {0};
    CP_EACH(const cp_listed, wheel, &list->packages) {
        if (wheel->product != runtime || !wheel->is_pinned)
            continue;
        if (found.count)
            return (cp_version){0};
        found = cp_version_cut(cp_version_parse(wheel->version), 2);
    }
    return found;
}

/* An extra such as cuda12, cuda12-local or and-cuda. One that names no major takes the default. */
static bool read_extras(cp_arena *arena, cp_listed *listed, const cp_listed *asking) {
    bool asks = false;
    CP_EACH(const char, extra, &asking->requirement.extras) {
        CP_EACH_WORD(arena, pattern, listed->row->extras) {
            const char *rest = cp_after(extra, cp_copy_n(arena, pattern, strcspn(pattern, "#")));
            if (!rest && (asking == listed || !strstr(extra, "cuda")))
                continue;
            asks = true;
            listed->brings_wheels |= !strstr(extra, "local");
            if (rest && cp_is_digit(*rest) && !listed->cuda.count)
                listed->cuda = cp_release_of_number(rest);
        }
    }
    return asks;
}

/* Whether one of its pieces is for CUDA. */
static bool read_pieces(cp_arena *arena, cp_listed *listed) {
    bool has_cuda = false;
    CP_EACH(const cp_listed, piece, &listed->list->packages) {
        if (!cp_matches_any(listed->row->pieces, piece->requirement.name))
            continue;
        if (piece->is_pinned && !listed->is_pinned) {
            listed->version = piece->version;
            listed->is_pinned = true;
        }
        if (piece->conda_build && !listed->conda_build)
            listed->conda_build = piece->conda_build;
        if (!piece->cuda.count)
            continue;
        if (has_cuda && cp_version_differs(listed->cuda, piece->cuda))
            doubt(listed, "the list has its plugins for two majors of CUDA");
        has_cuda = true;
        listed->cuda = piece->cuda;
        read_extras(arena, listed, piece);
    }
    return has_cuda;
}

/* ---- A framework with a table of builds ---- */

/* The build of a release under a tag. With none, the build on PyPI. */
static cp_build_choice build_of(const cp_listed *listed, const cp_framework_release *release,
                                const char *tag) {
    const cp_framework *row = listed->row;
    unsigned platform = listed->list->platform;
    cp_build_choice found = {.oldest = release, release};
    if (row->index && (tag ? cp_match("cu#", tag) : release->pypi_platforms & platform))
        found = cp_published_as(row, platform, release->version,
                                tag ? cp_release_of_number(tag + 2)
                                    : cp_version_parse(release->pypi_cuda));
    for (const cp_framework_build *build = row->builds; !row->index && *build->first; build++) {
        cp_build_choice each =
            cp_published_as(row, platform, release->version, cp_version_parse(build->cuda));
        found = each.build ? each : found;
    }
    return found;
}

/* The newest release that the list allows, of those under a tag or else on PyPI. */
static const cp_framework_release *newest_release(cp_arena *arena, const cp_listed *listed,
                                                  const char *tag, const char *python) {
    const cp_framework_release *found = NULL;
    for (const cp_framework_release *each = listed->row->releases; *each->version; each++) {
        const char *local = local_of(listed->version);
        const char *version = local ? cp_concat(arena, each->version, "+", local) : each->version;
        if (cp_specifier_allows(arena, &listed->requirement.clauses, version) &&
            (!python || cp_is_among(python, each->pythons)) &&
            (!tag || !cp_match("cu#", tag) || build_of(listed, each, tag).build))
            found = each;
    }
    return found || !python ? found : newest_release(arena, listed, tag, NULL);
}

/* The tag of the index that pip would take it from, or NULL for PyPI. */
static const char *choose_index(cp_arena *arena, cp_listed *listed) {
    const cp_list *list = listed->list;
    const char *address = cp_tag_of_index(list->index) ? list->index : list->extra_index;
    const char *tag = cp_tag_of_index(address);
    const cp_framework_release *on_pypi = newest_release(arena, listed, NULL, list->python);
    /* A list that pins the runtime of PyPI's build was written from that build. */
    if (listed->is_pinned && on_pypi &&
        cp_version_same(pinned_runtime(list), cp_version_parse(on_pypi->pypi_cuda)))
        return NULL;
    if (list->has_links || (tag && !cp_has_published_builds(listed->row, address)))
        set_foreign(listed, "the list names a place whose builds cupath does not know");
    if (!tag || address == list->index)
        return tag;
    const cp_framework_release *tagged = newest_release(arena, listed, tag, list->python);
    if (tagged && tagged < on_pypi)
        doubt(listed, cp_format(arena, "pip takes this release from PyPI, and uv takes %s+%s",
                                tagged->version, tag));
    return tagged && tagged >= on_pypi ? tag : NULL;
}

static void pick_release(cp_arena *arena, cp_listed *listed) {
    const cp_framework *row = listed->row;
    const char *tag = local_of(listed->version);
    if (!tag && row->index && !listed->address)
        tag = choose_index(arena, listed);
    const cp_framework_release *release = newest_release(arena, listed, tag, listed->list->python);
    bool is_known = release && !listed->is_foreign;
    if (release && !listed->is_pinned)
        listed->version = tag ? cp_concat(arena, release->version, "+", tag) : release->version;
    if (is_known)
        listed->published = build_of(listed, release, tag);
    if (tag && cp_match("cu#", tag))
        listed->cuda = cp_release_of_number(tag + 2);
    else if (listed->published.build)
        listed->cuda = cp_version_parse(listed->published.build->cuda);
    else if (!tag && is_known && release->pypi_platforms & listed->list->platform)
        listed->cuda = cp_version_parse(release->pypi_cuda);
    else if (row->index && (tag ? cp_after(tag, "cpu") != NULL : is_known))
        listed->is_for_cpu = true;
    else if (row->index && !tag && listed->is_pinned)
        listed->cuda = pinned_runtime(listed->list);
    listed->brings_wheels |= row->index && listed->cuda.count;
}

/* ---- A framework with a table of series ---- */

/* The newest series that the list allows. Of those for one release, the default comes first. */
static const cp_framework_series *newest_series(cp_arena *arena, const cp_listed *listed) {
    const cp_framework_series *found = NULL;
    for (const cp_framework_series *each = listed->row->series; each && *each->first; each++) {
        cp_vector host = cp_clauses_of(arena, each->host);
        bool suits_host = listed->is_pinned || !listed->host ||
                          cp_specifiers_overlap(arena, &host, &listed->host->requirement.clauses);
        if (suits_host && cp_allows_series(arena, listed, each) &&
            !cp_version_differs(cp_version_cut(listed->cuda, 1), cp_version_parse(each->cuda)) &&
            !(found &&
              cp_version_older(cp_version_parse(each->first), cp_version_parse(found->end))))
            found = each;
    }
    return found;
}

/* ---- An extension ---- */

/* The newest release of the host that the list allows, and that a companion of this list goes with.
 */
static const cp_framework_release *release_with(cp_arena *arena, const cp_listed *companion) {
    const cp_listed *host = companion->host;
    const cp_framework_release *found = NULL;
    const char *local = local_of(companion->version);
    bool is_allowed = false;
    for (const cp_framework_release *each = host->row->releases; each && *each->version; each++) {
        const char *version = cp_companion_version(arena, &(cp_build_choice){.newest = each},
                                                   companion->requirement.name);
        version = version && local ? cp_concat(arena, version, "+", local) : version;
        if (!version || !cp_specifier_allows(arena, &companion->requirement.clauses, version))
            continue;
        bool allows = cp_specifier_allows(arena, &host->requirement.clauses, each->version);
        found = allows || !is_allowed ? each : found;
        is_allowed |= allows;
    }
    return found;
}

/* What it asks of its host narrows the installer's choice of that. */
static void ask_of_host(cp_arena *arena, cp_listed *listed, cp_listed *host) {
    bool is_companion = listed->row->flags & CP_BUILT_WITH_HOST;
    bool is_free = !listed->requirement.clauses.count;
    if (listed->row->flags & (CP_OWN_COMPILER | CP_ONE_PER_RELEASE) || (is_companion && is_free))
        return;
    listed->series = is_companion && !listed->is_pinned ? NULL : newest_series(arena, listed);
    const cp_framework_release *release = is_companion ? release_with(arena, listed) : NULL;
    if (listed->series)
        listed->host_clauses = cp_clauses_of(arena, listed->series->host);
    else if (release && (listed->is_pinned || !host->is_pinned))
        listed->host_clauses = cp_clauses_of(arena, cp_concat(arena, "==", release->version, ""));
    if (!host->is_pinned &&
        cp_specifiers_overlap(arena, &listed->host_clauses, &host->requirement.clauses))
        cp_extend(arena, &host->requirement.clauses, listed->host_clauses);
}

/* Whether the tables know its build. A plain version on PyPI is built for PyPI's host. */
static bool pick_extension(cp_arena *arena, cp_listed *listed) {
    const cp_listed *host = listed->host;
    const cp_framework *row = listed->row;
    const char *local = local_of(listed->version);
    if (row->flags & (CP_OWN_COMPILER | CP_ONE_PER_RELEASE)) {
        listed->cuda = host->cuda;
        listed->series = newest_series(arena, listed);
        return listed->series || !row->series;
    }
    bool is_companion = row->flags & CP_BUILT_WITH_HOST;
    const char *own = cp_companion_version(arena, &host->published, listed->requirement.name);
    const cp_clause *clause = cp_at(&listed->host_clauses, 0);
    bool follows_host =
        is_companion && (!listed->is_pinned || !local_of(host->version) || !host->is_pinned ||
                         listed->list->index || listed->list->extra_index ||
                         (host->published.build && host->published.build->has_plain_companions));
    if (is_companion && !listed->is_pinned && own &&
        cp_specifier_allows(arena, &listed->requirement.clauses, own))
        listed->version = own;
    listed->is_for_cpu = local ? cp_after(local, "cpu") != NULL : follows_host && host->is_for_cpu;
    if (!local && clause && (!follows_host || host->published.is_on_pypi)) {
        const cp_framework_release *release =
            is_companion ? release_with(arena, listed)
                         : cp_published_as(host->row, 0, clause->version, (cp_version){0}).newest;
        bool has_cuda = release && release->pypi_platforms & listed->list->platform;
        listed->cuda = cp_version_parse(has_cuda ? release->pypi_cuda : NULL);
    } else if (!local) {
        listed->cuda = host->cuda;
    }
    return listed->cuda.count &&
           (clause || (is_companion && !listed->is_pinned && listed->version));
}

/* ---- Any framework ---- */

/* Conda's builds are its own, but for those of the makers' channel, whose names tell them. */
static void pick_from_conda(cp_arena *arena, cp_listed *listed) {
    const char *build = listed->conda_build;
    const cp_framework *row = listed->row;
    if (!listed->cuda.count && (strstr(build, "cuda") || strstr(build, "gpu") ||
                                row->flags & (CP_ONLY_CUDA | CP_OWN_COMPILER)))
        listed->cuda = cuda_of_conda(arena, listed->list);
    listed->is_for_cpu = !listed->cuda.count && strstr(build, "cpu");
    if (row->index && cp_match("py#.#_cuda#.#_cudnn*", build))
        listed->published =
            cp_published_as(row, listed->list->platform, listed->version, listed->cuda);
    listed->published.is_on_pypi = false;
    if (!listed->published.build && !(listed->host && cp_match("py#_cu#", build)))
        doubt(listed, "cupath does not know which GPUs this build of conda's serves");
}

static bool is_cpu_name(const cp_listed *listed) {
    const char *name = listed->requirement.name, *names = listed->row->names;
    return cp_ends_with(name, "-cpu") ||
           (cp_equal(name, listed->row->module) &&
            cp_after(cp_after(names, name) ? names + strlen(name) : "", "-gpu"));
}

static void pick_framework(cp_arena *arena, cp_listed *listed) {
    const cp_framework *row = listed->row;
    const char *local = local_of(listed->version);
    bool has_plugin = read_extras(arena, listed, listed), is_known = false;
    has_plugin |= row->pieces && read_pieces(arena, listed);
    if (listed->is_disputed) {
        listed->version = NULL;
        listed->cuda = (cp_version){0};
        return;
    }
    if (listed->conda_build && (has_plugin || !row->pieces)) {
        pick_from_conda(arena, listed);
        return;
    }
    if (is_cpu_name(listed) || (row->pieces && !has_plugin) ||
        (CP_IS_WINDOWS && row->flags & CP_ONLY_LINUX)) {
        listed->is_for_cpu = true;
        listed->cuda = (cp_version){0};
        return;
    }
    if (listed->address && !cp_after(listed->address, "https://files.pythonhosted.org/") &&
        !(local && cp_has_published_builds(row, listed->address)))
        set_foreign(listed, "it comes from a file or an address, whose build cupath does not know");
    if (listed->host) {
        is_known = pick_extension(arena, listed);
    } else if (row->builds) {
        pick_release(arena, listed);
        is_known = listed->published.build;
    } else {
        const cp_listed *source =
            row->major_from ? cp_map_get(&listed->list->by_name, row->major_from) : NULL;
        if (source && !listed->cuda.count)
            listed->cuda = cp_version_cut(cp_version_parse(source->version), 1);
        bool is_open = !listed->cuda.count && row->flags & CP_ONLY_CUDA;
        listed->series = is_open ? NULL : newest_series(arena, listed);
        if (listed->series && !listed->cuda.count)
            listed->cuda = cp_version_cut(cp_version_parse(listed->series->cuda), 1);
        if (is_open)
            doubt(listed, "the list does not say which CUDA it is for");
        if (!listed->cuda.count && listed->is_pinned)
            listed->cuda = cp_version_cut(pinned_runtime(listed->list), 1);
        is_known = listed->series;
    }
    if (local && cp_matches_any("rocm* xpu*", local))
        doubt(listed, "it is built for another maker's GPUs");
    if (!is_known && !listed->is_for_cpu)
        doubt(listed, "cupath's tables lack this build");
}

/* ---- The list ---- */

cp_listed *cp_listed_named(cp_arena *arena, cp_list *list, const char *name) {
    cp_listed *listed = cp_map_get(&list->by_name, name);
    if (!listed) {
        listed = CP_MAKE(arena, cp_listed, list, {.name = name}, .row = cp_framework_named(name));
        cp_map_add(arena, &list->by_name, name, listed);
        cp_push(arena, &list->packages, listed);
    }
    return listed;
}

void cp_add_required(cp_arena *arena, cp_list *list) {
    CP_EACH(cp_listed, listed, &list->packages) {
        const cp_framework *row = listed->row;
        for (size_t index = 0; !row && index < cp_framework_count; index++) {
            if (cp_matches_any(cp_frameworks[index].pieces, listed->requirement.name))
                cp_listed_named(arena, list, cp_frameworks[index].module);
        }
        if (row && row->host && !row->host_sign)
            listed->host = row->flags & CP_OWN_COMPILER ? cp_map_get(&list->by_name, row->host)
                                                        : cp_listed_named(arena, list, row->host);
    }
}

static int in_catalogs_order(const void *a, const void *b) {
    const cp_listed *first = *(void *const *)a, *second = *(void *const *)b;
    return first->row == second->row ? strcmp(first->requirement.name, second->requirement.name)
                                     : (int)(first->row - second->row);
}

static bool is_nvidias(const cp_listed *listed) {
    return listed->product || cp_after(listed->requirement.name, "nvidia-");
}

static bool has_major(const cp_vector *packages, cp_version cuda) {
    CP_EACH(const cp_listed, listed, packages) {
        if (cp_version_same(cp_version_cut(listed->cuda, 1), cuda))
            return true;
    }
    return false;
}

/* A package that asks for one of NVIDIA's wheels uses that CUDA. */
static void infer_from_wheels(cp_list *list, const cp_vector *frameworks) {
    CP_EACH(const cp_listed, wheel, &list->packages) {
        if (!wheel->product || !wheel->cuda.count || has_major(frameworks, wheel->cuda))
            continue;
        CP_EACH(const char, name, &wheel->askers) {
            cp_listed *asker = cp_map_get(&list->by_name, name);
            if (!asker || asker->cuda.count || asker->row || is_nvidias(asker) ||
                cp_is_list_of_wheels(name))
                continue;
            asker->cuda = wheel->cuda;
            asker->is_inferred = true;
        }
    }
}

cp_vector cp_pick_builds(cp_machine *machine, cp_list *list) {
    cp_arena *arena = machine->arena;
    cp_vector picked = {0}, others = {0}, wheels = {0};
    CP_EACH(cp_listed, listed, &list->packages) {
        read_name(machine, listed);
        cp_push(arena, &picked, listed->row ? listed : NULL);
    }
    cp_sort(&picked, in_catalogs_order);
    CP_EACH(cp_listed, listed, &picked) {
        if (listed->host)
            ask_of_host(arena, listed, cp_map_get(&list->by_name, listed->host->requirement.name));
    }
    CP_EACH(cp_listed, listed, &picked) {
        pick_framework(arena, listed);
    }
    infer_from_wheels(list, &picked);
    bool has_user = false;
    CP_EACH(const cp_listed, listed, &picked) {
        has_user |= listed->cuda.count > 0;
    }
    CP_EACH(cp_listed, listed, &list->packages) {
        /* Conda splits a framework, and its libraries have packages of their own. */
        if (!listed->cuda.count || listed->row || cp_is_framework_piece(listed->requirement.name) ||
            (listed->conda_build && has_major(&picked, listed->cuda)))
            continue;
        if (!listed->product)
            doubt(listed, "the list shows its CUDA, and only its files would show its GPUs");
        cp_push(arena, is_nvidias(listed) ? &wheels : &others, listed);
    }
    /* Beside a package that uses CUDA, NVIDIA's wheels are its libraries, or are left over. */
    cp_extend(arena, &picked, others.count || has_user ? others : wheels);
    return picked;
}
