/* pyproject.toml, and Poetry's settings. */
#include "formats/toml.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    cp_vector entries = cp_toml_read(given.arena, text_of(given));
    REQUIRE(entries.count <= given.size);
    CP_EACH(const cp_toml_entry, entry, &entries) {
        REQUIRE(strlen(entry->value) <= given.size && strlen(entry->key) < 512);
    }
}
