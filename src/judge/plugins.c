#include "judge/plugins.h"

#include "catalog/nvidia_names.h"
#include "facts/gpu.h"

/* ---- Where they are ---- */

static bool is_plugin_dir(cp_machine *machine, const char *dir) {
    cp_arena *arena = machine->arena;
    const char *lib = cp_parent(arena, dir), *prefix = cp_parent(arena, lib);
    if (!cp_is_among(cp_basename(lib), "lib lib64"))
        return false;
    const char *name = cp_concat(arena, cp_basename(dir), CP_PROGRAM_SUFFIX, "");
    return cp_disk_is_file(machine, cp_join(arena, cp_join(arena, prefix, "bin"), name)) ||
           cp_disk_is_file(machine, cp_join(arena, prefix, name));
}

/* A directory of back ends, as lib/NAME/cuda_v12, tells as much as the program would. */
const char *cp_plugin_dir_around(cp_machine *machine, const char *path) {
    cp_arena *arena = machine->arena;
    const char *own = cp_parent(arena, path), *outer = cp_parent(arena, own);
    if (is_plugin_dir(machine, own))
        return own;
    return is_plugin_dir(machine, outer) || cp_strip_elements(arena, own, "lib/*/cuda_v#") ? outer
                                                                                           : NULL;
}

static const char *plugin_dir_of(cp_machine *machine, const char *program) {
    cp_arena *arena = machine->arena;
    const char *real = cp_disk_real_path(machine, program), *name = cp_basename(real);
    name = cp_copy_n(arena, name, strlen(name) - (cp_ends_with(name, ".exe") ? 4 : 0));
    CP_EACH_WORD(arena, lib, "../lib ../lib64 lib") {
        const char *dir = cp_join(arena, cp_join(arena, cp_parent(arena, real), lib), name);
        dir = cp_collapse(arena, dir);
        if (cp_disk_is_dir(machine, dir) && is_plugin_dir(machine, dir))
            return dir;
    }
    return NULL;
}

const char *cp_supply_plugin(void *attempt, const cp_binding *request, const cp_pick *pick) {
    const cp_attempt *plugin = attempt;
    cp_machine *machine = plugin->subject->machine;
    cp_arena *arena = machine->arena;
    const char *path = plugin->file->path;
    if (cp_basename(request->name) != request->name || cp_is_driver_file_name(request->name) ||
        (pick->file && cp_equal(pick->route, "RPATH")))
        return NULL;
    cp_vector dirs = CP_LIST(arena, cp_parent(arena, path), cp_plugin_dir_around(machine, path));
    CP_EACH(const char, dir, &dirs) {
        const char *copy = cp_join(arena, dir, request->name);
        if (cp_disk_is_file(machine, copy))
            return pick->file && cp_equal(pick->file->path, copy) ? NULL : copy;
    }
    return NULL;
}

static void add_libraries(cp_machine *machine, const char *dir, bool descends, cp_vector *files) {
    CP_EACH(const char, name, cp_disk_list(machine, dir)) {
        const char *path = cp_join(machine->arena, dir, name);
        if (cp_is_library_file_name(name))
            cp_push(machine->arena, files, cp_inspect(machine, CUPATH_LIB, path));
        else if (descends && cp_disk_is_dir(machine, path))
            add_libraries(machine, path, false, files);
    }
}

/* ---- Back ends ---- */

static bool is_back_end(cp_machine *machine, const cp_inspection *file) {
    if (!cp_is_binary(&file->binary) || cp_is_program(file) || cp_as_nvidia_library(machine, file))
        return false;
    CP_EACH(const char, name, &file->binary.needed) {
        if (cp_is_nvidia_name(name))
            return true;
    }
    return cp_gpu_code_of(machine, file)->sets.count;
}

/* Of those that no other links, each once, the highest numbers first. */
static cp_vector back_ends_among(cp_machine *machine, const cp_vector *files) {
    cp_arena *arena = machine->arena;
    cp_map needed = {0}, seen = {0};
    cp_vector paths = {0};
    CP_EACH(const cp_inspection, file, files) {
        if (!is_back_end(machine, file))
            continue;
        CP_EACH(const char, name, &file->binary.needed) {
            cp_map_add(arena, &needed, name, name);
        }
    }
    CP_EACH(const cp_inspection, file, files) {
        const char *soname = file->binary.soname ? file->binary.soname : cp_basename(file->path);
        if (is_back_end(machine, file) && !cp_map_get(&needed, soname) &&
            cp_map_add(arena, &seen, cp_file_key(arena, file->info), file))
            cp_push(arena, &paths, file->path);
    }
    cp_sort_highest_first(&paths);
    return paths;
}

static int main_first(const void *a, const void *b) {
    const cp_entry_point *left = *(const cp_entry_point *const *)a;
    const cp_entry_point *right = *(const cp_entry_point *const *)b;
    if (left->variants.count != right->variants.count)
        return left->variants.count > right->variants.count ? -1 : 1;
    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    return strcmp(((const cp_inspection *)left->variants.items[0])->path,
                  ((const cp_inspection *)right->variants.items[0])->path);
}

/* Files whose names differ at most in their first number are builds of one back end, and any one of
 * them will do. The usual back end has the most builds, and the others serve features. */
bool cp_need_back_ends(cp_subject *subject, const cp_vector *files) {
    cp_arena *arena = subject->arena;
    cp_vector paths = back_ends_among(subject->machine, files), entries = {0};
    cp_map by_stem = {0};
    CP_EACH(const char, path, &paths) {
        cp_inspection *file = cp_inspect(subject->machine, CUPATH_LIB, path);
        const char *name = cp_basename(path);
        const char *stem = cp_copy_n(arena, name, strcspn(name, ".0123456789"));
        cp_entry_point *entry = cp_map_get(&by_stem, stem);
        if (!entry) {
            entry = CP_MAKE(arena, cp_entry_point, .weight = file->info.size, .uses_cuda = true);
            cp_map_add(arena, &by_stem, stem, entry);
            cp_push(arena, &entries, entry);
        }
        if (entry)
            cp_push(arena, &entry->variants, file);
    }
    if (arena->fault)
        return false;
    cp_sort(&entries, main_first);
    CP_EACH(const cp_entry_point, entry, &entries) {
        cp_reach reach = entry_index ? CP_IN_A_FEATURE : CP_ON_THE_GPU;
        cp_add_need(arena, &subject->needs, (cp_need){.reach = reach, .entry = entry});
    }
    cp_extend(arena, &subject->contents.entry_points, entries);
    return entries.count;
}

static cp_problem judge_no_back_end(const cp_subject *subject, const cp_need *need) {
    return (cp_problem){
        .reason = cp_format(subject->arena, "it has no kernels, and no plug-in in %s uses CUDA",
                            plugin_dir_of(subject->machine, need->attempt->file->path))};
}

void cp_need_plugins(cp_subject *subject, const cp_attempt *program) {
    cp_machine *machine = subject->machine;
    const char *dir = cp_is_program(program->file) && program->map.root
                          ? plugin_dir_of(machine, program->file->path)
                          : NULL;
    if (!dir)
        return;
    /* A program that never looks for a GPU takes a plug-in for one as a feature among many, unless
     * it keeps builds of that for CUDA's majors. */
    cp_vector builds = {0};
    cp_disk_glob(machine, dir, "cuda_v#", &builds);
    if (!program->uses_cuda && !builds.count)
        return;
    CP_EACH(const cp_inspection, file, &program->binaries) {
        if (cp_kernels_of(machine, file)->sets.count)
            return;
    }
    cp_vector files = {0};
    add_libraries(machine, dir, true, &files);
    if (!cp_need_back_ends(subject, &files) && files.count && !program->major)
        cp_add_need(subject->arena, &subject->needs,
                    (cp_need){judge_no_back_end, .reach = CP_ON_THE_GPU, .attempt = program});
}
