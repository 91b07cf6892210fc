#include "formats/c_headers.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    const char *macros = given.size % 2 ? "CUDART_VERSION/1000/10" : "MAJOR MINOR PATCH";
    cp_version version = cp_macros_version(given.arena, text_of(given), macros);
    REQUIRE(version.count <= 3);
    for (int index = 0; index < version.count; index++)
        REQUIRE(version.number[index] >= 0);
}
