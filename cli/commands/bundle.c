#include "command.h"
#include "json.h"
#include "meter.h"
#include "table.h"
#include "text.h"

#include <stdlib.h>

/* For free(). */
static char *size_text(uint64_t bytes) {
    return bytes >= 1000000000 ? cli_format("%.2f GB", (double)bytes / 1e9)
           : bytes >= 1000000  ? cli_format("%.1f MB", (double)bytes / 1e6)
                               : cli_format("%.0f kB", (double)bytes / 1e3);
}

static void show_progress(void *meter, size_t done, size_t total) {
    if (cli_meter_is_due(meter))
        cli_meter_show(meter,
                       cli_format("Copying: %zu of %zu MB", done / 1000000, total / 1000000));
}

static void print_text(const cupath_bundle *bundle) {
    cli_terminal out = cli_terminal_of(stdout);
    cli_table table = {.columns = 3};
    const char *text, *source;
    uint64_t bytes;
    size_t count = 0;
    for (; (text = cupath_bundle_library(bundle, count, &source, &bytes)); count++) {
        char *size = size_text(bytes);
        cli_table_add(&table, CLI_BOLD, text);
        cli_table_add(&table, CLI_PLAIN, size);
        cli_table_add(&table, CLI_DIM, source);
        free(size);
    }
    cli_table_print(&table, &out);
    char *size = size_text(cupath_bundle_size(bundle));
    char *summary =
        count ? cli_format("%zu %s, %s, in %s", count, count == 1 ? "library" : "libraries", size,
                           cupath_bundle_path(bundle))
              : cli_format("These files show no need for an NVIDIA library other than the driver.");
    cli_put(&out, CLI_PLAIN, summary);
    putchar('\n');
    free(summary);
    free(size);
    for (size_t i = 0; (text = cupath_bundle_removed(bundle, i)); i++) {
        char *line = cli_format("Removed %s, which is no longer needed.", text);
        cli_wrap(&out, 0, 0, line);
        free(line);
    }
    for (size_t i = 0; (text = cupath_bundle_note(bundle, i)); i++)
        cli_wrap(&out, 0, 0, text);
}

static int run(const cli_call *call) {
    cli_meter meter = cli_meter_start();
    cupath_bundle *bundle;
    char *error;
    cupath_status status = cupath_bundle_make(
        call->context, call->operands[0], (const char *const *)call->operands + 1,
        cli_is_terminal(stderr) ? show_progress : NULL, &meter, &bundle, &error);
    cli_meter_end(&meter);
    if (status != CUPATH_OK)
        return cli_fail(status, error);
    if (call->json)
        record_bundle(&(record_writer){0}, bundle);
    else
        print_text(bundle);
    cupath_bundle_free(bundle);
    return CLI_FINE;
}

const cli_command cli_bundle_command = {
    .name = "bundle",
    .operands = "DIR FILE|NAME...",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .summary = "Copy the NVIDIA libraries that programs need, to ship them.",
    .description =
        "Copy into DIR the NVIDIA libraries that each FILE, a program or a library, links "
        "or opens by name, with the parts that those open in turn. A NAME adds that library, "
        "for a program that loads it through libcupath. The driver is never "
        "copied. DIR can then be moved, or copied into an image. Only files that cupath "
        "made are replaced.\n\nExamples:\n"
        "  cupath bundle dist/lib dist/bin/serve\n"
        "  cupath bundle dist/cuda cudart cublas",
    .run = run,
};
