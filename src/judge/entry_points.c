#include "judge/entry_points.h"

#include "catalog/nvidia_names.h"
#include "catalog/renamed.h"
#include "catalog/system_libraries.h"
#include "facts/gpu.h"
#include "sources/installed.h"

const cp_component *cp_nvidia_library_named(cp_arena *arena, const char *file_name) {
    const cp_component *library = cp_looks_like_nvidia(file_name)
                                      ? cp_library_of_file(cp_original_name(arena, file_name))
                                      : NULL;
    return library && !(library->product->flags & CP_DRIVER) ? library : NULL;
}

bool cp_is_module_name(const char *path) {
    return cp_matches_any("*.cpython-* *.abi3.* *.pyd", cp_basename(path));
}

static bool names_nvidia_library(cp_arena *arena, const cp_vector *names) {
    CP_EACH(const char, name, names) {
        if (cp_nvidia_library_named(arena, name))
            return true;
    }
    return false;
}

/* A name without a version may be only a word in a message or a table. */
static bool names_basic_library(cp_arena *arena, const cp_vector *names) {
    CP_EACH(const char, name, names) {
        const cp_component *library = cp_nvidia_library_named(arena, name);
        if (library && cp_file_name_version(name).count &&
            cp_is_among(library->name, cp_basic_libraries))
            return true;
    }
    return false;
}

/* Whether a tool copied it into the wheel, from another project. */
static bool is_vendored(cp_arena *arena, const cp_inspection *file) {
    const char *dir = cp_parent(arena, file->path);
    return (cp_ends_with(dir, ".libs") && cp_is_site_dir(cp_parent(arena, dir))) ||
           cp_system_library_named(cp_basename(file->path));
}

/* Whether it runs kernels through the driver alone. Monitors name that too, and so do the video
 * libraries that wheels copy. */
static bool opens_driver(cp_machine *machine, cp_inspection *file) {
    CP_EACH(const char, name, cp_opened_names_of(machine, file)) {
        if (cp_is_driver_file_name(cp_basename(name)) && !cp_is_optional_name(name))
            return !is_vendored(machine->arena, file) && cp_names_kernel_launch(machine, file);
    }
    return false;
}

static bool uses_cuda(cp_machine *machine, cp_inspection *file, bool is_for_gpu) {
    const cp_framework *host = cp_framework_linked_by(file);
    CP_EACH(const char, name, &file->binary.needed) {
        if (cp_library_goes_by(cp_component_named(CUPATH_LIB, "cuda"), name) ||
            (host && cp_matches_any(host->cuda_libraries, name)))
            return true;
    }
    return names_nvidia_library(machine->arena, &file->binary.needed) ||
           cp_gpu_code_of(machine, file)->sets.count || cp_static_runtime_of(machine, file) ||
           (is_for_gpu ? names_nvidia_library
                       : names_basic_library)(machine->arena, cp_opened_names_of(machine, file));
}

typedef struct member {
    cp_inspection *file;
    bool is_needed; /* By another member. */
    bool uses_cuda;
    const cp_framework *host;
    const struct member *reached_from;
} member;

/* Sums up all that loading `root` maps of the package. */
static cp_entry_point reach_of(cp_machine *machine, const cp_map *by_name, member *root) {
    cp_entry_point entry = {.is_module = cp_is_module_name(root->file->path)};
    cp_vector reached = {0};
    cp_push(machine->arena, &reached, root);
    root->reached_from = root;
    CP_EACH(const member, one, &reached) {
        entry.weight += is_vendored(machine->arena, one->file) ? 0 : one->file->info.size;
        entry.uses_cuda |= one->uses_cuda;
        entry.has_kernels |= one->uses_cuda && cp_gpu_code_of(machine, one->file)->sets.count;
        entry.host = entry.host ? entry.host : one->host;
        CP_EACH(const char, name, &one->file->binary.needed) {
            member *next = cp_map_get(by_name, name);
            if (next && next->reached_from != root) {
                next->reached_from = root;
                cp_push(machine->arena, &reached, next);
            }
        }
    }
    return entry;
}

static const char *without_digits(cp_arena *arena, const char *text) {
    char *result = cp_alloc(arena, strlen(text) + 1);
    for (char *out = result; out && *text; text++) {
        if (!cp_is_digit(*text))
            *out++ = *text;
    }
    return result ? result : "";
}

/* Whether the first number in which two paths differ is that of a CUDA release, a GPU, a Python or
 * its framework, as in ops_cu12.so. One of them may have no such tag. */
static bool differs_in_build_number(cp_arena *arena, const char *a, const char *b,
                                    const cp_framework *host) {
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    while (length && cp_is_digit(a[length - 1]))
        length--;
    const char *start = cp_basename(cp_copy_n(arena, a, length));
    return cp_matches_any("*cu *cuda *cuda_ *cuda_v *sm *sm_ *.cpython- *.cp", start) ||
           (host && cp_ends_with(start, host->module)) || cp_after(a + length, "_cu") ||
           cp_after(b + length, "_cu");
}

/* Whether the two link other releases of one library. */
static bool link_other_releases(cp_arena *arena, const cp_inspection *a, const cp_inspection *b) {
    CP_EACH(const char, name, &a->binary.needed) {
        CP_EACH(const char, other, &b->binary.needed) {
            if (!cp_contains(&b->binary.needed, name) &&
                cp_equal(without_digits(arena, name), without_digits(arena, other)))
                return true;
        }
    }
    return false;
}

/* Files whose paths differ only in numbers may be builds of one module. A like name alone is no
 * proof of that: FlashAttention 2 and 3 are used side by side. */
static void add_entry_point(cp_arena *arena, cp_package_contents *contents, cp_map *by_pattern,
                            cp_inspection *file, cp_entry_point reach) {
    const char *key = without_digits(arena, file->path), *tag = strstr(cp_basename(key), "_cu.");
    if (tag)
        key = cp_concat(arena, cp_copy_n(arena, key, (size_t)(tag - key)), tag + strlen("_cu"), "");
    cp_entry_point *entry = cp_map_get(by_pattern, key);
    const cp_inspection *first = entry ? cp_at(&entry->variants, 0) : NULL;
    bool varies_by_library = first && link_other_releases(arena, first, file);
    if (!first || !(varies_by_library ||
                    differs_in_build_number(arena, first->path, file->path, reach.host))) {
        entry = cp_duplicate(arena, &reach, sizeof reach);
        cp_map_add(arena, by_pattern, key, entry);
        cp_push(arena, &contents->entry_points, entry);
    }
    if (!entry)
        return;
    cp_push(arena, &entry->variants, file);
    entry->varies_by_library |= varies_by_library;
    entry->weight = reach.weight > entry->weight ? reach.weight : entry->weight;
}

static int main_first(const void *a, const void *b) {
    const cp_entry_point *left = *(const cp_entry_point *const *)a;
    const cp_entry_point *right = *(const cp_entry_point *const *)b;
    if (left->is_aside != right->is_aside)
        return left->is_aside ? 1 : -1;
    if (left->is_module != right->is_module)
        return left->is_module ? -1 : 1;
    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    return strcmp(((const cp_inspection *)left->variants.items[0])->path,
                  ((const cp_inspection *)right->variants.items[0])->path);
}

static cp_vector members_of(cp_machine *machine, cp_distribution *distribution, cp_map *by_name) {
    cp_arena *arena = machine->arena;
    cp_vector members = {0};
    CP_EACH(const cp_record_row, row, cp_binaries_of(machine, distribution)) {
        cp_inspection *file = cp_inspect(machine, CUPATH_LIB, row->path);
        member *one = cp_is_binary(&file->binary) && file->flaw != CP_FLAW_STUB
                          ? CP_MAKE(arena, member, .file = file)
                          : NULL;
        cp_push(arena, &members, one);
        if (one)
            cp_map_add(arena, by_name, cp_basename(file->path), one);
        if (one && file->binary.soname)
            cp_map_add(arena, by_name, file->binary.soname, one);
    }
    /* Each of several builds may have its own library of one name. */
    cp_map needed = {0};
    CP_EACH(const member, one, &members) {
        CP_EACH(const char, name, &one->file->binary.needed) {
            if (cp_map_get(by_name, name) != one)
                cp_map_add(arena, &needed, name, name);
        }
    }
    CP_EACH(member, one, &members) {
        const char *soname = one->file->binary.soname;
        one->is_needed = cp_map_get(&needed, cp_basename(one->file->path)) ||
                         (soname && cp_map_get(&needed, soname));
    }
    return members;
}

/* A package with a module that stands alone may have operators for a framework as an extra. */
static bool needs_host(cp_machine *machine, cp_distribution *distribution, const cp_framework *host,
                       bool has_own_module) {
    if (!has_own_module)
        return true;
    CP_EACH(const cp_demand, demand, cp_demands_of(machine, distribution)) {
        if (!demand->is_optional && cp_matches_any(host->names, demand->requirement->name))
            return true;
    }
    return false;
}

/* Finds which members use CUDA or a framework. Returns whether any does. */
static bool mark_users(cp_machine *machine, cp_distribution *distribution, const cp_vector *members,
                       cp_package_contents *contents) {
    bool is_for_gpu = cp_is_named_for_gpu(distribution->name), is_telling = false;
    member *largest = NULL;
    CP_EACH(member, one, members) {
        /* A copy of NVIDIA's own library tells only through what links to it. */
        if (cp_nvidia_library_named(machine->arena, cp_basename(one->file->path))) {
            one->is_needed = true;
            continue;
        }
        const cp_framework *host = cp_framework_linked_by(one->file);
        bool is_own = host && distribution->framework &&
                      cp_equal(host->module, distribution->framework->module);
        one->host = is_own ? NULL : host;
        one->uses_cuda = uses_cuda(machine, one->file, is_for_gpu);
        is_telling |= one->uses_cuda || one->host;
        if (cp_is_module_name(one->file->path) &&
            (!largest || one->file->info.size > largest->file->info.size))
            largest = one;
    }
    if (is_telling || distribution->framework)
        return is_telling;
    CP_EACH(member, one, members) {
        one->uses_cuda = opens_driver(machine, one->file);
        contents->has_gpu_as_back_end |= one->uses_cuda;
    }
    /* A build for one CUDA major reaches that through the packages that it requires. */
    if (!contents->has_gpu_as_back_end && largest && cp_named_release(distribution->name, "").count)
        return largest->uses_cuda = true;
    return contents->has_gpu_as_back_end;
}

/* The directory of the top-level package that has the distribution's name, if that has binaries. */
static const char *own_top_of(cp_machine *machine, cp_distribution *distribution,
                              const cp_vector *members) {
    const char *top = cp_join(machine->arena, distribution->site,
                              cp_replace_char(machine->arena, distribution->name, '-', '_'));
    CP_EACH(const member, one, members) {
        if (cp_is_below(one->file->path, top))
            return top;
    }
    return NULL;
}

/* Each entry point that leads to CUDA or to a framework. Notes in `contents` what else there is. */
static cp_vector entry_points_among(cp_machine *machine, cp_distribution *distribution,
                                    const cp_vector *members, const cp_map *by_name,
                                    cp_package_contents *contents) {
    cp_arena *arena = machine->arena;
    cp_package_contents all = {0};
    cp_map by_pattern = {0};
    const char *top = own_top_of(machine, distribution, members);
    CP_EACH(member, one, members) {
        if (one->is_needed)
            continue;
        const char *path = one->file->path;
        cp_entry_point reach = reach_of(machine, by_name, one);
        reach.is_aside = top && reach.is_module && !cp_is_below(path, top) &&
                         !cp_equal(cp_parent(arena, path), distribution->site);
        contents->has_own_module |= reach.is_module && !reach.host;
        if (reach.uses_cuda || reach.host) {
            add_entry_point(arena, &all, &by_pattern, one->file, reach);
            continue;
        }
        contents->can_stay_on_cpu = !cp_is_named_for_gpu(distribution->name);
        if (reach.is_module &&
            (!contents->plain_module || reach.weight > contents->plain_module->weight)) {
            cp_push(arena, &reach.variants, one->file);
            contents->plain_module = cp_duplicate(arena, &reach, sizeof reach);
        }
    }
    cp_sort(&all.entry_points, main_first);
    return all.entry_points;
}

static cp_package_contents found_contents(cp_machine *machine, cp_distribution *distribution) {
    cp_package_contents contents = {0};
    cp_map by_name = {0};
    cp_vector members = members_of(machine, distribution, &by_name);
    if (!mark_users(machine, distribution, &members, &contents))
        return contents;
    cp_vector all = entry_points_among(machine, distribution, &members, &by_name, &contents);
    CP_EACH(const cp_entry_point, entry, &all) {
        if (entry->host && (contents.host ? entry->host != contents.host
                                          : (entry->is_aside && contents.uses_cuda) ||
                                                !needs_host(machine, distribution, entry->host,
                                                            contents.has_own_module)))
            continue;
        cp_push(machine->arena, &contents.entry_points, entry);
        contents.host = entry->host ? entry->host : contents.host;
        contents.uses_cuda |= entry->uses_cuda;
        contents.has_cpu_code |= !entry->uses_cuda;
    }
    contents.can_stay_on_cpu =
        !contents.host && (contents.can_stay_on_cpu || contents.has_gpu_as_back_end);
    return contents;
}

static cp_package_contents listed_contents(cp_machine *machine, cp_distribution *distribution) {
    cp_arena *arena = machine->arena;
    cp_package_contents contents = {.are_listed = true};
    cp_map by_pattern = {0};
    CP_EACH_WORD(arena, pattern, cp_row_of(distribution)->binaries) {
        cp_vector paths = {0};
        cp_disk_glob(machine, cp_import_dir(machine, distribution), pattern, &paths);
        CP_EACH(const char, path, &paths) {
            cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
            if (!cp_disk_has_entry(machine, path))
                continue;
            add_entry_point(arena, &contents, &by_pattern, file, (cp_entry_point){0});
            contents.uses_cuda = contents.uses_cuda ||
                                 names_nvidia_library(arena, &file->binary.needed) ||
                                 cp_gpu_code_of(machine, file)->sets.count;
        }
    }
    return contents;
}

cp_package_contents cp_package_contents_of(cp_machine *machine, cp_distribution *distribution) {
    const cp_framework *row = distribution->framework;
    cp_package_contents contents =
        row ? listed_contents(machine, distribution) : (cp_package_contents){0};
    bool is_known_cpu_build =
        row && row->records && !cp_recorded_release(machine, distribution).count &&
        cp_disk_is_dir(machine,
                       cp_join(machine->arena, cp_import_dir(machine, distribution), row->module));
    if (contents.entry_points.count || is_known_cpu_build || (row && row->flags & CP_OWN_COMPILER))
        return contents;
    return found_contents(machine, distribution);
}
