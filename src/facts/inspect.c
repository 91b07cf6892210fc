#include "facts/inspect.h"

#include "catalog/nvidia_names.h"
#include "formats/containers.h"
#include "formats/elf.h"
#include "formats/elf_layout.h"
#include "formats/elf_lookup.h"
#include "formats/pe.h"

static void set_flaw(cp_inspection *file, cp_flaw flaw, const char *reason) {
    file->flaw = flaw;
    file->reason = reason;
}

static void judge_form(cp_arena *arena, cp_inspection *file, cp_form form, const char *processor,
                       const char *expected) {
    if (form == CP_FORM_OTHER)
        set_flaw(file, CP_FLAW_FORMAT, cp_concat(arena, "it is not ", expected, ""));
    else if (form == CP_FORM_TRUNCATED)
        set_flaw(file, CP_FLAW_TRUNCATED, "it is truncated");
    else if (form == CP_FORM_DAMAGED)
        set_flaw(file, CP_FLAW_FORMAT, "it is damaged");
    else if (form == CP_FORM_FOREIGN)
        set_flaw(file, CP_FLAW_PROCESSOR,
                 cp_concat(arena, "it is built for another processor (", processor, ")"));
}

bool cp_is_glibc_library(const char *soname) {
    static const char names[][16] = {"c.so.6",       "m.so.6",  "dl.so.2",
                                     "pthread.so.0", "rt.so.1", "util.so.1"};
    const char *rest = cp_after(soname, "lib");
    for (size_t index = 0; rest && index < CP_COUNT(names); index++) {
        if (cp_after(rest, names[index]))
            return true;
    }
    return cp_after(soname, "ld-linux") || cp_after(soname, "ld64.so");
}

static void judge_glibc(cp_machine *machine, cp_inspection *file) {
    cp_arena *arena = machine->arena;
    const char *running = file->binary.version_needs.count ? cp_glibc_version(machine) : NULL,
               *newest = NULL;
    cp_version most = cp_version_parse(running);
    CP_EACH(const cp_version_need, need, &file->binary.version_needs) {
        cp_version needed = cp_version_parse(cp_after(need->name, "GLIBC_"));
        if (!need->weak && cp_version_older(most, needed) && cp_is_glibc_library(need->file)) {
            most = needed;
            newest = need->name;
        }
    }
    if (newest)
        set_flaw(file, CP_FLAW_GLIBC,
                 cp_phrase(arena, "it needs %s, and this system has glibc %s", newest, running));
}

/* A DLL goes by its file's name. The name that it was linked under tells only where one library
 * passes for another. */
static void read_dll(cp_input *input, const char *path, cp_binary *binary) {
    cp_pe_read(input, binary);
    const cp_component *linked_as = binary->soname ? cp_library_of_file(binary->soname) : NULL;
    if (binary->is_library && (!linked_as || linked_as == cp_library_of_file(cp_basename(path))))
        binary->soname = cp_basename(path);
}

static void judge_binary(cp_machine *machine, cp_input *input, cp_inspection *file,
                         cupath_kind kind) {
    cp_binary *binary = &file->binary;
    if (CP_IS_WINDOWS)
        read_dll(input, file->path, binary);
    else
        cp_elf_read(input, cp_processor_of(machine)->elf_machine, binary);
    /* A tool may be a script. */
    if (kind == CUPATH_TOOL && binary->form == CP_FORM_OTHER)
        return;
    judge_form(input->arena, file, binary->form, binary->machine, "a shared library");
    if (file->flaw)
        *binary = (cp_binary){.form = binary->form, .machine = binary->machine};
    else if (kind == CUPATH_LIB && !binary->is_library)
        set_flaw(file, CP_FLAW_FORMAT, "it is not a shared library");
    else if (kind == CUPATH_LIB && binary->elf &&
             cp_is_nvidia_name(binary->soname ? binary->soname : file->path) &&
             cp_elf_is_stub(input, binary))
        set_flaw(file, CP_FLAW_STUB, "it is a stub, meant only for linking");
    else
        judge_glibc(machine, file);
}

static void judge_content(cp_machine *machine, cp_input *input, cp_inspection *file,
                          cupath_kind kind) {
    const char *processor = NULL;
    if (kind == CUPATH_LIB || kind == CUPATH_TOOL) {
        judge_binary(machine, input, file, kind);
    } else if (kind == CUPATH_STATIC_LIB) {
        cp_form form = cp_archive_check(input, cp_processor_of(machine)->elf_machine, &processor);
        judge_form(input->arena, file, form, processor, "a static library");
    } else if (kind == CUPATH_BITCODE) {
        judge_form(input->arena, file, cp_bitcode_check(input), "", "LLVM bitcode");
    }
}

static void judge(cp_machine *machine, cp_inspection *file, cupath_kind kind) {
    if (!cp_is_absolute(file->path)) {
        set_flaw(file, CP_FLAW_MISSING, "it is not an absolute path");
        return;
    }
    if (machine->config->is_hidden && machine->config->is_hidden(machine, file->path)) {
        set_flaw(file, CP_FLAW_MISSING, "it is a bundle's copy");
        return;
    }
    cp_input input;
    cp_file_info info = file->info = cp_disk_info(machine, file->path);
    cp_disk_require_reach(machine, file->path);
    if (info.type == CP_FILE_ABSENT)
        set_flaw(file, CP_FLAW_MISSING,
                 cp_disk_read_link(machine, file->path) ? "it is a broken link"
                                                        : "it does not exist");
    else if (info.type == CP_FILE_FORBIDDEN)
        set_flaw(file, CP_FLAW_UNREADABLE, "this user may not reach it");
    else if (info.type != CP_FILE_REGULAR)
        set_flaw(file, CP_FLAW_NOT_A_FILE, "it is not a regular file");
    else if (!info.size)
        set_flaw(file, CP_FLAW_EMPTY, "it is empty");
    else if (kind == CUPATH_TOOL && !cp_disk_is_executable(machine, file->path))
        set_flaw(file, CP_FLAW_NOT_EXECUTABLE, "it is not executable");
    else if (cp_disk_open(machine, file->path, &input)) {
        judge_content(machine, &input, file, kind);
        cp_input_close(&input);
    } else if (kind != CUPATH_TOOL) /* A program can be run without being readable. */
        set_flaw(file, CP_FLAW_UNREADABLE, "this user may not read it");
}

cp_inspection *cp_inspect(cp_machine *machine, cupath_kind kind, const char *path) {
    static const cp_inspection nothing = {.path = "", .flaw = CP_FLAW_MISSING, .reason = ""};
    cp_map *files = cp_memory(machine, cupath_kind_name(kind));
    cp_inspection *file = cp_map_get(files, path);
    if (file)
        return file;
    file = machine->lasting ? cp_disk_recall(machine, cupath_kind_name(kind), path) : NULL;
    if (!file) {
        if ((file = CP_MAKE(machine->arena, cp_inspection, .path = path)) == NULL)
            return (cp_inspection *)&nothing;
        judge(machine, file, kind);
        if (machine->lasting && !file->flaw)
            cp_disk_remember(machine, cupath_kind_name(kind), path, file);
    }
    cp_map_add(machine->arena, files, path, file);
    return file;
}

bool cp_is_known_sound(cp_machine *machine, const char *path) {
    for (cupath_kind kind = 0; cupath_kind_name(kind); kind++) {
        const cp_inspection *file = cp_map_get(cp_memory(machine, cupath_kind_name(kind)), path);
        if (file)
            return !file->flaw;
    }
    return cp_is_library_file_name(cp_basename(path));
}

cp_inspection *cp_unread_library(cp_machine *machine, const char *path) {
    cp_inspection *file = cp_map_get(cp_memory(machine, "unread"), path);
    if (!file && (file = CP_MAKE(machine->arena, cp_inspection, .path = path,
                                 .binary.is_library = true)) != NULL)
        cp_map_add(machine->arena, cp_memory(machine, "unread"), path, file);
    return file;
}

static const cp_vector *read_table(cp_machine *machine, const cp_inspection *file,
                                   const cp_vector **table,
                                   bool (*read)(cp_input *, const cp_binary *, cp_vector *)) {
    static const cp_vector none = {0};
    cp_input input;
    if (!*table && cp_is_binary(&file->binary) && cp_disk_open(machine, file->path, &input)) {
        cp_vector items = {0};
        *table = read(&input, &file->binary, &items)
                     ? cp_duplicate(machine->arena, &items, sizeof items)
                     : &none;
        cp_input_close(&input);
    }
    return *table ? *table : &none;
}

const cp_vector *cp_imports_of(cp_machine *machine, cp_inspection *file) {
    return read_table(machine, file, &file->imports,
                      CP_PER_OS(cp_elf_read_imports, cp_pe_read_imports));
}

const cp_vector *cp_exports_of(cp_machine *machine, cp_inspection *file) {
    return read_table(machine, file, &file->exports,
                      CP_PER_OS(cp_elf_read_exports, cp_pe_read_exports));
}

const cp_vector *cp_versions_defined_by(cp_machine *machine, cp_inspection *file) {
    return read_table(machine, file, &file->versions, cp_elf_read_versions);
}

bool cp_exports(cp_machine *machine, cp_inspection *file, const char *symbol) {
    const cp_vector *exports = cp_exports_of(machine, file);
    if (exports->count && !file->export_index.count) {
        cp_map_reserve(machine->arena, &file->export_index, exports->count);
        CP_EACH(const char, name, exports) {
            cp_map_add(machine->arena, &file->export_index, name, name);
        }
    }
    return cp_map_get(&file->export_index, symbol) != NULL;
}

cp_vector cp_not_defined_by(cp_machine *machine, cp_inspection *file, const cp_vector *imports) {
    enum {
        BYTES_PER_LOOKUP = 4096 /* So much of a table of names is indexed in the time of one. */
    };
    cp_vector rest = {0};
    cp_input input;
    cp_elf_lookup lookup;
    /* After a fault, `file` may be the constant that stands for any. */
    if (!imports->count || machine->arena->fault)
        return rest;
    file->lookups += imports->count;
    bool are_few = !file->export_index.count && file->binary.elf &&
                   file->lookups < file->binary.elf->strings_size / BYTES_PER_LOOKUP;
    bool is_open = are_few && cp_disk_open(machine, file->path, &input);
    bool has_table = is_open && cp_elf_open_lookup(&input, &file->binary, &lookup);
    CP_EACH(const cp_import, import, imports) {
        if (!(has_table ? cp_elf_defines(&lookup, import->name)
                        : cp_exports(machine, file, import->name)))
            cp_push(machine->arena, &rest, import);
    }
    if (is_open)
        cp_input_close(&input);
    return rest;
}

bool cp_lies_among_stubs(cp_machine *machine, const char *path) {
    return cp_strip_elements(machine->arena, path, "stubs/*") ||
           cp_strip_elements(machine->arena, cp_disk_link_target(machine, path), "stubs/*");
}
