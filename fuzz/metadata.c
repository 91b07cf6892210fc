/* A distribution's METADATA, with its requirements, specifiers and markers. */
#include "formats/metadata.h"
#include "formats/marker.h"
#include "support/fuzz.h"

static void use_requirement(cp_arena *arena, const cp_requirement *asked, const char *version) {
    const cp_marker_values values = {.python_version = "3.12", .sys_platform = "linux"};
    const cp_requirement *again = cp_requirement_parse(arena, cp_requirement_text(arena, asked));
    REQUIRE(again && strcmp(again->name, asked->name) == 0);
    REQUIRE(again->clauses.count == asked->clauses.count);
    cp_specifier_allows(arena, &asked->clauses, version);
    cp_specifiers_overlap(arena, &asked->clauses, &again->clauses);
    REQUIRE(!asked->marker || cp_marker_holds(arena, asked->marker, &values, "a") <= CP_TRUE);
}

void fuzz(sample given) {
    cp_metadata metadata;
    cp_pep440 version;
    cp_metadata_read(given.arena, text_of(given), &(cp_map){0}, &metadata);
    use_texts(&metadata.extras);
    const char *installed = metadata.version ? metadata.version : "1";
    REQUIRE(!cp_pep440_parse(installed, &version) || !cp_pep440_compare(&version, &version));
    CP_EACH(const cp_requirement, requirement, &metadata.requirements) {
        use_requirement(given.arena, requirement, installed);
    }
}
