#include "hit.h"
#include "table.h"

static void print_json(const cupath_list *list) {
    record_writer json = {0};
    const cupath_hit *hit;
    record_open_map(&json, NULL);
    record_open_list(&json, "components");
    for (size_t i = 0; (hit = cupath_list_at(list, i)); i++) {
        record_hit(&json, NULL, hit);
    }
    record_close(&json);
    record_close(&json);
}

static void print_table(const cupath_list *list) {
    static const char *const headings[] = {"KIND", "NAME", "VERSION", "CUDA", "SOURCE", "PATH"};
    cli_table table = {.columns = sizeof headings / sizeof *headings};
    for (size_t i = 0; i < table.columns; i++)
        cli_table_add(&table, CLI_DIM, headings[i]);
    const cupath_hit *hit;
    for (size_t i = 0; (hit = cupath_list_at(list, i)); i++) {
        char cuda[16];
        snprintf(cuda, sizeof cuda, "%d", cupath_hit_cuda(hit));
        cli_table_add(&table, CLI_PLAIN, cupath_kind_name(cupath_hit_kind(hit)));
        cli_table_add(&table, CLI_BOLD, cupath_hit_name(hit));
        cli_table_add(&table, CLI_PLAIN, cupath_hit_version(hit));
        cli_table_add(&table, CLI_PLAIN, cupath_hit_cuda(hit) ? cuda : NULL);
        cli_table_add(&table, CLI_PLAIN, cupath_source_name(cupath_hit_source(hit)));
        cli_table_add(&table, CLI_PLAIN, cupath_hit_path(hit));
    }
    cli_terminal out = cli_terminal_of(stdout);
    cli_table_print(&table, &out);
}

static int run(const cli_call *call) {
    cupath_list *list;
    char *error;
    cupath_status status = cupath_find_all(call->context, &list, &error);
    if (status != CUPATH_OK)
        return cli_fail(status, error);
    if (call->json)
        print_json(list);
    else if (cupath_list_at(list, 0))
        print_table(list);
    else
        cli_error("no CUDA component was found; 'cupath explain lib cudart' shows where it looked");
    cupath_list_free(list);
    return CLI_FINE;
}

const cli_command cli_list_command = {
    .name = "list",
    .summary = "Show every component found.",
    .description = "Show the chosen copy of every component that has a usable one.",
    .run = run,
};
