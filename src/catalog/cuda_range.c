#include "catalog/cuda_range.h"

#include "base/message.h"
#include "base/text.h"

enum {
    OLDEST = 9
};

/* Reads 12, 12.4, 12.x, cuda12, CUDA 12 and wheel tags such as cu128. A tag names a build of some
 * framework, which any release of its major serves. */
static cp_version read_version(const char *text) {
    text += strspn(text, " ");
    const char *number = cp_after_any_case(text, "cuda");
    number = number ? number : cp_after_any_case(text, "cu");
    bool is_tag = number != NULL;
    number = number ? number + strspn(number, " -") : text;
    cp_version version = cp_version_parse(number);
    if (is_tag && version.count == 1 && version.number[0] >= 10 * OLDEST)
        version.number[0] /= 10;
    const char *rest = number + strspn(number, "0123456789.");
    bool is_whole = !*rest || cp_equal_any_case(rest, "x") || cp_equal(rest, "*");
    return is_whole && version.count && version.number[0] >= OLDEST &&
                   version.number[0] < CP_MAJOR_LIMIT
               ? cp_version_cut(version, 2)
               : (cp_version){0};
}

cp_cuda_range cp_parse_cuda_range(cp_arena *arena, const char *text, const char *origin) {
    cp_cuda_range range = {.refused = UINT64_MAX};
    const char *least = cp_after(text, ">=");
    cp_vector majors = {0};
    bool is_valid = true;
    if (least) {
        range.least = read_version(least);
        range.refused = ((uint64_t)1 << range.least.number[0]) - 1;
        range.text = cp_concat(arena, ">=", cp_version_text(arena, range.least), "");
        is_valid = range.least.count > 0;
    }
    const char *list = least ? NULL : text;
    CP_EACH_FIELD(arena, item, list, ",") {
        cp_version version = read_version(cp_trim(arena, item));
        if (version.count > 1)
            cp_fail(arena, CUPATH_BAD_ARGUMENT,
                    cp_phrase(arena, "%s cannot pick one minor version: use %d or '>=%s', not '%s'",
                              origin, version.number[0], cp_version_text(arena, version), text));
        is_valid &= version.count > 0;
        range.refused &= ~((uint64_t)1 << version.number[0]);
        cp_push_unique(arena, &majors, cp_version_text(arena, version));
        range.text = cp_join_all(arena, &majors, ",");
    }
    if (!is_valid || !range.text)
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena,
                          "%s takes a CUDA major such as 12, a list such as 12,13 or a least "
                          "version such as '>=12.4', not '%s'",
                          origin, text));
    return range;
}

bool cp_range_has_major(const cp_cuda_range *range, int major) {
    return major < CP_MAJOR_LIMIT ? !(range->refused >> major & 1)
                                  : !range->text || range->least.count;
}

int cp_only_major(const cp_cuda_range *range) {
    return range->text && !strpbrk(range->text, ",>") ? cp_version_parse(range->text).number[0] : 0;
}
