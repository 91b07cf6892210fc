/* The libraries that a library opens at run time from its own directory. */
#include "resolve/facts.h"
#include "resolve/verdict.h"

static bool starts_with_any(cp_arena *arena, const char *name, const char *prefixes) {
    CP_EACH_WORD(arena, prefix, prefixes) {
        if (cp_after(name, prefix))
            return true;
    }
    return false;
}

bool cp_is_required_part(cp_survey *survey, const cp_candidate *part) {
    return starts_with_any(survey->arena, cp_basename(part->path),
                           part->whole->component->required_parts);
}

/* NVRTC's parts are named for its X.Y, and cuDNN's for its major alone. */
static int digits_in_part_names(const cp_candidate *library) {
    return library->component->product->flags & CP_RELEASED_AS_CUDA ? 2 : 1;
}

static cp_version version_of_parts(cp_survey *survey, const cp_candidate *library) {
    cp_version version = cp_version_parse(cp_named_version(survey, library));
    if (!version.count)
        version = cp_version_cut(cp_file_name_version(cp_soname_of(survey, library)), 1);
    return cp_version_cut(version, digits_in_part_names(library));
}

static int newest_first(const void *a, const void *b) {
    const char *left = cp_basename((*(const cp_candidate *const *)a)->path);
    const char *right = cp_basename((*(const cp_candidate *const *)b)->path);
    int order = cp_version_compare(cp_file_name_version(right), cp_file_name_version(left));
    return order ? order : strcmp(left, right);
}

static void collect(cp_survey *survey, cp_candidate *library, const char *dir, cp_version wanted) {
    cp_arena *arena = survey->arena;
    CP_EACH_WORD(arena, prefix, library->component->parts) {
        CP_EACH(const char, name, cp_disk_list(survey->machine, dir)) {
            cp_version named =
                cp_after(name, prefix) ? cp_file_name_version(name) : (cp_version){0};
            if (named.count != digits_in_part_names(library) ||
                cp_version_compare(named, wanted) != 0)
                continue;
            const cp_component *row = cp_unlisted_library(arena, name);
            cp_candidate *part =
                cp_candidate_new(survey, row, cp_join(arena, dir, name), library->source);
            if (!part || row->flags & CP_EXACT_FILE)
                continue;
            part->whole = library;
            part->variable = library->variable;
            cp_push(arena, &library->parts, part);
        }
    }
    cp_sort(&library->parts, 0, newest_first);
}

/* The library's name gives no release, and what lies beside it may be left over from another. Its
 * wheel's record decides, or else the newest that is sound. */
static void keep_one_release(cp_survey *survey, cp_candidate *library) {
    const cp_package *wheel = cp_wheel_of(survey, library);
    cp_version recorded = cp_version_parse(wheel ? wheel->version : NULL);
    cp_vector all = library->parts;
    library->parts = (cp_vector){0};
    CP_EACH(cp_candidate, part, &all) {
        if (wheel ? cp_version_compare(cp_file_name_version(cp_basename(part->path)), recorded) == 0
                  : part_index + 1 == all.count ||
                        !cp_inspect(survey, CUPATH_LIB, part->file)->flaw) {
            cp_push(survey->arena, &library->parts, part);
            return;
        }
    }
}

const cp_vector *cp_parts_of(cp_survey *survey, cp_candidate *library) {
    if (library->has_parts || !library->component->parts)
        return &library->parts;
    library->has_parts = true;
    cp_version wanted = version_of_parts(survey, library);
    collect(survey, library, cp_parent(survey->arena, library->file), wanted);
    if (!library->parts.count)
        collect(survey, library,
                cp_parent(survey->arena, cp_disk_link_target(survey->machine, library->file)),
                wanted);
    if (library->parts.count && wanted.count < digits_in_part_names(library))
        keep_one_release(survey, library);
    return &library->parts;
}

const char *cp_missing_part(cp_survey *survey, cp_candidate *library) {
    const char *prefixes = library->component->required_parts, *problem = NULL;
    if (!prefixes)
        return NULL;
    CP_EACH(cp_candidate, part, cp_parts_of(survey, library)) {
        if (!cp_is_required_part(survey, part))
            continue;
        if (cp_is_usable(survey, part))
            return NULL;
        library->lacking_foreign = part->lacking_foreign;
        problem = cp_phrase(survey->arena, "its part %s cannot work: %s", cp_basename(part->path),
                            part->reason);
    }
    if (problem)
        return problem;
    cp_version wanted = version_of_parts(survey, library);
    const cp_package *wheel = cp_wheel_of(survey, library);
    if (wheel && wanted.count < digits_in_part_names(library))
        wanted = cp_version_cut(cp_version_parse(wheel->version), digits_in_part_names(library));
    return cp_phrase(survey->arena, "its part %s is not beside it",
                     cp_part_file_name(survey->arena, cp_next_field(survey->arena, &prefixes, " "),
                                       wanted, wanted.count >= digits_in_part_names(library)));
}
