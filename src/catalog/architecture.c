#include "catalog/architecture.h"

#include "base/text.h"
#include "base/version.h"

const char *cp_parse_architecture(cp_arena *arena, const char *text) {
    const char *rest = cp_after_any_case(text, "compute");
    rest = rest ? rest : cp_after_any_case(text, "sm");
    rest = rest ? rest + (*rest == '_' || *rest == '-') : text;
    cp_version number = cp_version_parse(rest);
    const char *suffix = rest + strspn(rest, "0123456789.");
    char letter[] = {cp_lower(*suffix), '\0'};
    if (!number.count || number.count > 2 || number.number[1] > 9 || number.number[0] > 999 ||
        (*suffix && (suffix[1] || !strchr("af", *letter))))
        return NULL;
    int architecture =
        number.count == 2 ? number.number[0] * 10 + number.number[1] : number.number[0];
    return architecture >= 10 ? cp_format(arena, "%d%s", architecture, letter) : NULL;
}
