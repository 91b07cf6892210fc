/* Finds the files of one component in one place. Judges nothing. */
#include "resolve/survey.h"
#include "sources/loader.h"

/* Copies are compared in pairs, and so are the architectures in a message. */
enum {
    MOST_COPIES = 256
};

typedef struct scan {
    cp_survey *survey;
    cp_search *search;
    const cp_place *place;
    const char *root;
    size_t first;             /* The first candidate that this place added. */
    const char *fruitful_dir; /* In a toolkit, the last directory that held a copy. */
} scan;

/* One file often has several names in one place, and the sources that cupath guesses at often
 * reach one directory by several paths. */
static bool is_repeat(const scan *at, const cp_candidate *candidate) {
    cp_machine *machine = at->survey->machine;
    CP_EACH(const cp_candidate, earlier, &at->search->candidates) {
        if (earlier->source <= CUPATH_SOURCE_OVERRIDE && earlier_index < at->first)
            continue;
        if (cp_equal(earlier->path, candidate->path))
            return true;
        if (!cp_disk_is_same(machine, earlier->file, candidate->file))
            continue;
        if (earlier_index >= at->first && at->place->layout != CP_LAYOUT_LOADER_CACHE)
            return true;
        const char *dir = cp_parent(machine->arena, candidate->file);
        const char *earlier_dir = cp_parent(machine->arena, earlier->file);
        if (cp_equal(dir, earlier_dir) || (candidate->source >= CUPATH_SOURCE_SYSTEM &&
                                           cp_disk_is_same(machine, dir, earlier_dir)))
            return true;
    }
    return false;
}

static cp_candidate *add(const scan *at, const char *path) {
    cp_candidate *candidate =
        cp_candidate_new(at->survey, at->search->component, path, at->place->source);
    cp_arena *arena = at->survey->arena;
    if (!candidate || arena->fault || is_repeat(at, candidate))
        return NULL;
    if (at->search->candidates.count >= MOST_COPIES)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena, "%s is over the limit of %d copies at %s",
                          candidate->component->name, MOST_COPIES, path));
    candidate->root = at->root;
    candidate->variable = at->place->variable;
    cp_push(arena, &at->search->candidates, candidate);
    return candidate;
}

static bool wants_library(const cp_search *search, const char *name) {
    return cp_library_goes_by(search->component, name) &&
           (!search->file_name || cp_is_versioned_name(search->file_name, name));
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
    if (left.part[0] != right.part[0])
        return right.part[0] - left.part[0];
    return left.count != right.count ? left.count - right.count : cp_version_compare(right, left);
}

static bool scan_for_library(const scan *at, const char *dir) {
    cp_arena *arena = at->survey->arena;
    cp_vector names = {0};
    const char *stem = CP_PER_OS(at->search->component->file, "");
    CP_EACH(const char, name, cp_disk_list(at->survey->machine, dir)) {
        /* Nearly every name fails this first test, which costs no call. */
        if (cp_after(name, stem) && wants_library(at->search, name))
            cp_push(arena, &names, name);
    }
    cp_sort(&names, 0, by_preference);
    CP_EACH(const char, name, &names) {
        add(at, cp_join(arena, dir, name));
    }
    return names.count != 0;
}

static int by_number(const void *a, const void *b) {
    return cp_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

/* sm_90a's own file, else sm_90's, which it can run. */
static void scan_for_arch(const scan *at, const char *dir) {
    cp_arena *arena = at->survey->arena;
    cp_search *search = at->search;
    const char *file = search->component->file;
    const char *prefix = cp_concat(arena, cp_copy_n(arena, file, strcspn(file, ".")), "_", "");
    const cp_vector *names = cp_disk_list(at->survey->machine, dir);
    const char *exact = search->arch ? search->arch : "";
    const char *wanted[] = {exact, cp_copy_n(arena, exact, strspn(exact, "0123456789"))};
    for (size_t index = 0; search->arch && index < CP_COUNT(wanted); index++) {
        const char *name = cp_format(arena, "%ssm_%s.bc", prefix, wanted[index]);
        if (cp_contains(names, name))
            add(at, cp_join(arena, dir, name));
    }
    CP_EACH(const char, name, names) {
        const char *rest = cp_after(name, prefix);
        if (rest && cp_match("sm_#*.bc", rest) && search->other_arches.count < MOST_COPIES)
            cp_push_unique(arena, &search->other_arches,
                           cp_copy_n(arena, rest, strcspn(rest, ".")));
    }
    cp_sort(&search->other_arches, 0, by_number);
}

/* Whether the directory holds a copy, new or not. */
static bool scan_dir(const scan *at, const char *dir) {
    const cp_component *component = at->search->component;
    if (component->kind == CUPATH_LIB && !(component->flags & CP_EXACT_FILE))
        return scan_for_library(at, dir);
    size_t before = at->search->candidates.count;
    if (component->flags & CP_PER_ARCH)
        scan_for_arch(at, dir);
    const char *file = cp_join(at->survey->arena, dir, component->file);
    if (!cp_disk_has_entry(at->survey->machine, file))
        return at->search->candidates.count > before;
    add(at, component->kind == CUPATH_HEADER ? dir : file);
    return true;
}

static void scan_dirs(scan *at, const char *base, const char *patterns) {
    cp_arena *arena = at->survey->arena;
    CP_EACH_WORD(arena, pattern, patterns) {
        const char *mark = strchr(pattern, '@');
        if (mark)
            pattern = cp_concat(arena, cp_copy_n(arena, pattern, (size_t)(mark - pattern)),
                                CP_MULTIARCH, mark + 1);
        cp_vector dirs = {0};
        cp_disk_glob(at->survey->machine, base, pattern, &dirs);
        CP_EACH(const char, dir, &dirs) {
            if (cp_disk_is_dir(at->survey->machine, dir))
                scan_dir(at, dir);
        }
    }
}

static void scan_root(scan *at, const char *root) {
    const cp_component *component = at->search->component;
    at->root = root;
    scan_dirs(at, root, component->dirs);
    scan_dirs(at, root, cp_layout_dirs(at->place->layout, component->kind));
}

static void scan_wheels(scan *at) {
    cp_survey *survey = at->survey;
    const char *patterns = at->search->component->product->wheel_roots;
    const char *last = patterns ? strrchr(patterns, ' ') : NULL;
    /* One listing settles most entries of sys.path for most products. */
    if (!patterns || (cp_after(last ? last + 1 : patterns, cp_toolkit_wheels_dir) &&
                      !cp_toolkit_wheels_in(survey->machine, at->place->root)->count))
        return;
    CP_EACH_WORD(survey->arena, pattern, patterns) {
        cp_vector roots = {0};
        cp_disk_glob(survey->machine, at->place->root, pattern, &roots);
        CP_EACH(const char, root, &roots) {
            scan_root(at, root);
        }
    }
}

static void scan_process(const scan *at) {
    cp_machine *machine = at->survey->machine;
    CP_EACH(const cp_module, module, cp_modules(machine)) {
        if (wants_library(at->search, module->soname))
            add(at, cp_module_path(machine, module));
    }
}

static void scan_loader_cache(const scan *at) {
    cp_arena *arena = at->survey->arena;
    const char *file = at->search->component->file;
    const char *stem = cp_copy_n(arena, file, strlen(file) - cp_is_digit(file[strlen(file) - 1]));
    cp_vector entries = {0};
    cp_ldcache_find(arena, cp_loader_cache(at->survey->machine), stem, &entries);
    /* The bare name is for the linker, and counts only where nothing else is listed. */
    CP_EACH(const cp_ldcache_entry, entry, &entries) {
        bool is_spare = entry_index && !cp_file_name_version(entry->name).count &&
                        at->search->candidates.count > at->first;
        if (wants_library(at->search, entry->name) && !is_spare)
            add(at, cp_disk_tidy(at->survey->machine, entry->path));
    }
}

/* Always adds a candidate, so that a bad value is judged and never skipped. */
static void scan_override(const scan *at) {
    cp_machine *machine = at->survey->machine;
    const cp_component *component = at->search->component;
    cp_place place = *at->place;
    place.variable = cp_override_variable(machine->arena, component);
    const char *value = cp_getenv(machine->config, place.variable);
    if (!value || (at->search->file_name && cp_is_listed(component) &&
                   cp_version_compare(cp_file_name_version(cp_basename(value)),
                                      cp_file_name_version(at->search->file_name)) != 0))
        return;
    if (!cp_is_absolute(value) || cp_disk_info(machine, value).type == CP_FILE_ABSENT)
        value = cp_unwrap_value(machine, value);
    scan named = {at->survey, at->search, &place, NULL, at->first, NULL};
    if (cp_is_absolute(value)) {
        value = cp_disk_tidy(machine, value);
        const char *dir = cp_strip_elements(machine->arena, value, component->file);
        if (component->kind == CUPATH_HEADER && dir)
            value = dir;
        if (cp_disk_is_dir(machine, value))
            scan_dir(&named, value);
    }
    if (at->search->candidates.count == at->first)
        add(&named, value);
    if (at->search->candidates.count > at->first)
        at->search->candidates.count = at->first + 1;
}

void cp_scan(cp_survey *survey, cp_search *search, const cp_place *place) {
    const cp_component *component = search->component;
    if (!component->file || (place->product && place->product != component->product))
        return;
    bool is_for_loader = place->layout >= CP_LAYOUT_LIBRARIES && place->layout <= CP_LAYOUT_PROCESS;
    if (is_for_loader && component->kind != CUPATH_LIB)
        return;
    scan at = {survey, search, place, NULL, search->candidates.count, NULL};
    if (place->root)
        cp_push(survey->arena, &search->places, place);
    switch (place->layout) {
    case CP_LAYOUT_WHEEL:
        scan_wheels(&at);
        break;
    case CP_LAYOUT_CONDA:
    case CP_LAYOUT_TOOLKIT:
    case CP_LAYOUT_PRODUCT:
    case CP_LAYOUT_DISTRIBUTION:
        scan_root(&at, place->root);
        break;
    case CP_LAYOUT_LIBRARIES:
        scan_dir(&at, place->root);
        break;
    case CP_LAYOUT_LOADER_CACHE:
        scan_loader_cache(&at);
        break;
    case CP_LAYOUT_PROCESS:
        scan_process(&at);
        break;
    case CP_LAYOUT_PRODUCT_PACKAGES:
        scan_dirs(&at, place->root, component->product->system_dirs);
        break;
    case CP_LAYOUT_VARIABLES:
        scan_override(&at);
        break;
    }
}
