#include "sources/container.h"

#include "formats/scripts.h"
#include "machine/archive.h"

enum {
    LONGEST_SCRIPT = 64 << 10,
    DEEPEST_SCRIPT = 3,
    MOST_WORDS = 200
};

typedef struct search {
    cp_machine *machine;
    cp_start start;
    int words_left;
} search;

static void follow_command(search *at, const cp_vector *words, int depth, bool is_certain);

static void follow_shell(search *at, const char *script, int depth) {
    cp_vector commands = {0};
    cp_shell_commands(at->machine->arena, script, &commands);
    CP_EACH(const cp_vector, words, &commands) {
        follow_command(at, words, depth, false);
    }
}

static bool is_shell(const char *word) {
    return cp_is_among(cp_basename(word), "sh bash dash zsh");
}

static void follow_word(search *at, const char *word, int depth, bool is_certain) {
    cp_machine *machine = at->machine;
    const char *path = strchr(word, '/') ? cp_typed_path(machine, word) : cp_which(machine, word);
    bool is_python = cp_matches_any("python python# python#.# python#.#t", cp_basename(word));
    const char *script = path ? cp_disk_text(machine, path, LONGEST_SCRIPT) : NULL;
    cp_vector interpreter = {0};
    if (is_python && !script && is_certain)
        at->start.missing_python = word;
    else if (is_python && !at->start.python && script)
        at->start.python = path;
    else if (script && !is_python && cp_after(script, "\177ELF"))
        cp_push_unique(machine->arena, &at->start.programs, path);
    else if (script && cp_script_interpreter(machine->arena, script, &interpreter) &&
             cp_disk_is_executable(machine, path))
        follow_command(at, &interpreter, depth + 1, is_certain);
    if (interpreter.count && is_shell(interpreter.items[interpreter.count - 1]))
        follow_shell(at, script, depth + 1);
}

/* Any word may be a program, as after tini, env or a script that ends in exec "$@". */
static void follow_command(search *at, const cp_vector *words, int depth, bool is_certain) {
    const char *before = "";
    CP_EACH(const char, word, words) {
        if (depth > DEEPEST_SCRIPT || at->words_left-- <= 0)
            return;
        bool is_started = !word_index || (word_index == 1 && cp_equal(cp_basename(before), "env"));
        if (cp_match("-*c", before))
            follow_shell(at, word, depth + 1);
        else if (*word && *word != '-')
            follow_word(at, word, depth, is_certain && is_started);
        before = word;
    }
}

static void find_start(cp_machine *machine, cp_vector *found) {
    search at = {.machine = machine, .words_left = MOST_WORDS};
    follow_command(&at, &cp_image_settings_of(machine->config)->command, 0, true);
    cp_push(machine->arena, found, cp_duplicate(machine->arena, &at.start, sizeof at.start));
}

const cp_start *cp_start_of(cp_machine *machine) {
    static const cp_start nothing = {0};
    const cp_start *start = cp_at(cp_remembered_list(machine, "start", find_start), 0);
    return start ? start : &nothing;
}
