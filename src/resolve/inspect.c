#include "resolve/inspect.h"

#include "formats/containers.h"
#include "formats/elf.h"
#include "formats/pe.h"

static void condemn(cp_inspection *file, cp_flaw flaw, const char *reason) {
    file->flaw = flaw;
    file->reason = reason;
}

static void judge_form(cp_arena *arena, cp_inspection *file, cp_form form, const char *machine,
                       const char *expected) {
    if (form == CP_FORM_OTHER)
        condemn(file, CP_FLAW_FORMAT, cp_concat(arena, "it is not ", expected, ""));
    else if (form == CP_FORM_TRUNCATED)
        condemn(file, CP_FLAW_TRUNCATED, "it is truncated");
    else if (form == CP_FORM_DAMAGED)
        condemn(file, CP_FLAW_FORMAT, "it is damaged");
    else if (form == CP_FORM_FOREIGN)
        condemn(file, CP_FLAW_PROCESSOR,
                cp_concat(arena, "it is built for another processor (", machine, ")"));
}

bool cp_is_glibc_library(const char *soname) {
    static const char names[][16] = {"libc.so.6",  "libm.so.6",    "libdl.so.2", "libpthread.so.0",
                                     "librt.so.1", "libutil.so.1", "ld-linux",   "ld64.so"};
    for (size_t index = 0; index < CP_COUNT(names); index++) {
        if (cp_after(soname, names[index]))
            return true;
    }
    return false;
}

static void judge_glibc(cp_arena *arena, cp_inspection *file) {
    const char *running = cp_os_glibc_version(), *newest = NULL;
    cp_version most = cp_version_parse(running);
    CP_EACH(const cp_version_need, need, &file->binary.version_needs) {
        cp_version needed = cp_version_parse(cp_after(need->name, "GLIBC_"));
        if (!need->weak && cp_version_compare(needed, most) > 0 &&
            cp_is_glibc_library(need->file)) {
            most = needed;
            newest = need->name;
        }
    }
    if (newest)
        condemn(file, CP_FLAW_GLIBC,
                cp_phrase(arena, "it needs %s, and this system has glibc %s", newest, running));
}

static void judge_binary(cp_input *input, cp_inspection *file, cupath_kind kind) {
    cp_binary *binary = &file->binary;
    cp_read_native(input, file->path, binary);
    /* A tool may be a script. */
    if (kind == CUPATH_TOOL && binary->form == CP_FORM_OTHER)
        return;
    judge_form(input->arena, file, binary->form, binary->machine, "a shared library");
    if (file->flaw)
        *binary = (cp_binary){.form = binary->form, .machine = binary->machine};
    else if (kind == CUPATH_LIB && !binary->is_library)
        condemn(file, CP_FLAW_FORMAT, "it is not a shared library");
    else if (kind == CUPATH_LIB && binary->elf &&
             cp_looks_like_nvidia(binary->soname ? binary->soname : cp_basename(file->path)) &&
             cp_elf_is_stub(input, binary))
        condemn(file, CP_FLAW_STUB, "it is a stub, meant only for linking");
    else
        judge_glibc(input->arena, file);
}

static void judge_content(cp_input *input, cp_inspection *file, cupath_kind kind) {
    const char *machine = NULL;
    if (kind == CUPATH_LIB || kind == CUPATH_TOOL) {
        judge_binary(input, file, kind);
    } else if (kind == CUPATH_STATIC_LIB) {
        cp_form form = cp_archive_check(input, &machine);
        judge_form(input->arena, file, form, machine, "a static library");
    } else if (kind == CUPATH_BITCODE) {
        judge_form(input->arena, file, cp_bitcode_check(input), "", "LLVM bitcode");
    }
}

static void judge(cp_survey *survey, cp_inspection *file, cupath_kind kind) {
    if (!cp_is_absolute(file->path)) {
        condemn(file, CP_FLAW_MISSING, "it is not an absolute path");
        return;
    }
    cp_input input;
    cp_file_info info = cp_disk_info(survey->machine, file->path);
    if (info.type == CP_FILE_ABSENT)
        condemn(file, CP_FLAW_MISSING,
                cp_disk_read_link(survey->machine, file->path) ? "it is a broken link"
                                                               : "it does not exist");
    else if (info.type == CP_FILE_FORBIDDEN)
        condemn(file, CP_FLAW_UNREADABLE, "this user may not reach it");
    else if (info.type != CP_FILE_REGULAR)
        condemn(file, CP_FLAW_NOT_A_FILE, "it is not a regular file");
    else if (!info.size)
        condemn(file, CP_FLAW_EMPTY, "it is empty");
    else if (kind == CUPATH_TOOL && !cp_disk_is_executable(survey->machine, file->path))
        condemn(file, CP_FLAW_NOT_EXECUTABLE, "it is not executable");
    else if (cp_disk_open(survey->machine, file->path, &input)) {
        judge_content(&input, file, kind);
        cp_input_close(&input);
    } else if (kind != CUPATH_TOOL) /* A program can be run without being readable. */
        condemn(file, CP_FLAW_UNREADABLE, "this user may not read it");
}

cp_inspection *cp_inspect(cp_survey *survey, cupath_kind kind, const char *path) {
    static const cp_inspection nothing = {.path = "",
                                          .flaw = CP_FLAW_MISSING,
                                          .reason = "",
                                          .has_imports = true,
                                          .has_exports = true,
                                          .has_export_index = true};
    cp_inspection *file = cp_map_get(&survey->files[kind], path);
    if (file)
        return file;
    file = CP_NEW(survey->arena, cp_inspection);
    if (!file)
        return (cp_inspection *)&nothing;
    file->path = path;
    judge(survey, file, kind);
    cp_map_add(survey->arena, &survey->files[kind], path, file);
    return file;
}

static cp_vector read_table(cp_survey *survey, const cp_inspection *file,
                            bool (*read)(cp_input *, const cp_binary *, cp_vector *)) {
    cp_vector items = {0};
    cp_input input;
    if (!cp_is_binary(&file->binary) || !cp_disk_open(survey->machine, file->path, &input))
        return items;
    bool is_whole = read(&input, &file->binary, &items);
    cp_input_close(&input);
    return is_whole ? items : (cp_vector){0};
}

const cp_vector *cp_imports_of(cp_survey *survey, cp_inspection *file) {
    if (!file->has_imports) {
        file->has_imports = true;
        file->imports =
            read_table(survey, file, CP_PER_OS(cp_elf_read_imports, cp_pe_read_imports));
    }
    return &file->imports;
}

const cp_vector *cp_exports_of(cp_survey *survey, cp_inspection *file) {
    if (!file->has_exports) {
        file->has_exports = true;
        file->exports =
            read_table(survey, file, CP_PER_OS(cp_elf_read_exports, cp_pe_read_exports));
    }
    return &file->exports;
}

bool cp_may_export(cp_survey *survey, cp_inspection *file, const char *symbol) {
    const cp_vector *exports = cp_exports_of(survey, file);
    if (!file->has_export_index) {
        file->has_export_index = true;
        cp_map_reserve(survey->arena, &file->export_index, exports->count);
        CP_EACH(const char, name, exports) {
            cp_map_add(survey->arena, &file->export_index, name, name);
        }
    }
    return !exports->count || cp_map_get(&file->export_index, symbol);
}

static const cp_vector *versions_of(cp_survey *survey, cp_inspection *file) {
    if (file->binary.elf && !file->has_versions) {
        file->has_versions = true;
        file->versions = read_table(survey, file, cp_elf_read_versions);
    }
    return &file->versions;
}

const char *cp_missing_version(cp_survey *survey, const cp_binary *user, const char *soname,
                               cp_inspection *provider) {
    CP_EACH(const cp_version_need, need, &user->version_needs) {
        if (need->weak || !cp_equal(need->file, soname))
            continue;
        /* The loader only warns about a library that has no versions at all. */
        const cp_vector *versions = versions_of(survey, provider);
        if (versions->count && !cp_contains(versions, need->name))
            return need->name;
    }
    return NULL;
}
