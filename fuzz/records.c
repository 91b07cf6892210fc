/* A wheel's RECORD, and the names of wheels' and conda's records. */
#include "formats/records.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    const char *text = text_of(given), *rest = text;
    for (cp_record_row row; cp_record_next(given.arena, &rest, &row);)
        REQUIRE(strlen(row.path) < given.size && row.size >= -1);
    int number = 0;
    const char *version = cp_dist_info_version(given.arena, text, "nvidia-nccl-cu#", &number);
    REQUIRE(!version || (cp_is_digit(*version) && strstr(text, version) && number >= 0));
    REQUIRE(cp_conda_record_version(text, "cuda-nvrtc").count <= CP_VERSION_NUMBERS);
}
