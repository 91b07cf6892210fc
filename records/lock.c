#include "records.h"

void record_comparison(record_writer *writer, const cupath_comparison *comparison) {
    record_open(writer, NULL, "Comparison");
    record_text(writer, "host", cupath_comparison_host(comparison));
    if (cupath_comparison_rank(comparison) >= 0)
        record_number(writer, "rank", cupath_comparison_rank(comparison));
    else
        record_text(writer, "rank", NULL);
    record_findings(writer, cupath_comparison_report(comparison));
    record_close(writer);
}
