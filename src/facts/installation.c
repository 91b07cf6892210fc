/* The installation around a file. */
#include "facts/facts.h"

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
    if (!root)
        return NULL;
    CP_EACH_WORD(arena, inner, cp_conda_roots) {
        const char *prefix = cp_strip_elements(arena, root, inner);
        if (prefix)
            return prefix;
    }
    return NULL;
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
