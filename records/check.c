#include "records.h"

#include <stdio.h>

static void record_gpu(record_writer *writer, int gpu, cupath_gpu_fit fit) {
    char name[16];
    snprintf(name, sizeof name, "sm_%d", gpu);
    record_open(writer, NULL, "GpuFit");
    record_text(writer, "gpu", name);
    record_text(writer, "fit", cupath_gpu_fit_name(fit));
    record_close(writer);
}

/* The fields that a node and a summary share. One of the two is NULL. */
static void record_kernels(record_writer *writer, const cupath_node *node,
                           const cupath_summary *summary) {
    const char *target;
    size_t count = 0;
    for (;
         (target = node ? cupath_node_target(node, count) : cupath_summary_target(summary, count));
         count++) {
        if (!count)
            record_open_list(writer, "gpu_code");
        record_text(writer, NULL, target);
    }
    if (count)
        record_close(writer);
    else
        record_text(writer, "gpu_code", NULL);
    cupath_gpu_fit fit;
    int gpu;
    record_open_list(writer, "gpus");
    for (size_t i = 0;
         (gpu = node ? cupath_node_gpu(node, i, &fit) : cupath_summary_gpu(summary, i, &fit)); i++)
        record_gpu(writer, gpu, fit);
    record_close(writer);
}

static void record_summary(record_writer *writer, const cupath_summary *summary) {
    record_open(writer, NULL, "Summary");
    record_text(writer, "name", cupath_summary_name(summary));
    record_text(writer, "verdict", cupath_summary_verdict(summary));
    record_text(writer, "reason", cupath_summary_reason(summary));
    record_text(writer, "remark", cupath_summary_remark(summary));
    record_known_number(writer, "cuda", cupath_summary_cuda(summary));
    record_known_number(writer, "oldest_driver", cupath_summary_oldest_driver(summary));
    record_kernels(writer, NULL, summary);
    record_close(writer);
}

static void record_node(record_writer *writer, const cupath_node *node) {
    const cupath_node *child;
    record_open(writer, NULL, "Node");
    record_text(writer, "name", cupath_node_name(node));
    record_text(writer, "path", cupath_node_path(node));
    record_text(writer, "route", cupath_node_route(node));
    record_text(writer, "problem", cupath_node_problem(node));
    record_text(writer, "severity",
                cupath_node_problem(node) ? cupath_severity_name(cupath_node_severity(node))
                                          : NULL);
    record_known_number(writer, "static_runtime", cupath_node_static_runtime(node));
    record_kernels(writer, node, NULL);
    record_open_list(writer, "dependencies");
    for (size_t i = 0; (child = cupath_node_dependency(node, i)); i++)
        record_node(writer, child);
    record_close(writer);
    record_close(writer);
}

void record_forecast(record_writer *writer, const cupath_forecast *forecast) {
    const cupath_node *file;
    const cupath_summary *summary;
    record_open(writer, NULL, "Forecast");
    record_number(writer, "checked", (long long)cupath_forecast_count(forecast));
    record_open_list(writer, "summaries");
    for (size_t i = 0; (summary = cupath_forecast_summary(forecast, i)); i++)
        record_summary(writer, summary);
    record_close(writer);
    record_open_list(writer, "files");
    for (size_t i = 0; (file = cupath_forecast_file(forecast, i)); i++)
        record_node(writer, file);
    record_close(writer);
    record_gate(writer, cupath_forecast_report(forecast));
    record_findings(writer, cupath_forecast_report(forecast));
    record_close(writer);
}
