#include "command.h"
#include "terminal.h"
#include "text.h"

#include <stdlib.h>

enum {
    HELP_WIDTH = 80,
    TERM_WIDTH = 22
};

static void heading(const cli_terminal *out, const char *text) {
    putchar('\n');
    cli_put(out, CLI_BOLD, text);
    putchar('\n');
}

static void entry(const cli_terminal *out, const char *name, const char *operands,
                  const char *meaning) {
    char *term = cli_format("  %s %s", name, operands ? operands : "");
    size_t width = cli_put(out, CLI_PLAIN, term);
    free(term);
    if (width >= TERM_WIDTH) {
        putchar('\n');
        width = 0;
    }
    cli_pad(out, TERM_WIDTH - width);
    cli_wrap(out, TERM_WIDTH, TERM_WIDTH, meaning);
}

static void option_entries(const cli_terminal *out, const cli_option *options) {
    for (; options && options->name; options++)
        entry(out, options->name, options->value, options->help);
}

static void source_names(const cli_terminal *out) {
    char *names = cli_format("  %s", cupath_source_name(CUPATH_SOURCE_LOADED));
    /* Only a C program has directories of its own. */
    for (int source = 1; source <= CUPATH_SOURCE_STANDARD; source++) {
        char *longer = cli_format("%s, %s", names, cupath_source_name((cupath_source)source));
        free(names);
        names = longer;
    }
    cli_wrap(out, 0, 0, names);
    free(names);
}

void cli_help(const cli_command *command) {
    cli_terminal out = cli_terminal_of(stdout);
    if (out.width > HELP_WIDTH)
        out.width = HELP_WIDTH;
    cli_put(&out, CLI_BOLD, "Usage:");
    if (command) {
        printf(" cupath %s [OPTION...]%s%s\n\n", command->name, command->operands ? " " : "",
               command->operands ? command->operands : "");
        cli_wrap(&out, 0, 0, command->description);
    } else {
        printf(" cupath [OPTION...] [COMMAND]\n\n");
        cli_wrap(
            &out, 0, 0,
            "Say whether programs will run on a GPU, and find and load NVIDIA's CUDA components.");
        heading(&out, "Commands:");
        for (size_t i = 0; cli_commands[i]; i++)
            entry(&out, cli_commands[i]->name, cli_commands[i]->operands, cli_commands[i]->summary);
    }
    heading(&out, "Options:");
    option_entries(&out, command ? command->options : NULL);
    option_entries(&out, cli_common_options);
    heading(&out, "Sources, in search order:");
    source_names(&out);
    putchar('\n');
    cli_wrap(&out, 0, 0,
             "Exit status: 0 fine, 1 not found, not ready or a problem found, 2 wrong usage.");
}
