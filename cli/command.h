/* What a command declares and what it is given. Each lives in commands/ and has a line below. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <cupath/cupath.h>

#include <stdint.h>

/* In the order of the help text. X(find) stands for `cli_find_command`. */
/* clang-format off */
#define CLI_COMMANDS(X) \
    X(doctor)           \
    X(find)             \
    X(explain)          \
    X(load)             \
    X(list)             \
    X(run)              \
    X(view)             \
    X(env)              \
    X(check)            \
    X(bundle)           \
    X(freeze)           \
    X(verify)           \
    X(completion)       \
    /* Add a command above. */
/* clang-format on */

/* Exit statuses, from best to worst. */
enum {
    CLI_FINE = 0,
    CLI_PROBLEM = 1,
    CLI_USAGE = 2
};

/* Commands that share an option's name must agree on whether it takes a value. */
typedef struct cli_option {
    const char *name;  /* With its dashes. NULL ends an array of options. */
    const char *value; /* The value's name in the help text, or NULL for a flag. */
    const char *help;
    bool repeats; /* Each value counts. Another option may not be given two values. */
} cli_option;

typedef struct cli_call cli_call;

typedef struct cli_command {
    const char *name;
    const char *operands; /* As the usage line shows them, and completion reads them; or NULL. */
    size_t min_operands;
    size_t max_operands;              /* SIZE_MAX for any number. */
    bool takes_command_line;          /* Options end at the first operand, as they do for env(1). */
    const char *summary;              /* One line for the list of commands. */
    const char *description;          /* Wrapped when shown. */
    const cli_option *options;        /* Its own, or NULL. */
    int (*run)(const cli_call *call); /* Returns the exit status. */
} cli_command;

typedef struct cli_given_option {
    const char *name;
    const char *value;
} cli_given_option;

/* One run of a command. */
struct cli_call {
    const cli_command *command;
    char **operands; /* Ends with NULL. */
    size_t operand_count;
    cli_given_option *options; /* Read them with cli_value(). */
    size_t option_count;
    bool json;
    cupath_context *context;
};

#define CLI_DECLARE(name) extern const cli_command cli_##name##_command;
CLI_COMMANDS(CLI_DECLARE)
#undef CLI_DECLARE

/* Ends with NULL. */
extern const cli_command *const cli_commands[];

/* For the commands that give verdicts. */
#define CLI_IGNORE_OPTION                                                                          \
    {                                                                                              \
        "--ignore", "NAME",                                                                        \
            .help = "Keep this package, file or code of a finding out of the exit status. May be " \
                    "repeated.",                                                                   \
            .repeats = true                                                                        \
    }

/* The options that every command takes. */
extern const cli_option cli_common_options[];

/* The command of this name, or NULL. */
const cli_command *cli_command_named(const char *word);

/* The option of any command whose name is the first `length` bytes of `word`, or NULL. */
const cli_option *cli_option_named(const char *word, size_t length);

/* Fills `call` but for its context, or reports wrong usage and returns false. The command is NULL
 * if the line names none. */
bool cli_parse(int argc, char **argv, cli_call *call);

/* Reports options or a number of operands that the call's command does not take. */
bool cli_validate(const cli_call *call);

/* The value given for an option, such as "--arch": "" for a flag, NULL if absent. */
const char *cli_value(const cli_call *call, const char *name);

/* Every value given for it, in order and ending with NULL; for free(). */
const char **cli_values(const cli_call *call, const char *name);

/* Prints the help of one command or, for NULL, of the program. */
void cli_help(const cli_command *command);

/* Reports a failed library call, frees `error` and returns the exit status. */
int cli_fail(cupath_status status, char *error);

/* Reports wrong usage as "PROBLEM 'WORD'" and returns CLI_USAGE. `suggestion` may be NULL. */
int cli_usage_error(const char *problem, const char *word, const char *suggestion);

#endif
