#include "codes.h"
#include "hit.h"
#include "text.h"

#include <stdlib.h>

enum {
    SOURCE_WIDTH = 16,
    VERDICT_WIDTH = 12
};

static const cupath_hit *chosen_in(const cupath_explanation *explanation) {
    const cupath_hit *hit;
    for (size_t i = 0; (hit = cupath_explanation_candidate(explanation, i)); i++) {
        if (cupath_hit_verdict(hit) == CUPATH_CHOSEN)
            break;
    }
    return hit;
}

static void print_evidence(const cli_terminal *out, const cupath_explanation *explanation) {
    int cuda = cupath_explanation_cuda(explanation);
    char *label =
        cuda ? cli_format("Prefers CUDA %d: ", cuda) : cli_format("Prefers no CUDA major: ");
    const char *evidence = cupath_explanation_evidence(explanation);
    cli_wrap(out, cli_put(out, CLI_BOLD, label), 2, evidence ? evidence : "no evidence");
    free(label);
}

/* A section's heading comes with its first row, so that an empty section leaves no trace. */
static void print_row(const cli_terminal *out, const char *heading, size_t index, cli_style style,
                      const char *label, size_t label_width, const char *path) {
    if (index == 0) {
        putchar('\n');
        cli_put(out, CLI_BOLD, heading);
        putchar('\n');
    }
    cli_pad(out, 2);
    size_t column = 2 + cli_put(out, style, label);
    size_t width = cli_width(path);
    if (label_width + width > out->width && 4 + width <= out->width)
        fputs("\n    ", stdout);
    else
        cli_pad(out, column < label_width ? label_width - column : 1);
    cli_put(out, CLI_PLAIN, path);
    putchar('\n');
}

static void print_candidate(const cli_terminal *out, size_t index, const cupath_hit *hit) {
    static const cli_style styles[] = {
        [CUPATH_CHOSEN] = CLI_GREEN, [CUPATH_SHADOWED] = CLI_YELLOW, [CUPATH_REJECTED] = CLI_RED};
    cupath_verdict verdict = cupath_hit_verdict(hit);
    print_row(out, "Candidates:", index, styles[verdict], cupath_verdict_name(verdict),
              VERDICT_WIDTH, cupath_hit_path(hit));
    char *summary = cli_hit_summary(hit);
    char *shown = cli_printable(summary);
    const char *reason = cupath_hit_reason(hit);
    char *text = cli_format("%s%s%s", shown, *reason ? ": " : "", reason);
    cli_pad(out, VERDICT_WIDTH);
    cli_wrap(out, VERDICT_WIDTH, VERDICT_WIDTH, text);
    free(text);
    cupath_string_free(shown);
    free(summary);
}

static void print_text(const cupath_explanation *explanation) {
    cli_terminal out = cli_terminal_of(stdout);
    print_evidence(&out, explanation);

    const char *place;
    cupath_source source;
    for (size_t i = 0; (place = cupath_explanation_place(explanation, i, &source)); i++)
        print_row(&out, "Looked in:", i, CLI_DIM, cupath_source_name(source), SOURCE_WIDTH, place);

    const char *reason;
    for (size_t i = 0; (place = cupath_explanation_unreachable(explanation, i, &reason)); i++) {
        char *text = cli_format("%s: %s", place, reason);
        print_row(&out, "Could not reach:", i, CLI_YELLOW, "skipped", VERDICT_WIDTH, text);
        free(text);
    }
    const cupath_hit *hit;
    for (size_t i = 0; (hit = cupath_explanation_candidate(explanation, i)); i++)
        print_candidate(&out, i, hit);

    hit = chosen_in(explanation);
    if (hit) {
        putchar('\n');
        cli_hit_tree(&out, hit);
    }
}

static int run(const cli_call *call) {
    cupath_kind kind;
    cupath_explanation *explanation;
    char *error;
    cupath_status status = cli_kind(call, &kind, &error);
    if (status == CUPATH_OK)
        status = cupath_explain(call->context, kind, call->operands[call->operand_count - 1],
                                cli_value(call, "--arch"), &explanation, &error);
    int exit_status;
    if (status == CUPATH_UNKNOWN_NAME && call->operand_count == 1 &&
        cli_explain_code(call->operands[0], call->json, &exit_status)) {
        cupath_string_free(error);
        return exit_status;
    }
    if (status != CUPATH_OK)
        return cli_fail(status, error);

    if (call->json)
        record_explanation(&(record_writer){0}, explanation);
    else
        print_text(explanation);
    const char *failure = cupath_explanation_failure(explanation);
    if (failure && !call->json) {
        putchar('\n');
        cli_error(cupath_explanation_advice(explanation));
    }
    exit_status = failure ? CLI_PROBLEM : CLI_FINE;
    cupath_explanation_free(explanation);
    return exit_status;
}

const cli_command cli_explain_command = {
    .name = "explain",
    .operands = "KIND NAME | CODE",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Show how a component was chosen, or what a finding means.",
    .description = "Show why find gives its answer: the evidence for the CUDA major, every place "
                   "searched, every candidate with its verdict, and the chosen library's "
                   "dependencies. For the CODE of a finding, say what it means, with an "
                   "example.\n\n" CLI_KIND_AND_NAME_HELP "\n\nExamples:\n"
                   "  cupath explain lib cusolver\n"
                   "  cupath explain package-wrong-gpu",
    .options = cli_component_options,
    .run = run,
};
