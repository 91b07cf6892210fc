#include "records.h"

void record_explanation(record_writer *writer, const cupath_explanation *explanation) {
    const char *place;
    const cupath_hit *hit;
    cupath_source source;
    record_open(writer, NULL, "Explanation");
    record_known_number(writer, "cuda", cupath_explanation_cuda(explanation));
    record_text(writer, "evidence", cupath_explanation_evidence(explanation));
    record_open_list(writer, "places");
    for (size_t i = 0; (place = cupath_explanation_place(explanation, i, &source)); i++) {
        record_open(writer, NULL, "Place");
        record_text(writer, "path", place);
        record_text(writer, "source", cupath_source_name(source));
        record_close(writer);
    }
    record_close(writer);
    record_open_map(writer, "unreachable");
    const char *reason;
    for (size_t i = 0; (place = cupath_explanation_unreachable(explanation, i, &reason)); i++)
        record_text(writer, place, reason);
    record_close(writer);
    record_open_list(writer, "candidates");
    for (size_t i = 0; (hit = cupath_explanation_candidate(explanation, i)); i++)
        record_hit(writer, NULL, hit);
    record_close(writer);
    record_text(writer, "failure", cupath_explanation_failure(explanation));
    record_close(writer);
}
