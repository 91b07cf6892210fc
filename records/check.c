#include "records.h"

static void record_node(record_writer *writer, const cupath_node *node) {
    const cupath_node *child;
    record_open(writer, NULL, "Node");
    record_text(writer, "name", cupath_node_name(node));
    record_text(writer, "path", cupath_node_path(node));
    record_text(writer, "route", cupath_node_route(node));
    record_text(writer, "problem", cupath_node_problem(node));
    record_open_list(writer, "dependencies");
    for (size_t i = 0; (child = cupath_node_dependency(node, i)); i++)
        record_node(writer, child);
    record_close(writer);
    record_close(writer);
}

void record_forecast(record_writer *writer, const cupath_forecast *forecast) {
    const cupath_node *file;
    record_open(writer, NULL, "Forecast");
    record_number(writer, "checked", (long long)cupath_forecast_count(forecast));
    record_open_list(writer, "files");
    for (size_t i = 0; (file = cupath_forecast_file(forecast, i)); i++)
        record_node(writer, file);
    record_close(writer);
    record_findings(writer, cupath_forecast_report(forecast));
    record_close(writer);
}
