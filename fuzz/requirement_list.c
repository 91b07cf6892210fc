/* A requirement list, in any of its encodings. */
#include "formats/requirement_list.h"
#include "formats/marker.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    const cp_marker_values values = {.python_version = "3.12", .sys_platform = "linux"};
    cp_requirement_list list = cp_requirement_list_read(given.arena, given.bytes, given.size);
    REQUIRE(!list.other_format || (list.export_command && !list.lines.count));
    size_t last = 1;
    CP_EACH(const cp_list_line, line, &list.lines) {
        REQUIRE(line->number >= last && line->number <= given.size);
        last = line->number;
        REQUIRE(line->kind == CP_LINE_PACKAGE ? *line->requirement.name : line->text != NULL);
        use_text(line->text);
        use_text(line->address);
        use_text(line->conda_build);
        use_texts(&line->askers);
        const cp_requirement *asked = &line->requirement;
        cp_specifier_allows(given.arena, &asked->clauses, "2.8.0+cu126");
        cp_specifiers_overlap(given.arena, &asked->clauses, &asked->clauses);
        REQUIRE(!asked->marker ||
                cp_marker_holds(given.arena, asked->marker, &values, "") <= CP_TRUE);
    }
}
