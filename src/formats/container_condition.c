#include "formats/container_condition.h"

#include "base/text.h"
#include "base/version.h"

/* Numbers that one lacks count as 0. */
static int compare_versions(const char *a, const char *b) {
    cp_version left = cp_version_parse(a), right = cp_version_parse(b);
    left.count = right.count = CP_VERSION_NUMBERS;
    return cp_version_compare(left, right);
}

static cp_condition_result test_comparison(cp_arena *arena, const char *text,
                                           const cp_container_host *host) {
    const struct {
        const char *name, *value;
    } facts[] = {{"brand", host->brand},
                 {"cuda", host->cuda},
                 {"driver", host->driver},
                 {"arch", host->arch}};
    size_t start = strcspn(text, "<>=!"), length = strspn(text + start, "<>=!"), index = 0;
    const char *name = cp_copy_n(arena, text, start),
               *relation = cp_copy_n(arena, text + start, length), *wanted = text + start + length;
    while (index < CP_COUNT(facts) && !cp_equal_any_case(facts[index].name, name))
        index++;
    bool is_brand = index == 0;
    if (index == CP_COUNT(facts) || !length || !*wanted ||
        !cp_is_among(relation, is_brand ? "= != !" : "= != ! < <= > >=") ||
        (!is_brand && (!cp_is_digit(*wanted) || wanted[strspn(wanted, "0123456789.")])))
        return CP_CONDITION_INVALID;
    const char *value = facts[index].value;
    if (!value)
        return CP_CONDITION_HOLDS;
    int order = is_brand ? !cp_equal_any_case(value, wanted) : compare_versions(value, wanted);
    bool holds = *relation == '!' ? order != 0
                                  : strchr(relation, order < 0   ? '<'
                                                     : order > 0 ? '>'
                                                                 : '=') != NULL;
    return holds ? CP_CONDITION_HOLDS : CP_CONDITION_FAILS;
}

cp_condition_result cp_test_condition(cp_arena *arena, const char *condition,
                                      const cp_container_host *host) {
    cp_condition_result result = CP_CONDITION_HOLDS;
    CP_EACH_WORD(arena, alternative, condition) {
        CP_EACH_FIELD(arena, comparison, alternative, ",") {
            if ((result = test_comparison(arena, comparison, host)) != CP_CONDITION_HOLDS)
                break;
        }
        if (result != CP_CONDITION_FAILS)
            break;
    }
    return result;
}
