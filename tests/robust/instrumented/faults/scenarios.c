#include "faults.h"

#include <string.h>

static const char *shown(const char *text) {
    return text ? text : "-";
}

/* NOLINTNEXTLINE(misc-no-recursion): dependencies have no cycles. */
static void print_hit(FILE *out, const cupath_hit *hit) {
    fprintf(out, "%s %s %s %s %d %s\n", cupath_hit_path(hit), shown(cupath_hit_variable(hit)),
            cupath_source_name(cupath_hit_source(hit)), shown(cupath_hit_version(hit)),
            cupath_hit_cuda(hit), cupath_hit_reason(hit));
    for (size_t index = 0; cupath_hit_dependency(hit, index); index++)
        print_hit(out, cupath_hit_dependency(hit, index));
}

static void print_report(FILE *out, const cupath_report *report) {
    const cupath_finding *finding;
    for (size_t index = 0; (finding = cupath_report_finding(report, index)) != NULL; index++)
        fprintf(out, "%s %s %s %s\n", cupath_finding_code(finding), cupath_finding_message(finding),
                shown(cupath_finding_path(finding, 0)), shown(cupath_finding_fix(finding)));
}

static cupath_status finish_hit(FILE *out, cupath_status status, cupath_hit *hit, char **error) {
    if (hit)
        status = cupath_hit_read(hit, error);
    is_armed = false;
    if (!status)
        print_hit(out, hit);
    cupath_hit_free(hit);
    return status;
}

static cupath_status find(cupath_context *context, cupath_kind kind, const char *name, FILE *out,
                          char **error) {
    cupath_hit *hit;
    cupath_status status = cupath_find(context, kind, name, NULL, &hit, error);
    return finish_hit(out, status, hit, error);
}

#define SCENARIO(name) static cupath_status name(cupath_context *context, FILE *out, char **error)

SCENARIO(find_library) {
    return find(context, CUPATH_LIB, "nvrtc", out, error);
}

SCENARIO(find_headers) {
    return find(context, CUPATH_HEADER, "cudart", out, error);
}

SCENARIO(miss) {
    return find(context, CUPATH_LIB, "nccl", out, error);
}

SCENARIO(misspell) {
    return find(context, CUPATH_TOOL, "nvc", out, error);
}

SCENARIO(new_context) {
    cupath_options options = {
        .size = sizeof options, .cuda = "12", .sources = "wheel", .python = "/venv"};
    cupath_status status = cupath_context_new(&options, &context, error);
    is_armed = false;
    if (!status)
        status = find_library(context, out, error);
    cupath_context_free(context);
    return status;
}

SCENARIO(load) {
    cupath_hit *hit;
    cupath_status status = cupath_load(context, "cusparse", &hit, error);
    return finish_hit(out, status, hit, error);
}

SCENARIO(list) {
    cupath_list *hits;
    cupath_status status = cupath_find_all(context, &hits, error);
    is_armed = false;
    for (size_t index = 0; hits && cupath_list_at(hits, index); index++)
        print_hit(out, cupath_list_at(hits, index));
    cupath_list_free(hits);
    return status;
}

SCENARIO(explain) {
    cupath_explanation *record;
    cupath_status status = cupath_explain(context, CUPATH_LIB, "cusparse", NULL, &record, error);
    for (size_t index = 0; record && cupath_explanation_candidate(record, index); index++)
        print_hit(out, cupath_explanation_candidate(record, index));
    for (size_t index = 0; record && cupath_explanation_place(record, index, NULL); index++)
        fprintf(out, "%s\n", cupath_explanation_place(record, index, NULL));
    cupath_explanation_free(record);
    return status;
}

SCENARIO(doctor) {
    cupath_diagnosis *diagnosis;
    cupath_status status = cupath_doctor(context, &diagnosis, error);
    if (!status)
        status = cupath_diagnosis_add_probe(diagnosis, 0, NULL, true, error);
    is_armed = false;
    if (!status)
        print_report(out, cupath_diagnosis_report(diagnosis));
    for (size_t index = 0; !status && cupath_diagnosis_component(diagnosis, index); index++)
        print_hit(out, cupath_diagnosis_component(diagnosis, index));
    cupath_diagnosis_free(diagnosis);
    return status;
}

SCENARIO(check) {
    cupath_forecast *forecast;
    cupath_status status =
        cupath_check(context, (const char *[]){"/app", NULL}, NULL, NULL, &forecast, error);
    if (forecast) {
        fprintf(out, "%zu files\n", cupath_forecast_count(forecast));
        print_report(out, cupath_forecast_report(forecast));
    }
    cupath_forecast_free(forecast);
    return status;
}

/* The reader has an allocator of its own, so this fails the library's calls around it. */
SCENARIO(archives) {
    const char *paths[] = {"/dist/ops-1-py3-none-any.whl", "/dist/ops-1-h0_0.conda", "/k.ptx",
                           NULL};
    cupath_options options = {
        .size = sizeof options, .root = "/image", .gpu = "4090", .driver = "550"};
    cupath_context *image = NULL;
    cupath_forecast *alone = NULL, *against = NULL;
    cupath_diagnosis *diagnosis = NULL;
    cupath_status status = cupath_check(context, paths, NULL, NULL, &alone, error);
    status = status ? status : cupath_context_new(&options, &image, error);
    status = status ? status : cupath_check(image, paths, NULL, NULL, &against, error);
    status = status ? status : cupath_doctor(image, &diagnosis, error);
    is_armed = false;
    if (!status) {
        print_report(out, cupath_forecast_report(alone));
        print_report(out, cupath_forecast_report(against));
        print_report(out, cupath_diagnosis_report(diagnosis));
    }
    cupath_forecast_free(alone);
    cupath_forecast_free(against);
    cupath_diagnosis_free(diagnosis);
    cupath_context_free(image);
    return status;
}

static void print_gate(FILE *out, const cupath_report *report) {
    const char *name, *verdict;
    print_report(out, report);
    for (size_t node = 0; cupath_report_node(report, node); node++) {
        for (size_t row = 0; (verdict = cupath_report_verdict(report, node, row, &name)); row++)
            fprintf(out, "%s %s %s\n", cupath_report_node(report, node), name, verdict);
    }
    fprintf(out, "%d %s\n", cupath_report_ok(report), shown(cupath_report_shortfall(report)));
}

static cupath_status new_fleet(cupath_context **fleet, char **error) {
    const char *nodes[] = {"H100@595", "V100@535", "A100@595", "/node.lock", "H100@595", NULL};
    cupath_options options = {
        .size = sizeof options, .nodes = nodes, .ignore = (const char *[]){"jax,no-driver", NULL}};
    return cupath_context_new(&options, fleet, error);
}

SCENARIO(fleet) {
    cupath_diagnosis *diagnosis = NULL;
    cupath_forecast *forecast = NULL;
    const char *names[] = {"torch", NULL};
    cupath_status status = new_fleet(&context, error);
    status = status ? status : cupath_doctor(context, &diagnosis, error);
    status = status ? status : cupath_check(context, names, NULL, NULL, &forecast, error);
    is_armed = false;
    if (!status) {
        print_gate(out, cupath_diagnosis_report(diagnosis));
        print_gate(out, cupath_forecast_report(forecast));
    }
    cupath_diagnosis_free(diagnosis);
    cupath_forecast_free(forecast);
    cupath_context_free(context);
    return status;
}

SCENARIO(requirements) {
    static const char input[] = "torchvision\n";
    const char *paths[] = {"/list.txt", "-", NULL};
    cupath_forecast *forecast = NULL;
    cupath_status status = new_fleet(&context, error);
    if (!status)
        status = cupath_check_requirements(context, paths, input, strlen(input), &forecast, error);
    is_armed = false;
    if (!status)
        print_gate(out, cupath_forecast_report(forecast));
    cupath_forecast_free(forecast);
    cupath_context_free(context);
    return status;
}

SCENARIO(freeze) {
    char *lock;
    cupath_status status = cupath_freeze(context, &lock, error);
    fputs(lock ? lock : "", out);
    cupath_string_free(lock);
    return status;
}

SCENARIO(verify) {
    cupath_comparison *comparison;
    cupath_status status = cupath_verify(context, "/cuda.lock", &comparison, error);
    if (comparison)
        print_report(out, cupath_comparison_report(comparison));
    cupath_comparison_free(comparison);
    return status;
}

static void print_record(FILE *out, const char *dir, const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", dir, name);
    FILE *file = fopen(path, "r");
    for (int byte; file && (byte = getc(file)) != EOF;)
        putc(byte, out);
    if (file)
        fclose(file);
}

SCENARIO(make_view) {
    cupath_view *view;
    cupath_status status = cupath_view_make(context, "/tmp/views/cuda", &view, error);
    if (view)
        print_record(out, cupath_view_path(view), ".cupath-view/current/.cupath-manifest");
    cupath_view_free(view);
    return status;
}

/* After a failure in the home directory the same view is made in another cache. */
SCENARIO(cached_view) {
    cupath_view *view;
    char *script = NULL;
    const char *command[] = {"/app/main", NULL};
    cupath_status status = cupath_view_for_command(context, command, &view, error);
    if (!status)
        status = cupath_view_script(view, "sh", &script, error);
    if (script) {
        fprintf(out, "%s\n", strrchr(cupath_view_path(view), '/'));
        print_record(out, cupath_view_path(view), ".cupath-manifest");
    }
    cupath_string_free(script);
    cupath_view_free(view);
    return status;
}

SCENARIO(bundle) {
    cupath_bundle *made;
    cupath_status status = cupath_bundle_make(
        context, "/tmp/bundles/lib", (const char *[]){"/app/main", NULL}, NULL, NULL, &made, error);
    if (made)
        print_record(out, cupath_bundle_path(made), ".cupath-bundle");
    cupath_bundle_free(made);
    return status;
}

const scenario *scenario_named(const char *name) {
#define ROW(function, directory)                                                                   \
    { #function, function, directory }
    static const scenario all[] = {
        ROW(find_library, NULL),
        ROW(find_headers, NULL),
        ROW(miss, NULL),
        ROW(misspell, NULL),
        ROW(new_context, NULL),
        ROW(load, NULL),
        ROW(list, NULL),
        ROW(explain, NULL),
        ROW(doctor, NULL),
        ROW(check, NULL),
        ROW(archives, NULL),
        ROW(fleet, NULL),
        ROW(requirements, NULL),
        ROW(freeze, NULL),
        ROW(verify, NULL),
        ROW(make_view, "/tmp/views"),
        ROW(bundle, "/tmp/bundles"),
        ROW(cached_view, "/home/user/.cache"),
    };
    for (size_t index = 0; index < sizeof all / sizeof *all; index++) {
        if (strcmp(all[index].name, name) == 0)
            return &all[index];
    }
    return NULL;
}
