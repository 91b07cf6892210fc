#include "facts/gpu.h"

#include "catalog/nvidia_names.h"
#include "catalog/releases.h"
#include "catalog/renamed.h"
#include "formats/elf_layout.h"
#include "formats/gpu_file.h"
#include "formats/strings.h"

typedef enum fact {
    CODE,
    STRAY_CODE,
    STRINGS,
    FACT_COUNT
} fact;

typedef struct known {
    bool has[FACT_COUNT], has_opened;
    cp_gpu_code code, stray_code;
    cp_strings strings;
    cp_vector sections, opened;
    cp_candidate *library;
} known;

/* NVIDIA's wheels and toolkits also hold libraries that the catalog has never heard of. */
static bool is_among_nvidias(cp_machine *machine, const cp_inspection *file) {
    const char *dir = cp_parent(machine->arena, file->path);
    return cp_strip_elements(machine->arena, dir, "*-packages/nvidia/*/lib") ||
           cp_strip_elements(machine->arena, dir, "extras/CUPTI/lib64");
}

/* The library beside one of cuDNN's parts, or NULL. */
static cp_candidate *whole_of(cp_machine *machine, const cp_inspection *file, const char *name) {
    const cp_component *cudnn = cp_component_named(CUPATH_LIB, "cudnn");
    cp_vector copies = {0};
    if (cp_after(name, cudnn->parts))
        copies = cp_copies_in(machine, (cp_query){.component = cudnn}, CP_LAYOUT_LIBRARIES,
                              cp_parent(machine->arena, file->path));
    CP_EACH(cp_candidate, copy, &copies) {
        if (cp_version_same(cp_file_name_version(cp_basename(copy->path)),
                            cp_file_name_version(name)))
            return copy;
    }
    return NULL;
}

/* NULL only after a fault. */
static known *known_of(cp_machine *machine, const cp_inspection *file) {
    cp_arena *arena = machine->arena;
    known *facts = cp_map_get(cp_memory(machine, "use of CUDA"), file->path);
    if (facts || !(facts = CP_NEW(arena, known)))
        return facts;
    const char *name = file->binary.soname ? file->binary.soname : cp_basename(file->path);
    if (cp_is_nvidia_name(name) || is_among_nvidias(machine, file))
        facts->library = cp_candidate_new(machine, cp_row_for(arena, cp_original_name(arena, name)),
                                          file->path, CUPATH_SOURCE_SYSTEM);
    if (facts->library)
        facts->library->whole = whole_of(machine, file, name);
    cp_map_add(arena, cp_memory(machine, "use of CUDA"), file->path, facts);
    return facts;
}

static const known *with(cp_machine *machine, const cp_inspection *file, fact wanted) {
    static const known nothing = {0};
    known *facts = known_of(machine, file);
    cp_input input;
    if (!facts)
        return &nothing;
    if (facts->has[wanted] || !cp_is_binary(&file->binary) ||
        !cp_disk_open(machine, file->path, &input))
        return facts;
    if (!facts->sections.count)
        facts->sections = cp_read_sections(&input, &file->binary);
    if (wanted == CODE)
        facts->code = cp_read_gpu_code(&input, &facts->sections);
    else if (wanted == STRAY_CODE)
        facts->stray_code = cp_search_gpu_code(&input, &facts->sections);
    else
        facts->strings =
            cp_read_strings(&input, &file->binary, &facts->sections, cp_is_nvidia_name);
    cp_input_close(&input);
    facts->has[wanted] = true;
    return facts;
}

cp_inspection *cp_as_gpu_file(cp_machine *machine, const cp_inspection *file) {
    static const cp_vector none = {0};
    cp_arena *arena = machine->arena;
    cp_input input;
    bool is_loadable = file->binary.is_library || file->binary.interpreter;
    if (is_loadable || !cp_is_absolute(file->path) || !cp_disk_open(machine, file->path, &input))
        return NULL;
    cp_gpu_file read = cp_read_gpu_file(&input);
    cp_input_close(&input);
    if (read.form == CP_FORM_OTHER)
        return NULL;
    if (read.form != CP_FORM_SOUND)
        return CP_MAKE(arena, cp_inspection, file->path, file->info, CP_FLAW_FORMAT,
                       read.form == CP_FORM_TRUNCATED ? "it is truncated" : "it is damaged",
                       .binary.form = read.form);
    known *facts = known_of(machine, file);
    if (facts)
        *facts = (known){.has = {true, true, true},
                         .has_opened = true,
                         .code = read.code,
                         .strings.runtime_major = read.major};
    return CP_MAKE(arena, cp_inspection, file->path, file->info,
                   .binary.elf = CP_NEW(arena, cp_elf_layout), .imports = &none, .exports = &none,
                   .versions = &none);
}

bool cp_is_gpu_file(const cp_inspection *file) {
    return file->binary.elf && !file->binary.elf->segment_count;
}

cp_candidate *cp_as_nvidia_library(cp_machine *machine, const cp_inspection *file) {
    const known *facts = known_of(machine, file);
    return facts ? facts->library : NULL;
}

const cp_gpu_code *cp_gpu_code_of(cp_machine *machine, const cp_inspection *file) {
    return &with(machine, file, CODE)->code;
}

const cp_gpu_code *cp_stray_gpu_code_of(cp_machine *machine, const cp_inspection *file) {
    return &with(machine, file, STRAY_CODE)->stray_code;
}

/* A runtime that is newer than the table has the marks of the table's last. Only the PTX that its
 * compiler wrote tells them apart. */
int cp_static_runtime_of(cp_machine *machine, const cp_inspection *file) {
    int major = with(machine, file, STRINGS)->strings.runtime_major;
    if (major < cp_newest_major())
        return major;
    CP_EACH(const cp_target_set, set, &cp_gpu_code_of(machine, file)->sets) {
        for (size_t index = 0; index < set->image_count; index++) {
            int own = cp_major_of_ptx(set->images[index].ptx_isa);
            major = own > major && own < CP_MAJOR_LIMIT ? own : major;
        }
    }
    return major;
}

static bool can_open_libraries(cp_machine *machine, cp_inspection *file) {
    CP_EACH(const cp_import, import, cp_imports_of(machine, file)) {
        if (cp_opens_libraries(&file->binary, import->name))
            return true;
    }
    return false;
}

bool cp_links_cupath(cp_machine *machine, const cp_inspection *file) {
    CP_EACH(const char, name, &file->binary.needed) {
        if (cp_matches_any("libcupath.* cupath.dll", name))
            return true;
    }
    return with(machine, file, STRINGS)->strings.holds_cupath;
}

/* cupath's catalog holds the driver's names, and other libraries' names without their version. A
 * runtime that is linked in beside it does open the driver. */
static bool is_from_catalog(const cp_strings *strings, const char *name) {
    if (!strings->holds_cupath || cp_basename(name) != name)
        return false;
    if (cp_equal(name, cp_component_named(CUPATH_LIB, "cuda")->file))
        return !strings->has_static_runtime;
    return cp_is_driver_file_name(name) || !cp_file_name_version(name).count;
}

const cp_vector *cp_opened_names_of(cp_machine *machine, cp_inspection *file) {
    static const cp_vector none = {0};
    const cp_binary *binary = &file->binary;
    const cp_strings *strings = &with(machine, file, STRINGS)->strings;
    known *facts = known_of(machine, file);
    if (!facts || facts->has_opened)
        return facts ? &facts->opened : &none;
    CP_EACH(const char, name, &strings->libraries) {
        /* A DLL keeps the names of its imports among its strings. */
        if (!cp_contains(&binary->needed, name) && !cp_contains(&binary->delayed, name) &&
            !(binary->soname && cp_equal(binary->soname, name)) && !is_from_catalog(strings, name))
            cp_push(machine->arena, &facts->opened, name);
    }
    if (facts->opened.count && !can_open_libraries(machine, file))
        facts->opened.count = 0;
    facts->has_opened = true;
    return &facts->opened;
}

static bool has_name(const cp_vector *names, const char *library) {
    CP_EACH(const char, name, names) {
        if (cp_library_goes_by(cp_component_named(CUPATH_LIB, library), cp_basename(name)))
            return true;
    }
    return false;
}

static const char *string_after(cp_machine *machine, const cp_inspection *file, const char *start) {
    cp_map *found = cp_memory(machine, start);
    const char *rest = cp_map_get(found, file->path);
    cp_input input;
    if (rest || !cp_is_binary(&file->binary) || !cp_disk_open(machine, file->path, &input))
        return rest;
    cp_vector sections = cp_read_sections(&input, &file->binary);
    rest = cp_read_string_after(&input, &sections, start);
    cp_input_close(&input);
    if (rest)
        cp_map_add(machine->arena, found, file->path, rest);
    return rest;
}

cp_version cp_release_in_tool(cp_machine *machine, const char *path) {
    const cp_inspection *file = cp_inspect(machine, CUPATH_TOOL, path);
    return cp_version_cut(
        cp_version_parse(string_after(machine, file, "Cuda compilation tools, release ")), 2);
}

bool cp_names_kernel_launch(cp_machine *machine, const cp_inspection *file) {
    return string_after(machine, file, "cuLaunchKernel") != NULL;
}

bool cp_loads_modules(cp_machine *machine, const cp_inspection *file) {
    if (!has_name(&file->binary.needed, "cuda") && !has_name(&file->binary.needed, "cudart"))
        return false;
    CP_EACH(const cp_import, import,
            cp_imports_of(machine, cp_inspect(machine, CUPATH_LIB, file->path))) {
        if (cp_after(import->name, "cu") &&
            cp_matches_any("cuModuleLoad* cuLibraryLoad* cudaLibraryLoad* cuLinkAdd*",
                           import->name))
            return true;
    }
    return false;
}

/* A static runtime opens the driver for itself, and registers all its code. */
static bool opens_driver(cp_machine *machine, const cp_inspection *file) {
    return !cp_static_runtime_of(machine, file) &&
           has_name(cp_opened_names_of(machine, cp_inspect(machine, CUPATH_LIB, file->path)),
                    "cuda");
}

/* PTX with no .version is only a piece of what a compiler writes. */
static bool has_only_whole_modules(const cp_gpu_code *code) {
    CP_EACH(const cp_target_set, set, &code->sets) {
        if (set->images[0].kind == CP_IMAGE_PTX && !set->images[0].ptx_isa)
            return false;
    }
    return code->sets.count && !code->is_incomplete;
}

const cp_gpu_code *cp_kernels_of(cp_machine *machine, const cp_inspection *file) {
    const cp_gpu_code *registered = cp_gpu_code_of(machine, file);
    if (registered->sets.count || registered->is_incomplete ||
        cp_as_nvidia_library(machine, file) ||
        !(cp_loads_modules(machine, file) || opens_driver(machine, file)))
        return registered;
    const cp_gpu_code *stray = cp_stray_gpu_code_of(machine, file);
    return has_only_whole_modules(stray) ? stray : registered;
}
