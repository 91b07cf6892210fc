/* The installation around a file. */
#include "facts/facts.h"
#include "formats/settings.h"

static const char *strip_any(cp_arena *arena, const char *dir, const char *patterns) {
    CP_EACH_WORD(arena, pattern, patterns) {
        const char *root = cp_equal(pattern, ".") ? NULL : cp_strip_elements(arena, dir, pattern);
        if (root)
            return root;
    }
    return NULL;
}

static const char *root_around(cp_arena *arena, const cp_component *component, const char *file) {
    const char *dir = component->kind == CUPATH_HEADER
                          ? cp_strip_elements(arena, file, component->file)
                          : cp_parent(arena, file);
    if (!dir)
        return NULL;
    const char *root = strip_any(arena, dir, component->dirs);
    root = root ? root : strip_any(arena, dir, cp_inner_dirs(component->kind));
    /* /lib is /usr/lib on every system that CUDA supports. */
    return root && cp_equal(root, "/") ? cp_distribution_root : root;
}

const char *cp_root_of(cp_machine *machine, const cp_candidate *candidate) {
    return candidate->root ? candidate->root
                           : root_around(machine->arena, candidate->component, candidate->file);
}

const char *cp_root_behind_links(cp_machine *machine, const cp_candidate *candidate) {
    const char *target = cp_disk_link_target(machine, candidate->file);
    return cp_equal(target, candidate->file)
               ? NULL
               : root_around(machine->arena, candidate->component, target);
}

const char *cp_site_of(cp_machine *machine, const cp_candidate *candidate) {
    const char *patterns = candidate->component->product->wheel_roots;
    const char *root = cp_root_of(machine, candidate);
    const char *site = root ? strip_any(machine->arena, root, patterns) : NULL;
    return site ? site
                : strip_any(machine->arena, cp_parent(machine->arena, candidate->file), patterns);
}

bool cp_is_site_dir(const char *dir) {
    return cp_ends_with(dir, "/site-packages") || cp_ends_with(dir, "/dist-packages");
}

const char *cp_prefix_of_site(cp_arena *arena, const char *site) {
    return cp_strip_elements(arena, site, CP_PER_OS("lib*/python*/*", "Lib/site-packages"));
}

bool cp_is_conda_prefix(cp_machine *machine, const char *dir) {
    return dir && cp_disk_is_dir(machine, cp_join(machine->arena, dir, "conda-meta"));
}

const char *cp_conda_prefix_around(cp_arena *arena, const char *root) {
    const char *prefix = NULL;
    CP_EACH_WORD(arena, inner, root ? cp_conda_roots : NULL) {
        prefix = prefix ? prefix : cp_strip_elements(arena, root, inner);
    }
    return prefix;
}

static cp_layout layout_at(cp_arena *arena, const char *root, const cp_product *product) {
    if (cp_equal(root, cp_distribution_root))
        return CP_LAYOUT_DISTRIBUTION;
    if (!(product->flags & CP_TOOLKIT))
        return CP_LAYOUT_PRODUCT;
    const char *site = cp_strip_elements(arena, root, "nvidia/*");
    return site && cp_is_site_dir(site) ? CP_LAYOUT_ONE_WHEEL : CP_LAYOUT_TOOLKIT;
}

static cp_vector copies_in_prefix(cp_machine *machine, const char *root, cp_query query) {
    return root ? cp_copies_in(machine, query,
                               layout_at(machine->arena, root, query.component->product), root)
                : (cp_vector){0};
}

cp_vector cp_copies_around(cp_machine *machine, const cp_candidate *candidate, cp_query query) {
    cp_vector copies = copies_in_prefix(machine, cp_root_of(machine, candidate), query);
    return copies.count
               ? copies
               : copies_in_prefix(machine, cp_root_behind_links(machine, candidate), query);
}

/* What the sound copies of the commonest libraries below `root` agree on. */
static cp_version release_of_basics(cp_machine *machine, cp_layout layout, const char *root) {
    cp_version release = {0};
    for (size_t index = 0; index < CP_BASIC_COUNT; index++) {
        cp_vector copies =
            cp_copies_in(machine, (cp_query){.component = &cp_components[index]}, layout, root);
        CP_EACH(cp_candidate, sample, &copies) {
            /* A site's cuNN directory says nothing of the older wheels around it. */
            if (cp_inspect(machine, CUPATH_LIB, sample->file)->flaw ||
                (layout == CP_LAYOUT_WHEEL && cp_match("cu#", cp_basename(sample->root))))
                continue;
            cp_version own = cp_version_cut(cp_version_parse(cp_named_version(machine, sample)), 2);
            if (!own.count)
                own = (cp_version){1, {cp_evident_major(machine, sample)}};
            if (release.count && own.number[0] != release.number[0])
                return (cp_version){0};
            if (own.number[0] && own.count > release.count)
                release = own;
        }
    }
    return release;
}

static cp_version release_of_root(cp_machine *machine, const char *root) {
    enum {
        MANIFEST_START = 1024
    };
    if (!root)
        return (cp_version){0};
    const cp_component *runtime = cp_component_named(CUPATH_HEADER, "cudart");
    cp_version release = cp_conda_version(machine, root, "cudatoolkit cuda-version");
    const char *manifest =
        release.count
            ? NULL
            : cp_disk_text(machine, cp_join(machine->arena, root, "version.json"), MANIFEST_START);
    if (manifest)
        release = cp_manifest_version(manifest);
    cp_layout layout =
        cp_equal(root, cp_distribution_root) ? CP_LAYOUT_DISTRIBUTION : CP_LAYOUT_TOOLKIT;
    if (release.count < 2)
        release = release_of_basics(machine, layout, root);
    CP_EACH_WORD(machine->arena, dir,
                 release.count < 2
                     ? cp_for_processor(machine, cp_layout_dirs(layout, CUPATH_HEADER))
                     : NULL) {
        cp_version stated =
            cp_header_version(machine, runtime->product, cp_join(machine->arena, root, dir));
        if (stated.count && !cp_version_differs(stated, release))
            return stated;
    }
    return cp_version_cut(release, 2);
}

cp_version cp_installation_release(cp_machine *machine, const cp_candidate *candidate) {
    const char *site = cp_site_of(machine, candidate);
    /* Wheels are installed one by one, so their neighbours show a major at most. */
    if (site)
        return cp_version_cut(release_of_basics(machine, CP_LAYOUT_WHEEL, site), 1);
    cp_version release = release_of_root(machine, cp_root_behind_links(machine, candidate));
    if (!release.count)
        release = release_of_root(machine, cp_root_of(machine, candidate));
    if (release.count || candidate->component->kind != CUPATH_LIB)
        return release;
    const char *dir = cp_parent(machine->arena, candidate->file);
    return release_of_basics(machine, CP_LAYOUT_LIBRARIES, dir);
}
