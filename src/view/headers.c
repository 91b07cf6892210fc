/* One include directory out of many, with each product's headers from the copy chosen for it. */
#include "catalog/companions.h"
#include "view/contents.h"

typedef struct merger {
    cp_contents *contents;
    cp_vector claims;
} merger;

/* CCCL and cuFFTMp may have a directory of their own below the include directory. */
static bool is_nested(const merger *work, const cp_candidate *headers) {
    const cp_component *owner = cp_owner_of_header(&work->claims, cp_basename(headers->path));
    return owner == headers->component &&
           cp_equal_any_case(cp_basename(headers->path), headers->component->name);
}

/* Whether it holds everybody's headers, which must not come before the system's in a build. */
static bool is_common_dir(cp_resolver *resolver, const char *dir) {
    cp_arena *arena = resolver->arena;
    const cp_vector *names = cp_disk_list(resolver->machine, dir);
    const char *prefix = cp_parent(arena, dir);
    return cp_contains(names, "stdio.h") || cp_contains(names, "bits") ||
           cp_equal(prefix, cp_local_root) || cp_equal(prefix, cp_distribution_root) ||
           cp_is_conda_prefix(resolver->machine, prefix);
}

static bool is_wanted(const merger *work, const char *dir, const char *name, bool is_common) {
    cp_resolver *resolver = work->contents->resolver;
    const cp_component *owner = cp_owner_of_header(&work->claims, name);
    if (!owner)
        return !is_common && name[0] != '.' && !cp_match("__*__*", name);
    const cp_candidate *chosen = work->contents->chosen[owner - cp_components];
    if (chosen)
        return cp_equal(chosen->path, dir);
    /* Headers that were rejected or left out stay out. */
    return !is_common && !cp_candidate_at(resolver, cp_search_for(resolver, owner), 0);
}

static void add_dir(merger *work, const char *dir) {
    cp_resolver *resolver = work->contents->resolver;
    bool is_common = is_common_dir(resolver, dir);
    CP_EACH(const char, name, cp_disk_list(resolver->machine, dir)) {
        if (is_wanted(work, dir, name, is_common))
            cp_tree_merge(&work->contents->tree, "include", name,
                          cp_join(resolver->arena, dir, name));
    }
}

static void link_if_there(cp_contents *contents, const char *dir, const char *source,
                          const char *name) {
    const char *path = cp_join(contents->resolver->arena, source, name);
    if (cp_disk_info(contents->resolver->machine, path).type != CP_FILE_ABSENT)
        cp_tree_link(&contents->tree, dir, name, path);
}

static void add_cccl_extras(merger *work, const cp_candidate *cccl) {
    cp_arena *arena = work->contents->resolver->arena;
    /* cuda_fp16.h includes <nv/target>, also where no compiler has added CCCL's directory. */
    link_if_there(work->contents, "include", cccl->path, "nv");
    const char *prefix =
        cp_parent(arena, is_nested(work, cccl) ? cp_parent(arena, cccl->path) : cccl->path);
    CP_EACH_WORD(arena, dir, cp_cccl_package_dirs) {
        CP_EACH_WORD(arena, package, cp_cccl_packages) {
            link_if_there(work->contents, CP_PER_OS("lib64/cmake", "lib/cmake"),
                          cp_join(arena, prefix, dir), package);
        }
    }
}

/* Whether `dir` has just what the view's directory would have. CUDA 13's wheels share one. */
static bool holds_all(const merger *work, const char *dir) {
    cp_resolver *resolver = work->contents->resolver;
    for (size_t row = 0; row < cp_component_count; row++) {
        const cp_candidate *headers = work->contents->chosen[row];
        if (headers && cp_components[row].kind == CUPATH_HEADER && !cp_is_below(headers->path, dir))
            return false;
    }
    CP_EACH(const char, name, cp_disk_list(resolver->machine, dir)) {
        const cp_component *owner = cp_owner_of_header(&work->claims, name);
        const cp_candidate *chosen = owner ? work->contents->chosen[owner - cp_components] : NULL;
        if (!chosen && !is_wanted(work, dir, name, false))
            return false;
    }
    return cp_match("cu#", cp_basename(cp_parent(resolver->arena, dir)));
}

void cp_add_headers(cp_contents *contents) {
    cp_arena *arena = contents->resolver->arena;
    merger work = {contents, cp_header_claims(arena)};
    cp_vector dirs = {0}, nested = {0};
    for (size_t row = 0; row < cp_component_count; row++) {
        const cp_candidate *headers = contents->chosen[row];
        if (!headers || cp_components[row].kind != CUPATH_HEADER)
            continue;
        cp_push_unique(arena, is_nested(&work, headers) ? &nested : &dirs, headers->path);
    }
    /* One link to the whole directory shows a header as soon as it is installed. The tree then
     * takes no entries below it. */
    const char *only = dirs.count == 1 ? dirs.items[0] : NULL;
    if (contents->is_cached && !CP_IS_WINDOWS && only && holds_all(&work, only)) {
        cp_tree_link(&contents->tree, "", "include", only);
        dirs = nested = (cp_vector){0};
    }
    cp_tree_add(&contents->tree, CP_ENTRY_DIR, "include", "");
    CP_EACH(const char, dir, &nested) {
        cp_tree_link(&contents->tree, "include", cp_basename(dir), dir);
    }
    const cp_candidate *cccl = cp_chosen(contents, CUPATH_HEADER, "cccl");
    const cp_candidate *nvvm = cp_chosen(contents, CUPATH_HEADER, "nvvm");
    if (cccl)
        add_cccl_extras(&work, cccl);
    if (nvvm)
        link_if_there(contents, "nvvm/include", nvvm->path, nvvm->component->file);
    CP_EACH(const char, dir, &dirs) {
        add_dir(&work, dir);
    }
}
