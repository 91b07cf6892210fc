#include "facts/copies.h"

#include "catalog/known_names.h"

cp_candidate *cp_candidate_new(cp_machine *machine, const cp_component *component, const char *path,
                               cupath_source source) {
    if (!component)
        return NULL;
    bool is_marked = component->kind == CUPATH_HEADER && component->file;
    return CP_MAKE(machine->arena, cp_candidate, .component = component, .path = path,
                   .source = source,
                   .file = is_marked ? cp_join(machine->arena, path, component->file) : path);
}

const cp_binary *cp_binary_of(cp_machine *machine, const cp_candidate *candidate) {
    return &cp_inspect(machine, candidate->component->kind, candidate->file)->binary;
}

const char *cp_soname_of(cp_machine *machine, const cp_candidate *candidate) {
    const char *soname = cp_binary_of(machine, candidate)->soname;
    return soname ? soname : cp_basename(candidate->file);
}

void cp_push_copy(cp_arena *arena, cp_vector *copies, cp_candidate *copy) {
    if (copies->count >= CP_MOST_COPIES)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena, "%s is over the limit of %d copies at %s", copy->component->name,
                          CP_MOST_COPIES, copy->path));
    cp_push(arena, copies, copy);
}

bool cp_query_accepts(const cp_query *query, const char *file_name) {
    return cp_library_goes_by(query->component, file_name) &&
           (!query->file_name || cp_is_versioned_name(query->file_name, file_name));
}

const cp_vector *cp_toolkit_wheels_in(cp_machine *machine, const char *site) {
    return cp_disk_list(machine, cp_join(machine->arena, site, cp_toolkit_wheels_dir));
}

cp_vector cp_names_beside(cp_machine *machine, const char *dir, const cp_component *library) {
    const cp_listing *listing = cp_disk_listing(machine, dir);
    if (listing->type != CP_FILE_FORBIDDEN)
        return listing->names;
    cp_vector names = {0}, known = cp_known_file_names(machine->arena, library);
    CP_EACH(const char, name, &known) {
        if (cp_disk_has_entry(machine, cp_join(machine->arena, dir, name)))
            cp_push(machine->arena, &names, name);
    }
    return names;
}

typedef struct scan {
    cp_machine *machine;
    cp_query query;
    const char *root;
    cp_vector copies;
} scan;

/* One file often has several names in one place. */
static void add(scan *at, const char *path) {
    cp_candidate *copy =
        cp_candidate_new(at->machine, at->query.component, path, CUPATH_SOURCE_INFERRED);
    if (!copy || at->machine->arena->fault)
        return;
    CP_EACH(const cp_candidate, earlier, &at->copies) {
        if (cp_disk_is_same(at->machine, earlier->file, copy->file))
            return;
    }
    copy->root = at->root;
    cp_push_copy(at->machine->arena, &at->copies, copy);
}

/* Sonames, then full names, then the bare name. A full name's numbers may be unrelated to its
 * soname's, as in libcupti.so.13 and libcupti.so.2025.3.1. */
static int name_rank(cp_version numbers) {
    return numbers.count ? numbers.count > 2 : 2;
}

/* Within a rank, the newest major and then the shortest name. */
static int by_preference(const void *a, const void *b) {
    cp_version left = cp_file_name_version(cp_basename(*(const char *const *)a));
    cp_version right = cp_file_name_version(cp_basename(*(const char *const *)b));
    if (name_rank(left) != name_rank(right))
        return name_rank(left) - name_rank(right);
    if (left.number[0] != right.number[0])
        return right.number[0] - left.number[0];
    return left.count != right.count ? left.count - right.count : cp_version_compare(right, left);
}

static void scan_for_library(scan *at, const char *dir) {
    cp_arena *arena = at->machine->arena;
    cp_vector names = {0};
    const char *stem = CP_PER_OS(at->query.component->file, "");
    cp_vector all = cp_names_beside(at->machine, dir, at->query.component);
    enum {
        MANY_NAMES = 200
    };
    if (all.count > MANY_NAMES && *stem && cp_disk_list(at->machine, dir)->count)
        all = *cp_disk_list_like(at->machine, dir, stem, strlen("libcu"));
    CP_EACH(const char, name, &all) {
        /* Nearly every name fails this first test, which costs no call. */
        if (cp_after(name, stem) && cp_query_accepts(&at->query, name))
            cp_push(arena, &names, name);
    }
    cp_sort(&names, by_preference);
    CP_EACH(const char, name, &names) {
        add(at, cp_join(arena, dir, name));
    }
}

static int by_number(const void *a, const void *b) {
    return cp_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

/* sm_90a's own file, else sm_90's, which it can run. */
static void scan_for_arch(scan *at, const char *dir) {
    cp_arena *arena = at->machine->arena;
    const cp_query *query = &at->query;
    const char *file = query->component->file;
    const char *prefix = cp_concat(arena, cp_copy_n(arena, file, strcspn(file, ".")), "_", "");
    const cp_vector *names = cp_disk_list(at->machine, dir);
    const char *exact = query->arch ? query->arch : "";
    const char *wanted[] = {exact, cp_copy_n(arena, exact, strspn(exact, "0123456789"))};
    for (size_t index = 0; query->arch && index < CP_COUNT(wanted); index++) {
        const char *name = cp_format(arena, "%ssm_%s.bc", prefix, wanted[index]);
        if (cp_disk_has_entry(at->machine, cp_join(arena, dir, name)))
            add(at, cp_join(arena, dir, name));
    }
    CP_EACH(const char, name, names) {
        const char *rest = cp_after(name, prefix);
        if (rest && cp_match("sm_#*.bc", rest) && query->other_arches &&
            query->other_arches->count < CP_MOST_COPIES)
            cp_push_unique(arena, query->other_arches, cp_copy_n(arena, rest, strcspn(rest, ".")));
    }
    if (query->other_arches)
        cp_sort(query->other_arches, by_number);
}

static void scan_dir(scan *at, const char *dir) {
    const cp_component *component = at->query.component;
    if (component->kind == CUPATH_LIB && !(component->flags & CP_EXACT_FILE)) {
        scan_for_library(at, dir);
        return;
    }
    if (component->flags & CP_PER_ARCH)
        scan_for_arch(at, dir);
    const char *file = cp_join(at->machine->arena, dir, component->file);
    const char *wanted = component->kind == CUPATH_HEADER ? at->query.file_name : NULL;
    if (cp_disk_has_entry(at->machine, file) &&
        (!wanted || cp_disk_is_file(at->machine, cp_join(at->machine->arena, dir, wanted))))
        add(at, component->kind == CUPATH_HEADER ? dir : file);
}

static void scan_dirs(scan *at, const char *base, const char *patterns) {
    cp_vector dirs = {0};
    CP_EACH_WORD(at->machine->arena, pattern, cp_for_processor(at->machine, patterns)) {
        cp_disk_glob(at->machine, base, pattern, &dirs);
    }
    /* A toolkit's lib64 is a link to a directory under `targets`, which need not be listed twice.
     */
    const cp_component *component = at->query.component;
    bool lists =
        dirs.count > 1 && (component->kind == CUPATH_LIB || component->flags & CP_PER_ARCH);
    cp_vector distinct = {0};
    CP_EACH(const char, dir, &dirs) {
        if (lists)
            cp_push_new_dir(at->machine, &distinct, dir);
        else
            cp_push(at->machine->arena, &distinct, dir);
    }
    CP_EACH(const char, dir, &distinct) {
        scan_dir(at, dir);
    }
}

static void scan_root(scan *at, cp_layout layout, const char *root) {
    at->root = root;
    scan_dirs(at, root, at->query.component->dirs);
    scan_dirs(at, root, cp_layout_dirs(layout, at->query.component->kind));
}

/* Whether a site's `nvidia` may have the directory that a wheel's root starts with. */
static bool may_have_root(cp_machine *machine, const char *site, const char *pattern) {
    const char *rest = cp_after(pattern, cp_toolkit_wheels_dir);
    if (!rest || *rest++ != '/')
        return true;
    const cp_listing *wheels =
        cp_disk_listing(machine, cp_join(machine->arena, site, cp_toolkit_wheels_dir));
    if (wheels->type != CP_FILE_DIRECTORY)
        return wheels->type != CP_FILE_ABSENT;
    const char *name = cp_copy_n(machine->arena, rest, strcspn(rest, "/"));
    CP_EACH(const char, entry, &wheels->names) {
        if (cp_match(name, entry) || cp_equal_any_case(name, entry))
            return true;
    }
    return false;
}

static void scan_wheels(scan *at, const char *site) {
    cp_machine *machine = at->machine;
    CP_EACH_WORD(machine->arena, pattern, at->query.component->product->wheel_roots) {
        cp_vector roots = {0};
        if (may_have_root(machine, site, pattern))
            cp_disk_glob(machine, site, pattern, &roots);
        /* What a pattern matched is there. For a plain name, one look spares several below it. */
        CP_EACH(const char, root, &roots) {
            if (strpbrk(cp_basename(pattern), "#*") || cp_disk_is_dir(machine, root))
                scan_root(at, CP_LAYOUT_ONE_WHEEL, root);
        }
    }
}

static void scan_driver_file(scan *at, const char *path) {
    const char *soname = at->query.component->file;
    if (strncmp(cp_basename(path), soname, strcspn(soname, ".") + 1) == 0)
        add(at, path);
}

cp_vector cp_copies_in(cp_machine *machine, cp_query query, cp_layout layout, const char *root) {
    scan at = {.machine = machine, .query = query};
    if (!query.component || !query.component->file)
        return at.copies;
    if (layout == CP_LAYOUT_WHEEL)
        scan_wheels(&at, root);
    else if (layout == CP_LAYOUT_LIBRARIES)
        scan_dir(&at, root);
    else if (layout == CP_LAYOUT_DRIVER_FILE)
        scan_driver_file(&at, root);
    else if (layout == CP_LAYOUT_PRODUCT_PACKAGES)
        scan_dirs(&at, root, query.component->product->system_dirs);
    else
        scan_root(&at, layout, root);
    return at.copies;
}
