#include "records.h"

void record_gate(record_writer *writer, const cupath_report *report) {
    const char *node, *name, *verdict;
    record_open_list(writer, "nodes");
    for (size_t i = 0; (node = cupath_report_node(report, i)); i++) {
        record_open(writer, NULL, "NodeVerdicts");
        record_text(writer, "name", node);
        record_open_map(writer, "verdicts");
        for (size_t row = 0; (verdict = cupath_report_verdict(report, i, row, &name)); row++)
            record_text(writer, name, verdict);
        record_close(writer);
        record_close(writer);
    }
    record_close(writer);
    record_text(writer, "shortfall", cupath_report_shortfall(report));
    if (record_is_json)
        record_flag(writer, "ok", cupath_report_ok(report));
}
