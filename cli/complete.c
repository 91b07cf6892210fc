#include "complete.h"

#include "command.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* The word being typed. Its first `settled` bytes, such as "--sources=wheel,", are not matched. */
typedef struct typed_word {
    const char *text;
    size_t settled;
} typed_word;

/* A word of a usage line: "KIND", "FILE" or "bash|zsh|fish". */
typedef struct placeholder {
    const char *text;
    size_t length;
} placeholder;

/* What the finished words say. */
typedef struct line_so_far {
    const cli_command *command;
    const cli_option *unfinished; /* An option that still needs its value. */
    size_t operand_count;
    const char *last_operand;
    size_t command_line_start; /* 0 unless another program's command line has begun. */
    bool options_ended;
} line_so_far;

static void offer_part(typed_word typed, const char *word, size_t length, const char *meaning) {
    const char *start = typed.text + typed.settled;
    for (size_t i = 0; start[i]; i++) {
        if (i == length || tolower((unsigned char)start[i]) != tolower((unsigned char)word[i]))
            return;
    }
    printf("%.*s%.*s%s%s\n", (int)typed.settled, typed.text, (int)length, word, meaning ? "\t" : "",
           meaning ? meaning : "");
}

static void offer(typed_word typed, const char *word, const char *meaning) {
    offer_part(typed, word, strlen(word), meaning);
}

static void offer_options(typed_word typed, const cli_option *options) {
    for (; options && options->name; options++)
        offer(typed, options->name, options->help);
}

static void offer_sources(typed_word typed) {
    const char *comma = strrchr(typed.text, ',');
    if (comma)
        typed.settled = (size_t)(comma + 1 - typed.text);
    for (int source = 0; source <= CUPATH_SOURCE_STANDARD; source++)
        offer(typed, cupath_source_name((cupath_source)source), NULL);
}

static void offer_codes(typed_word typed) {
    const char *code, *cause;
    for (size_t i = 0; (code = cupath_code_at(i, &cause, NULL)); i++)
        offer(typed, code, cause);
}

static void offer_choices(typed_word typed, placeholder choices) {
    for (size_t at = 0, length; at < choices.length; at += length + 1) {
        length = strcspn(choices.text + at, "|. ]");
        offer_part(typed, choices.text + at, length, NULL);
    }
}

static bool is(placeholder word, const char *name) {
    return strlen(name) == word.length && strncmp(word.text, name, word.length) == 0;
}

/* Placeholder number `index` of a usage line such as "-- COMMAND..."; the last one repeats. */
static placeholder placeholder_at(const char *usage, size_t index) {
    static const char punctuation[] = " []-.";
    placeholder found = {"", 0};
    for (size_t i = 0; i <= index && *(usage += strspn(usage, punctuation)); i++) {
        found = (placeholder){usage, strcspn(usage, " ].")};
        usage += found.length;
    }
    return found;
}

static void complete_value(typed_word typed, placeholder wanted, cupath_kind kind) {
    if (is(wanted, "FILE") || is(wanted, "PATH")) {
        puts("files");
        return;
    }
    if (is(wanted, "DIR")) {
        puts("directories");
        return;
    }
    puts("words");
    const char *name;
    if (is(wanted, "KIND")) {
        for (int i = 0; (name = cupath_kind_name((cupath_kind)i)); i++)
            offer(typed, name, NULL);
    } else if (is(wanted, "NAME")) {
        for (size_t i = 0; (name = cupath_component_name(kind, i)); i++)
            offer(typed, name, NULL);
    } else if (memchr(wanted.text, '|', wanted.length)) {
        offer_choices(typed, wanted);
    }
}

static void complete_option_value(typed_word typed, const cli_option *option) {
    if (strcmp(option->name, "--sources") == 0) {
        puts("words");
        offer_sources(typed);
    } else if (strcmp(option->name, "--ignore") == 0) {
        puts("words");
        offer_codes(typed);
    } else {
        complete_value(typed, placeholder_at(option->value, 0), CUPATH_LIB);
    }
}

static void complete_operand(typed_word typed, const line_so_far *line) {
    const char *usage = line->command->operands;
    size_t index = line->operand_count;
    cupath_kind kind = CUPATH_LIB;
    bool follows_kind = usage && index && is(placeholder_at(usage, index - 1), "KIND");
    if (!usage || index >= line->command->max_operands ||
        (follows_kind && cupath_kind_parse(line->last_operand, &kind, NULL) != CUPATH_OK))
        puts("words");
    else
        complete_value(typed, placeholder_at(usage, index), kind);
    if (usage && !index && strstr(usage, "CODE"))
        offer_codes(typed);
}

static const cli_option *option_with_value(const char *word, size_t length) {
    const cli_option *option = cli_option_named(word, length);
    return option && option->value ? option : NULL;
}

/* Unlike cli_parse(), this passes over mistakes: the line is still being written. */
static void read_word(line_so_far *line, const char *word, size_t position) {
    if (line->unfinished) {
        /* bash makes the "=" of --name=value a word of its own. */
        if (strcmp(word, "=") != 0)
            line->unfinished = NULL;
    } else if (!line->options_ended && word[0] == '-' && word[1]) {
        line->options_ended = strcmp(word, "--") == 0;
        line->unfinished = option_with_value(word, strlen(word));
    } else if (!line->command) {
        line->command = cli_command_named(word);
    } else if (line->command->takes_command_line) {
        line->command_line_start = position;
    } else {
        line->operand_count++;
        line->last_operand = word;
    }
}

void cli_complete(char *const *words) {
    line_so_far line = {0};
    size_t last = 0;
    for (; words[last + 1] && !line.command_line_start; last++)
        read_word(&line, words[last], last + 1);
    typed_word typed = {words[last], 0};
    bool is_option = !line.options_ended && typed.text[0] == '-';
    size_t name_length = strcspn(typed.text, "=");
    const cli_option *attached =
        is_option && typed.text[name_length] ? option_with_value(typed.text, name_length) : NULL;

    if (line.command_line_start) {
        printf("command %zu\n", line.command_line_start);
    } else if (line.unfinished) {
        complete_option_value(typed, line.unfinished);
    } else if (attached) {
        complete_option_value((typed_word){typed.text, name_length + 1}, attached);
    } else if (is_option) {
        puts("words");
        offer_options(typed, line.command ? line.command->options : NULL);
        offer_options(typed, cli_common_options);
    } else if (!line.command) {
        puts("words");
        for (size_t i = 0; cli_commands[i]; i++)
            offer(typed, cli_commands[i]->name, cli_commands[i]->summary);
    } else if (line.command->takes_command_line) {
        printf("command %zu\n", last + 1);
    } else {
        complete_operand(typed, &line);
    }
}
