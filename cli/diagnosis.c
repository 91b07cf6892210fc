#include "diagnosis.h"

#include "findings.h"
#include "fleet.h"
#include "table.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum {
    LABEL_WIDTH = 8,
    INDENT = 2,
    GAP = 2,
    PASTED_WIDTH = 100, /* Where there is no terminal, the grid must still suit a bug report. */
    PRODUCT_FIELDS = 3,
    NARROWEST_REASON = 30,
    LONGEST_REPEAT = 40, /* A longer remark is not printed twice in a row. */
    MOST_ROWS = 8, /* Past this, the ready packages of a broken environment are only counted. */
    FIRST_ROWS = 3 /* These stay even so: the frameworks come first. */
};

/* Prints a labelled line of prose, and frees `text`. */
static void print_line(const cli_terminal *out, const char *label, char *text) {
    char *shown = cli_printable(text);
    cli_pad(out, LABEL_WIDTH - cli_put(out, CLI_BOLD, label));
    cli_wrap(out, LABEL_WIDTH, LABEL_WIDTH, shown);
    cupath_string_free(shown);
    free(text);
}

static void print_driver(const cli_terminal *out, const cupath_diagnosis *diagnosis) {
    const cupath_hit *driver = cupath_diagnosis_driver(diagnosis);
    const char *stated = driver ? NULL : cupath_diagnosis_driver_version(diagnosis);
    const char *version =
        driver || stated ? cupath_diagnosis_driver_version(diagnosis) : "not found";
    const char *kernel = cupath_diagnosis_kernel_module(diagnosis);
    bool shows_kernel = kernel && (!version || strcmp(kernel, version) != 0);
    char runs[32] = "";
    if (cupath_diagnosis_driver_cuda(diagnosis))
        snprintf(runs, sizeof runs, ", for CUDA %d and older",
                 cupath_diagnosis_driver_cuda(diagnosis));
    print_line(out, "Driver",
               cli_format("%s%s%s%s%s%s", version ? version : "version unknown", runs,
                          shows_kernel ? ", kernel module " : "", shows_kernel ? kernel : "",
                          driver   ? ": "
                          : stated ? ", as stated"
                                   : "",
                          driver ? cupath_hit_path(driver) : ""));
}

static void print_probe(const cli_terminal *out, const cupath_diagnosis *diagnosis) {
    if (cupath_diagnosis_probe(diagnosis))
        print_line(out, "Probe", cli_format("%s", cupath_diagnosis_probe(diagnosis)));
}

/* For free(); NULL past the last GPU. */
static char *gpu_name(const cupath_diagnosis *diagnosis, size_t index) {
    const char *model;
    int architecture;
    if (!cupath_diagnosis_gpu(diagnosis, index, &model, &architecture))
        return NULL;
    model = model ? model : "NVIDIA GPU";
    return architecture ? cli_format("%s (sm_%d)", model, architecture) : cli_format("%s", model);
}

static void print_gpus(const cli_terminal *out, const cupath_diagnosis *diagnosis) {
    char *name = gpu_name(diagnosis, 0);
    if (!name)
        print_line(out, "GPUs", cli_format("none seen"));
    for (size_t first = 0, end = 1; name; end++) {
        char *next = gpu_name(diagnosis, end);
        if (!next || strcmp(next, name) != 0) {
            print_line(out, first ? "" : "GPUs", cli_format("%zu x %s", end - first, name));
            first = end;
        }
        free(name);
        name = next;
    }
}

static void print_compiler(const cli_terminal *out, const cupath_diagnosis *diagnosis) {
    const char *reason;
    bool can_compile = cupath_diagnosis_can_compile(diagnosis, &reason, NULL);
    print_line(out, "Compile", cli_format("%s: %s", can_compile ? "yes" : "no", reason));
}

static void print_heading(const cli_terminal *out, const char *text) {
    fputc('\n', out->stream);
    cli_put(out, CLI_BOLD, text);
    fputc('\n', out->stream);
}

static void print_installations(const cli_terminal *out, const cupath_diagnosis *diagnosis) {
    cli_table table = {.columns = 3, .indent = INDENT};
    cupath_source source;
    const char *path, *version;
    for (size_t i = 0; (path = cupath_diagnosis_installation(diagnosis, i, &source, &version));
         i++) {
        cli_table_add(&table, CLI_PLAIN, version);
        cli_table_add(&table, CLI_DIM, cupath_source_name(source));
        cli_table_add(&table, CLI_PLAIN, path);
    }
    if (table.count)
        print_heading(out, "Installations");
    cli_table_print(&table, out);
}

static void add_product(cli_table *table, const cupath_hit *hit) {
    const char *mark = cupath_hit_kind(hit) == CUPATH_HEADER ? " (h)" : "";
    char *name = cli_format("%s%s", cupath_hit_name(hit), mark);
    cli_table_add(table, CLI_PLAIN, name);
    cli_table_add(table, CLI_PLAIN, cupath_hit_version(hit));
    cli_table_add(table, CLI_DIM, cupath_source_name(cupath_hit_source(hit)));
    free(name);
}

static size_t width_in(const cli_table *table, size_t columns) {
    size_t total = table->indent;
    for (size_t column = 0; column < columns; column++) {
        size_t widest = 0;
        for (size_t i = column; i < table->count; i += columns) {
            size_t width = cli_width(table->cells[i].text);
            widest = width > widest ? width : widest;
        }
        total += widest + (column ? GAP : 0);
    }
    return total;
}

/* As many products side by side as the width allows. */
static void print_products(const cli_terminal *out, const cupath_diagnosis *diagnosis) {
    cli_table list = {.columns = PRODUCT_FIELDS, .indent = INDENT};
    const cupath_hit *hit;
    bool has_headers = false;
    for (size_t i = 0; (hit = cupath_diagnosis_product(diagnosis, i)); i++) {
        add_product(&list, hit);
        has_headers |= cupath_hit_kind(hit) == CUPATH_HEADER;
    }
    if (!list.count)
        return;
    size_t room = out->width < PASTED_WIDTH ? out->width : PASTED_WIDTH;
    while (list.columns < list.count && width_in(&list, list.columns + PRODUCT_FIELDS) <= room)
        list.columns += PRODUCT_FIELDS;
    print_heading(out, has_headers ? "Will use (h: headers)" : "Will use");
    cli_table_print(&list, out);
}

/* The GPUs and the driver in one line, as the packages' verdicts take them. */
static void print_hardware(const cli_terminal *out, const cupath_diagnosis *diagnosis) {
    const char *version = cupath_diagnosis_driver_version(diagnosis);
    const char *release = cupath_diagnosis_driver_release(diagnosis);
    char *name = gpu_name(diagnosis, 0), *line = cli_format("%s", name ? "" : "none seen, ");
    for (size_t first = 0, end = 1; name; end++) {
        char *next = gpu_name(diagnosis, end), *start = line;
        if (!next || strcmp(next, name) != 0) {
            line = end - first > 1 ? cli_format("%s%zu x %s, ", start, end - first, name)
                                   : cli_format("%s%s, ", start, name);
            first = end;
            free(start);
        }
        free(name);
        name = next;
    }
    const char *driver = version                              ? "driver "
                         : cupath_diagnosis_driver(diagnosis) ? "driver of unknown version"
                                                              : "no driver";
    print_line(out, "GPU",
               cli_format("%s%s%s%s%s%s", line, driver, version ? version : "",
                          release ? " (CUDA " : "", release ? release : "", release ? ")" : ""));
    free(line);
}

static size_t at_least(size_t width, const char *text) {
    return cli_width(text) > width ? cli_width(text) : width;
}

static void put_cell(const cli_terminal *out, cli_style style, const char *text, size_t width) {
    char *shown = cli_printable(text);
    size_t used = cli_put(out, style, shown);
    cli_pad(out, used < width ? width - used : 0);
    cupath_string_free(shown);
}

static bool is_counted_only(const cupath_package *package, size_t index, bool is_crowded) {
    return is_crowded && index >= FIRST_ROWS &&
           cupath_package_readiness(package) == CUPATH_PACKAGE_READY;
}

/* The remark wraps in its own column, or starts a line where that would be narrow. */
static void print_packages(const cli_terminal *out, const cupath_diagnosis *diagnosis,
                           bool is_verbose) {
    const cupath_report *report = cupath_diagnosis_report(diagnosis);
    bool is_crowded =
        !is_verbose && cupath_diagnosis_package(diagnosis, MOST_ROWS) &&
        cupath_report_count(report, CUPATH_ERROR) + cupath_report_count(report, CUPATH_WARNING) > 0;
    const cupath_package *package;
    size_t name = 0, version = 0, build = 1, verdict = 0, counted = 0;
    for (size_t i = 0; (package = cupath_diagnosis_package(diagnosis, i)); i++) {
        if (is_counted_only(package, i, is_crowded)) {
            counted++;
            continue;
        }
        const char *cuda = cupath_package_cuda(package);
        name = at_least(name, cupath_package_name(package));
        version = at_least(version, cupath_package_version(package));
        build =
            cuda && strlen("CUDA ") + strlen(cuda) > build ? strlen("CUDA ") + strlen(cuda) : build;
        verdict = at_least(verdict, cupath_readiness_name(cupath_package_readiness(package)));
    }
    size_t column = name + GAP + version + GAP + build + GAP + verdict + GAP;
    const char *above = "";
    for (size_t i = 0; (package = cupath_diagnosis_package(diagnosis, i)); i++) {
        if (is_counted_only(package, i, is_crowded))
            continue;
        const char *cuda = cupath_package_cuda(package), *remark = cupath_package_remark(package);
        bool is_repeat = cli_width(remark) > LONGEST_REPEAT && strcmp(remark, above) == 0;
        above = remark;
        remark = is_repeat ? "as above" : remark;
        char *label = cuda ? cli_format("CUDA %s", cuda) : cli_format("-");
        const char *word = cupath_readiness_name(cupath_package_readiness(package));
        size_t room = cli_width(remark) < NARROWEST_REASON ? cli_width(remark) : NARROWEST_REASON;
        bool is_beside = *remark && column + room <= out->width;
        put_cell(out, CLI_BOLD, cupath_package_name(package), name + GAP);
        put_cell(out, CLI_PLAIN, cupath_package_version(package), version + GAP);
        put_cell(out, CLI_PLAIN, label, build + GAP);
        put_cell(out, cli_verdict_style(word), word, is_beside ? verdict + GAP : 0);
        free(label);
        if (!is_beside)
            fputc('\n', out->stream);
        if (*remark && !is_beside)
            cli_pad(out, INDENT);
        if (*remark)
            cli_wrap(out, is_beside ? column : INDENT, is_beside ? column : INDENT, remark);
    }
    if (counted)
        fprintf(out->stream, "%zu more %s ready: --verbose shows all.\n", counted,
                counted == 1 ? "is" : "are");
}

static void print_python(const cli_terminal *out, const cupath_diagnosis *diagnosis) {
    const char *python = cupath_diagnosis_python(diagnosis);
    print_line(out, "Python", cli_format("%s", python ? python : "none"));
}

static void print_fleet(const cli_terminal *out, const cupath_diagnosis *diagnosis) {
    const cupath_package *package;
    cli_fleet_print(out, cupath_diagnosis_report(diagnosis));
    for (size_t i = 0; (package = cupath_diagnosis_package(diagnosis, i)); i++) {
        if (cupath_package_readiness(package) == CUPATH_PACKAGE_UNKNOWN)
            cli_fleet_print_doubt(out, cupath_package_name(package),
                                  cupath_package_remark(package));
    }
}

/* `is_alone` if nothing above it has named the GPUs and the interpreter. */
static void print_inventory(const cli_terminal *out, const cupath_diagnosis *diagnosis,
                            bool is_alone) {
    const char *evidence = cupath_diagnosis_evidence(diagnosis);
    int cuda = cupath_diagnosis_cuda(diagnosis);
    print_line(out, "cupath", cli_format("%s", cupath_version()));
    print_driver(out, diagnosis);
    if (is_alone) {
        print_probe(out, diagnosis);
        print_gpus(out, diagnosis);
        print_python(out, diagnosis);
    }
    print_line(out, "CUDA",
               cuda ? cli_format("%d: %s", cuda, evidence) : cli_format("none: %s", evidence));
    print_compiler(out, diagnosis);
    print_installations(out, diagnosis);
    print_products(out, diagnosis);
}

void cli_diagnosis_print(const cli_terminal *out, const cupath_diagnosis *diagnosis,
                         bool is_verbose) {
    const cupath_report *report = cupath_diagnosis_report(diagnosis);
    bool has_packages = cupath_diagnosis_package(diagnosis, 0) != NULL;
    if (cli_is_fleet(report)) {
        print_python(out, diagnosis);
        if (has_packages)
            fputc('\n', out->stream);
        print_fleet(out, diagnosis);
    } else if (has_packages) {
        print_hardware(out, diagnosis);
        print_probe(out, diagnosis);
        print_python(out, diagnosis);
        fputc('\n', out->stream);
        print_packages(out, diagnosis, is_verbose);
    } else {
        print_inventory(out, diagnosis, true);
    }
    fputc('\n', out->stream);
    cli_findings_print(out, report);
    if (is_verbose && (has_packages || cli_is_fleet(report))) {
        if (cupath_report_finding(report, 0))
            fputc('\n', out->stream);
        print_inventory(out, diagnosis, false);
        fputc('\n', out->stream);
    }
    cli_findings_total(out, report);
}
