/* The command line, in getopt_long's syntax. That function itself is missing from MSVC. */
#include "base/nearest.h"
#include "command.h"
#include "terminal.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* The option whose name is the first `length` bytes of `word`. Offers the others to `nearest`. */
static const cli_option *option_in(const cli_option *options, const char *word, size_t length,
                                   cp_nearest *nearest) {
    for (; options && options->name; options++) {
        if (strncmp(options->name, word, length) == 0 && options->name[length] == '\0')
            return options;
        if (nearest)
            cp_nearest_offer(nearest, options->name);
    }
    return NULL;
}

/* Options may come before the command's name, so those of every command count here. */
static const cli_option *any_option(const char *word, size_t length, cp_nearest *nearest) {
    const cli_option *option = option_in(cli_common_options, word, length, nearest);
    for (size_t i = 0; !option && cli_commands[i]; i++)
        option = option_in(cli_commands[i]->options, word, length, nearest);
    return option;
}

const cli_option *cli_option_named(const char *word, size_t length) {
    return any_option(word, length, NULL);
}

const cli_command *cli_command_named(const char *word) {
    const cli_command *const *command = cli_commands;
    while (*command && strcmp((*command)->name, word) != 0)
        command++;
    return *command;
}

/* Takes the option at `words`, and returns how many words it spans, or 0 after reporting. */
static int take_option(cli_call *call, char **words) {
    const char *word = strcmp(words[0], "-h") == 0   ? "--help"
                       : strcmp(words[0], "-V") == 0 ? "--version"
                                                     : words[0];
    size_t length = strcspn(word, "=");
    const cli_option *option = cli_option_named(word, length);
    if (!option) {
        char *name = cli_format("%.*s", (int)length, word);
        cp_nearest nearest = {.word = name, .most_edits = 2};
        any_option(word, length, &nearest);
        cli_usage_error("unknown option", word, nearest.best);
        free(name);
        return 0;
    }
    bool attached = word[length] == '=';
    bool detached = option->value && !attached && words[1] && strncmp(words[1], "--", 2) != 0;
    const char *value = attached ? word + length + 1 : detached ? words[1] : "";
    if (option->value ? *value == '\0' : attached) {
        cli_usage_error(option->value ? "a value is missing for" : "no value is allowed for",
                        option->name, NULL);
        return 0;
    }
    call->options[call->option_count++] = (cli_given_option){option->name, value};
    return detached ? 2 : 1;
}

static bool take_command(cli_call *call, const char *word) {
    if (strcmp(word, "help") == 0) {
        call->options[call->option_count++] = (cli_given_option){"--help", ""};
        return true;
    }
    call->command = cli_command_named(word);
    if (call->command)
        return true;
    cp_nearest nearest = {.word = word, .most_edits = 2};
    for (size_t i = 0; cli_commands[i]; i++)
        cp_nearest_offer(&nearest, cli_commands[i]->name);
    cp_nearest_offer(&nearest, "--version");
    cli_usage_error("unknown command", word, nearest.best);
    return false;
}

bool cli_parse(int argc, char **argv, cli_call *call) {
    call->operands = (char **)cli_resize(NULL, (size_t)argc + 1, sizeof *call->operands);
    call->options = cli_resize(NULL, (size_t)argc + 1, sizeof *call->options);
    bool options_ended = false;
    for (int i = 1, taken; i < argc; i += taken) {
        taken = 1;
        if (!options_ended && strcmp(argv[i], "--") == 0) {
            options_ended = true;
        } else if (!options_ended && argv[i][0] == '-' && argv[i][1] != '\0') {
            taken = take_option(call, argv + i);
            if (taken == 0)
                return false;
        } else if (call->command) {
            call->operands[call->operand_count++] = argv[i];
            options_ended = options_ended || call->command->takes_command_line;
        } else if (!take_command(call, argv[i])) {
            return false;
        }
    }
    call->operands[call->operand_count] = NULL;
    call->json = cli_value(call, "--json") != NULL;
    return true;
}

/* Reports an option that has two values and takes one. */
static bool has_one_value(const cli_call *call, const cli_given_option *given) {
    const char *last = cli_value(call, given->name);
    if (cli_option_named(given->name, strlen(given->name))->repeats ||
        strcmp(given->value, last) == 0)
        return true;
    char *message =
        cli_format("%s takes one value, and got '%s' and '%s'%s", given->name, given->value, last,
                   strcmp(given->name, "--driver") == 0
                       ? "; give each node as in '--node V100@535 --node H100@580'"
                       : "");
    char *shown = cli_printable(message);
    cli_error(shown);
    cupath_string_free(shown);
    free(message);
    return false;
}

bool cli_validate(const cli_call *call) {
    const cli_command *command = call->command;
    for (size_t i = 0; i < call->option_count; i++) {
        const char *name = call->options[i].name;
        if (!option_in(cli_common_options, name, strlen(name), NULL) &&
            !option_in(command->options, name, strlen(name), NULL)) {
            char *problem = cli_format("%s does not take", command->name);
            cli_usage_error(problem, name, NULL);
            free(problem);
            return false;
        }
        if (!has_one_value(call, &call->options[i]))
            return false;
    }
    if (call->operand_count > command->max_operands) {
        cli_usage_error("unexpected argument", call->operands[command->max_operands], NULL);
        return false;
    }
    if (call->operand_count < command->min_operands) {
        char *message = cli_format("%s needs %s; see 'cupath %s --help'", command->name,
                                   command->operands, command->name);
        cli_error(message);
        free(message);
        return false;
    }
    return true;
}

const char *cli_value(const cli_call *call, const char *name) {
    for (size_t i = call->option_count; i-- > 0;) {
        if (strcmp(call->options[i].name, name) == 0)
            return call->options[i].value;
    }
    return NULL;
}

const char **cli_values(const cli_call *call, const char *name) {
    const char **values = (const char **)cli_resize(NULL, call->option_count + 1, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < call->option_count; i++) {
        if (strcmp(call->options[i].name, name) == 0)
            values[count++] = call->options[i].value;
    }
    values[count] = NULL;
    return values;
}
