/* A record of conda-meta, with its match specifications. */
#include "formats/conda_match.h"
#include "formats/conda_record.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    cp_conda_record record;
    cp_conda_record_read(given.arena, text_of(given), &record);
    use_texts(&record.files);
    use_text(cp_conda_channel(given.arena, &record));
    CP_EACH(const char, text, &record.depends) {
        cp_conda_match match = cp_conda_match_parse(given.arena, text);
        REQUIRE(strlen(match.name) < given.size && *match.versions);
        cp_conda_versions_allow(given.arena, match.versions, record.version ? record.version : "1");
    }
}
