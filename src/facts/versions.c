/* A candidate's version: from its name, package records, macros or neighbours, in that order. */
#include "facts/facts.h"

/* The macros of a header directory, or of the headers that were installed with another file. */
static cp_version macros_version(cp_machine *machine, const cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    if (component->kind == CUPATH_HEADER)
        return cp_header_version(machine, component->product, candidate->path);
    cp_version soname = {0};
    if (component->kind == CUPATH_LIB && !(component->product->flags & CP_SONAME_IS_NOT_VERSION))
        soname = cp_version_cut(cp_file_name_version(cp_soname_of(machine, candidate)), 1);
    const char *root = component->product->version_macros ? cp_root_of(machine, candidate) : NULL;
    return root ? cp_header_version_below(machine, component->product, CP_LAYOUT_PRODUCT, root,
                                          soname)
                : (cp_version){0};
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

cp_version cp_own_release(cp_machine *machine, cp_candidate *candidate) {
    cp_version release = candidate->component->kind == CUPATH_HEADER
                             ? macros_version(machine, candidate)
                             : cp_version_parse(cp_named_version(machine, candidate));
    if (!release.count)
        release = built_in_release(machine, candidate);
    if (!release.count)
        release = cp_version_parse(cp_version_of(machine, candidate));
    return cp_version_cut(release, 2);
}

const char *cp_label_of(cp_machine *machine, cp_candidate *candidate) {
    const char *version = cp_version_of(machine, candidate);
    return cp_phrase(machine->arena, "%s%s%s%s", candidate->component->name,
                     candidate->component->kind == CUPATH_HEADER ? " headers" : "",
                     version ? " " : "", version ? version : "");
}

const char *cp_named_with_path(cp_machine *machine, cp_candidate *candidate) {
    return cp_format(machine->arena, "%s (%s)", cp_label_of(machine, candidate), candidate->path);
}
