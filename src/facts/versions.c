/* A candidate's version: from its name, package records, macros or neighbours, in that order. */
#include "facts/facts.h"
#include "formats/c_headers.h"

const cp_binary *cp_binary_of(cp_machine *machine, const cp_candidate *candidate) {
    return &cp_inspect(machine, candidate->component->kind, candidate->file)->binary;
}

const char *cp_soname_of(cp_machine *machine, const cp_candidate *candidate) {
    const char *soname = cp_binary_of(machine, candidate)->soname;
    return soname ? soname : cp_basename(candidate->file);
}

/* Nearly every header has its macros within the short read. The long one costs over 20 us more. */
static cp_version read_header_version(cp_machine *machine, const char *macros, const char *path) {
    enum {
        SHORT_READ = 7168,
        LONG_READ = 65536
    };
    char start[SHORT_READ + 1] = "";
    cp_input input;
    if (cp_disk_open(machine, path, &input)) {
        cp_input_read(&input, 0, start, input.size < SHORT_READ ? (size_t)input.size : SHORT_READ);
        cp_input_close(&input);
    }
    const char *text = cp_defines_all(machine->arena, start, macros)
                           ? start
                           : cp_disk_text(machine, path, LONG_READ);
    return cp_macros_version(machine->arena, text ? text : "", macros);
}

static cp_version version_in(cp_machine *machine, const char *macros, const char *path) {
    const cp_version *known = cp_disk_recall(machine, macros, path);
    if (known)
        return *known;
    cp_version version = read_header_version(machine, macros, path);
    cp_disk_remember(machine, macros, path, cp_duplicate(machine->arena, &version, sizeof version));
    return version;
}

cp_version cp_header_version(cp_machine *machine, const cp_product *product, const char *include) {
    CP_EACH_WORD(machine->arena, header,
                 product->version_macros ? product->version_headers : NULL) {
        cp_version version =
            version_in(machine, product->version_macros, cp_join(machine->arena, include, header));
        if (version.count)
            return version;
    }
    return (cp_version){0};
}

/* The macros of a header directory, or of the headers that were installed with another file. */
static cp_version macros_version(cp_machine *machine, const cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    if (component->kind == CUPATH_HEADER)
        return cp_header_version(machine, component->product, candidate->path);
    cp_version soname = {0};
    if (component->kind == CUPATH_LIB && !(component->product->flags & CP_SONAME_IS_NOT_VERSION))
        soname = cp_version_cut(cp_file_name_version(cp_soname_of(machine, candidate)), 1);
    const char *root = component->product->version_macros ? cp_root_of(machine, candidate) : NULL;
    CP_EACH_WORD(machine->arena, dir,
                 root ? cp_for_processor(machine, cp_layout_dirs(CP_LAYOUT_PRODUCT, CUPATH_HEADER))
                      : NULL) {
        cp_version stated =
            cp_header_version(machine, component->product, cp_join(machine->arena, root, dir));
        if (stated.count && !cp_version_differs(stated, soname))
            return stated;
    }
    return (cp_version){0};
}

/* X.Y from the name of a run-time part or of the newest versioned symbol. */
static cp_version built_in_release(cp_machine *machine, cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    cp_version release = {0};
    if (component->kind != CUPATH_LIB || !(component->product->flags & CP_RELEASED_AS_CUDA))
        return release;
    const cp_candidate *part = cp_at(cp_parts_of(machine, candidate), 0);
    if (part)
        return cp_version_cut(cp_file_name_version(cp_basename(part->path)), 2);
    const char *prefix = component->product->release_symbol;
    if (!prefix)
        return release;
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, candidate->file);
    CP_EACH(const char, symbol, cp_exports_of(machine, file)) {
        const char *rest = cp_after(symbol, prefix);
        if (!rest || !cp_match("#_#", rest))
            continue;
        cp_version named = {
            2,
            {cp_version_parse(rest).number[0], cp_version_parse(strchr(rest, '_') + 1).number[0]}};
        if (!release.count || cp_version_older(release, named))
            release = named;
    }
    return release;
}

static const char *recorded_version(cp_machine *machine, const cp_candidate *candidate) {
    const cp_package *wheel = cp_wheel_of(machine, candidate);
    if (wheel)
        return wheel->version;
    cp_version version = cp_conda_version(machine, cp_root_of(machine, candidate),
                                          candidate->component->product->conda);
    return version.count ? cp_version_text(machine->arena, version) : NULL;
}

static const char *work_out_version(cp_machine *machine, cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    const char *named = cp_named_version(machine, candidate);
    if (named || component->product->flags & CP_DRIVER || !cp_is_absolute(candidate->file))
        return named;
    /* What the file itself states outranks a record, which may be stale, but has fewer digits. */
    cp_version stated = component->kind == CUPATH_HEADER ? macros_version(machine, candidate)
                                                         : built_in_release(machine, candidate);
    const char *recorded = recorded_version(machine, candidate);
    bool is_comparable = component->product->flags & CP_RELEASED_AS_CUDA ||
                         !(component->product->flags & CP_TOOLKIT);
    if (recorded && (!is_comparable ||
                     !cp_version_differs(cp_version_cut(stated, 2), cp_version_parse(recorded))))
        return recorded;
    if (!stated.count)
        stated = macros_version(machine, candidate);
    if (!stated.count && component->product->flags & CP_RELEASED_AS_CUDA) {
        stated = cp_installation_release(machine, candidate);
        int evident = cp_evident_major(machine, candidate);
        if (stated.count < 2 || (evident && evident != stated.number[0]))
            return NULL;
    }
    return stated.count ? cp_version_text(machine->arena, stated) : NULL;
}

const char *cp_version_of(cp_machine *machine, cp_candidate *candidate) {
    if (!candidate->has_version) {
        candidate->version = work_out_version(machine, candidate);
        candidate->has_version = true;
    }
    return candidate->version;
}

cp_version cp_release_of(cp_machine *machine, cp_candidate *candidate) {
    cp_version release = candidate->component->kind == CUPATH_HEADER
                             ? macros_version(machine, candidate)
                             : cp_version_parse(cp_named_version(machine, candidate));
    if (!release.count)
        release = built_in_release(machine, candidate);
    if (!release.count)
        release = cp_version_parse(cp_version_of(machine, candidate));
    int major = release.count ? 0 : cp_major_of(machine, candidate);
    return major ? (cp_version){1, {major}} : cp_version_cut(release, 2);
}

const char *cp_label_of(cp_machine *machine, cp_candidate *candidate) {
    const char *version = cp_version_of(machine, candidate);
    return cp_phrase(machine->arena, "%s%s%s%s", candidate->component->name,
                     candidate->component->kind == CUPATH_HEADER ? " headers" : "",
                     version ? " " : "", version ? version : "");
}
