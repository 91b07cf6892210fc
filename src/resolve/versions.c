/* A candidate's version: from its name, package records, macros or neighbours, in that order. */
#include "formats/settings.h"
#include "resolve/facts.h"

const cp_binary *cp_binary_of(cp_survey *survey, const cp_candidate *candidate) {
    return &cp_inspect(survey, candidate->component->kind, candidate->file)->binary;
}

const char *cp_soname_of(cp_survey *survey, const cp_candidate *candidate) {
    const char *soname = cp_binary_of(survey, candidate)->soname;
    return soname ? soname : cp_basename(candidate->file);
}

/* From the whole lines among the file's first bytes, which go into `text`. */
static cp_version version_in_start(cp_arena *arena, const cp_file *file, const char *macros,
                                   char *text, size_t size) {
    if (!text)
        return (cp_version){0};
    bool is_whole = file->info.size < size;
    text[cp_os_read(arena, file, 0, text, is_whole ? (size_t)file->info.size : size - 1)] = '\0';
    char *last_line = is_whole ? NULL : strrchr(text, '\n');
    if (last_line)
        *last_line = '\0';
    return cp_macros_version(arena, text, macros);
}

static cp_version version_in_header(cp_survey *survey, const char *path, const char *macros) {
    /* Nearly every header has its macros within the short read. */
    enum {
        SHORT_READ = 7168,
        LONG_READ = 65536
    };
    cp_arena *arena = survey->arena;
    cp_input input;
    if (!cp_disk_open(survey->machine, path, &input))
        return (cp_version){0};
    const cp_file *file = input.file;
    char start[SHORT_READ];
    cp_version version = version_in_start(arena, file, macros, start, sizeof start);
    if (version.count < 2 && file->info.size >= SHORT_READ)
        version =
            version_in_start(arena, file, macros, cp_alloc_bytes(arena, LONG_READ), LONG_READ);
    cp_input_close(&input);
    return version;
}

static cp_version read_header_version(cp_survey *survey, const cp_product *product,
                                      const char *include) {
    CP_EACH_WORD(survey->arena, header, product->version_headers) {
        cp_version version = version_in_header(survey, cp_join(survey->arena, include, header),
                                               product->version_macros);
        if (version.count)
            return version;
    }
    return (cp_version){0};
}

cp_version cp_header_version(cp_survey *survey, const cp_product *product, const char *include) {
    if (!product->version_macros)
        return (cp_version){0};
    const char *key = cp_concat(survey->arena, product->version_macros, " ", include);
    cp_version *known = cp_map_get(&survey->macros, key);
    if (!known && (known = CP_NEW(survey->arena, cp_version)) != NULL) {
        *known = read_header_version(survey, product, include);
        cp_map_add(survey->arena, &survey->macros, key, known);
    }
    return known ? *known : (cp_version){0};
}

/* The macros of a header directory, or of the headers that were installed with another file. */
static cp_version macros_version(cp_survey *survey, const cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    if (component->kind == CUPATH_HEADER)
        return cp_header_version(survey, component->product, candidate->path);
    cp_version soname = {0};
    if (component->kind == CUPATH_LIB && !(component->product->flags & CP_SONAME_IS_NOT_VERSION))
        soname = cp_version_cut(cp_file_name_version(cp_soname_of(survey, candidate)), 1);
    const char *root = component->product->version_macros ? cp_root_of(survey, candidate) : NULL;
    CP_EACH_WORD(survey->arena, dir,
                 root ? cp_layout_dirs(CP_LAYOUT_PRODUCT, CUPATH_HEADER) : NULL) {
        cp_version stated =
            cp_header_version(survey, component->product, cp_join(survey->arena, root, dir));
        if (stated.count && cp_version_compare(stated, soname) == 0)
            return stated;
    }
    return (cp_version){0};
}

/* X.Y from the name of a run-time part or of the newest versioned symbol. */
static cp_version built_in_release(cp_survey *survey, cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    cp_version release = {0};
    if (component->kind != CUPATH_LIB || !(component->product->flags & CP_RELEASED_AS_CUDA))
        return release;
    const cp_candidate *part = cp_at(cp_parts_of(survey, candidate), 0);
    if (part)
        return cp_version_cut(cp_file_name_version(cp_basename(part->path)), 2);
    const char *prefix = component->product->release_symbol;
    if (!prefix)
        return release;
    cp_inspection *file = cp_inspect(survey, CUPATH_LIB, candidate->file);
    CP_EACH(const char, symbol, cp_exports_of(survey, file)) {
        const char *rest = cp_after(symbol, prefix);
        if (!rest || !cp_match("#_#", rest))
            continue;
        cp_version named = {
            2, {cp_version_parse(rest).part[0], cp_version_parse(strchr(rest, '_') + 1).part[0]}};
        if (!release.count || cp_version_compare(named, release) > 0)
            release = named;
    }
    return release;
}

static const char *recorded_version(cp_survey *survey, const cp_candidate *candidate) {
    const cp_package *wheel = cp_wheel_of(survey, candidate);
    if (wheel)
        return wheel->version;
    cp_version version = cp_conda_version(survey, cp_root_of(survey, candidate),
                                          candidate->component->product->conda);
    return version.count ? cp_version_text(survey->arena, version) : NULL;
}

static const char *work_out_version(cp_survey *survey, cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    const char *named = cp_named_version(survey, candidate);
    if (named || component->product->flags & CP_DRIVER || !cp_is_absolute(candidate->file))
        return named;
    /* What the file itself states outranks a record, which may be stale, but has fewer digits. */
    cp_version stated = component->kind == CUPATH_HEADER ? macros_version(survey, candidate)
                                                         : built_in_release(survey, candidate);
    const char *recorded = recorded_version(survey, candidate);
    bool is_comparable = component->product->flags & CP_RELEASED_AS_CUDA ||
                         !(component->product->flags & CP_TOOLKIT);
    if (recorded && (!is_comparable || cp_version_compare(cp_version_cut(stated, 2),
                                                          cp_version_parse(recorded)) == 0))
        return recorded;
    if (!stated.count)
        stated = macros_version(survey, candidate);
    if (!stated.count && component->product->flags & CP_RELEASED_AS_CUDA) {
        stated = cp_installation_release(survey, candidate);
        int evident = cp_evident_major(survey, candidate);
        if (stated.count < 2 || (evident && evident != stated.part[0]))
            return NULL;
    }
    return stated.count ? cp_version_text(survey->arena, stated) : NULL;
}

const char *cp_version_of(cp_survey *survey, cp_candidate *candidate) {
    if (!candidate->has_version) {
        candidate->version = work_out_version(survey, candidate);
        candidate->has_version = true;
    }
    return candidate->version;
}

cp_version cp_release_of(cp_survey *survey, cp_candidate *candidate) {
    cp_version release = candidate->component->kind == CUPATH_HEADER
                             ? macros_version(survey, candidate)
                             : cp_version_parse(cp_named_version(survey, candidate));
    if (!release.count)
        release = built_in_release(survey, candidate);
    if (!release.count)
        release = cp_version_parse(cp_version_of(survey, candidate));
    int major = release.count ? 0 : cp_major_of(survey, candidate);
    return major ? (cp_version){1, {major}} : cp_version_cut(release, 2);
}

const char *cp_label_of(cp_survey *survey, cp_candidate *candidate) {
    const char *version = cp_version_of(survey, candidate);
    return cp_phrase(survey->arena, "%s%s%s%s", candidate->component->name,
                     candidate->component->kind == CUPATH_HEADER ? " headers" : "",
                     version ? " " : "", version ? version : "");
}
