/* A word counts as a program if the shell would find one by it. That needs no list of wrappers, and
 * a wrong guess costs little: the program only keeps the libraries that it has. */
#include "view/command.h"

#include "facts/facts.h"
#include "formats/scripts.h"

enum {
    LONGEST_SCRIPT = 1 << 16,
    DEEPEST_SCRIPT = 4,
    MOST_LOOKUPS = 200
};

static const char shells[] = "sh bash dash ksh zsh fish";

/* Their arguments are files to make, not programs to run. */
static const char build_tools[] =
    "make gmake ninja cmake meson cc c++ gcc g++ clang clang++ nvcc ld";

/* These keep a project's environment in the working directory, or above it. */
static const struct {
    const char *tools, *environment;
} project_tools[] = {{"uv poetry pdm pipenv hatch rye", ".venv"}, {"pixi", ".pixi/envs/default"}};

/* The shell's own words and everyday tools, which start nothing and are not worth a look. */
static const char idle_commands[] =
    "[ [[ echo printf test set unset export local read exit return trap shift for case esac done "
    "fi cat cp mv rm ln ls mkdir grep sed awk sleep wait module";

typedef struct reader {
    cp_machine *machine;
    cp_command command;
    cp_map seen;
    int lookups, depth;
    const char *working_dir, *path; /* As far as the words so far have changed them. */
    const char *script_dir;
} reader;

static void read_words(reader *state, const cp_vector *words);

static bool is_python(const char *path) {
    return cp_after(cp_basename(path), "python") && !strchr(cp_basename(path), '-');
}

/* Scripts mostly begin a path with a variable to mean their own directory. */
static const char *path_of(const reader *state, const char *word) {
    cp_machine *machine = state->machine;
    const char *rest = cp_after(word, "$/");
    const char *base = rest && state->script_dir ? state->script_dir : state->working_dir;
    word = rest ? rest : cp_after(word, "~/") ? cp_unwrap_value(machine, word) : word;
    word = cp_portable_path(machine->arena, word);
    if (!cp_is_absolute(word) && base)
        word = cp_join_typed(machine->arena, base, word);
    return cp_is_absolute(word) ? cp_disk_tidy(machine, word) : NULL;
}

static bool has_directory(const char *word) {
    return strpbrk(word, CP_PER_OS("/", "/\\")) != NULL;
}

static const char *on_path(reader *state, const char *name) {
    cp_machine *machine = state->machine;
    CP_EACH_FIELD(machine->arena, entry, state->path, CP_PATH_LIST_SEPARATOR) {
        const char *path = path_of(state, cp_join(machine->arena, entry, name));
        if (path && cp_disk_is_executable(machine, path))
            return path;
    }
    return cp_which(machine, name);
}

static void read_shell_text(reader *state, const char *text) {
    cp_vector commands = {0};
    cp_shell_commands(state->machine->arena, text, &commands);
    CP_EACH(const cp_vector, words, &commands) {
        read_words(state, words);
    }
}

static bool names_shell(const cp_vector *words) {
    CP_EACH(const char, word, words) {
        if (cp_is_among(cp_basename(word), shells))
            return true;
    }
    return false;
}

static void read_script(reader *state, const char *path, bool is_for_shell) {
    cp_machine *machine = state->machine;
    const char *text = cp_disk_text(machine, path, LONGEST_SCRIPT);
    if (!text || state->depth == DEEPEST_SCRIPT)
        return;
    reader outer = *state;
    cp_vector interpreter = {0};
    state->depth++;
    state->script_dir = cp_parent(machine->arena, cp_disk_link_target(machine, path));
    cp_script_interpreter(machine->arena, text, &interpreter);
    if (is_for_shell || names_shell(&interpreter))
        read_shell_text(state, text);
    else
        read_words(state, &interpreter);
    state->depth--;
    state->script_dir = outer.script_dir;
    state->working_dir = outer.working_dir;
}

static void read_project(reader *state, const char *tool) {
    cp_machine *machine = state->machine;
    for (size_t row = 0; row < CP_COUNT(project_tools); row++) {
        const char *dir = cp_is_among(tool, project_tools[row].tools) ? state->working_dir : NULL;
        for (const char *last = ""; dir && !cp_equal(dir, last) && !machine->arena->fault;
             last = dir, dir = cp_parent(machine->arena, dir)) {
            const char *environment = cp_join(machine->arena, dir, project_tools[row].environment);
            if (cp_disk_is_dir(machine, environment)) {
                cp_push_unique(machine->arena, &state->command.pythons, environment);
                return;
            }
        }
    }
}

static void read_file(reader *state, const char *path, bool is_for_shell) {
    cp_machine *machine = state->machine;
    cp_arena *arena = machine->arena;
    if (!cp_map_add(arena, &state->seen, path, path))
        return;
    const char *activated = cp_strip_elements(arena, path, "bin/activate");
    if (activated || is_python(path)) {
        cp_push_unique(arena, &state->command.pythons, activated ? activated : path);
        return;
    }
    read_project(state, cp_basename(path));
    const char *start = cp_disk_text(machine, path, 4);
    if (start && cp_after(start, CP_PER_OS("\177ELF", "MZ"))) {
        cp_push(arena, &state->command.programs, path);
        /* A console script is a program there, beside its environment's interpreter. */
        const char *environment =
            CP_IS_WINDOWS ? cp_strip_elements(arena, path, "Scripts/*") : NULL;
        cp_push_unique(arena, &state->command.pythons, environment);
    } else if (start && (is_for_shell || cp_after(start, "#!"))) {
        cp_push(arena, &state->command.scripts, path);
        read_script(state, path, is_for_shell);
    }
}

/* What the words so far make of the next one. */
typedef enum role {
    PROGRAM,  /* It may be a program, on PATH too. */
    ARGUMENT, /* Of Python, whose words mean what its script says. Only a path may be a program. */
    SCRIPT,   /* For a shell. */
    TEXT,     /* For a shell, after -c. */
    ENVIRONMENT, /* After conda's -p. */
} role;

static role role_after_option(role now, const char *option) {
    if (now == SCRIPT && option[1] != '-' && strchr(option, 'c'))
        return TEXT;
    return now == PROGRAM && cp_is_among(option, "-p --prefix") ? ENVIRONMENT : now;
}

/* The file that a word names in that role, or NULL. */
static const char *file_of(reader *state, const char *word, role now) {
    cp_machine *machine = state->machine;
    bool is_path = has_directory(word) || now == SCRIPT;
    if ((!is_path && (now != PROGRAM || cp_is_digit(*word) || strpbrk(word, "$="))) ||
        strchr(word, '\n') || ++state->lookups > MOST_LOOKUPS)
        return NULL;
    const char *path = is_path ? path_of(state, word) : on_path(state, word);
    bool is_usable = path && (now == SCRIPT ? cp_disk_is_file(machine, path)
                                            : cp_disk_is_executable(machine, path));
    return is_usable ? path : NULL;
}

/* `word` names a program or a script. */
static role read_program(reader *state, const char *word, const char *path, role now) {
    size_t pythons = state->command.pythons.count;
    read_file(state, path, now == SCRIPT);
    const char *name = cp_basename(word);
    if (cp_is_among(name, shells))
        return SCRIPT;
    return is_python(name) || (state->command.pythons.count > pythons && now != SCRIPT) ? ARGUMENT
           : now == SCRIPT                                                              ? PROGRAM
                                                                                        : now;
}

static void read_words(reader *state, const cp_vector *words) {
    cp_machine *machine = state->machine;
    const char *first = cp_at(words, 0), *second = cp_at(words, 1), *path;
    if (!first || cp_is_among(first, idle_commands))
        return;
    if (cp_equal(first, "cd")) {
        if (second && (path = path_of(state, second)) != NULL && cp_disk_is_dir(machine, path))
            state->working_dir = path;
        return;
    }
    role now = PROGRAM;
    CP_EACH(const char, word, words) {
        if (now == PROGRAM && cp_is_among(cp_basename(word), build_tools)) {
            state->command.runs_cmake |= cp_equal(cp_basename(word), "cmake");
            return;
        }
        if (*word == '-') {
            now = role_after_option(now, word);
        } else if (now == TEXT) {
            read_shell_text(state, word);
            now = PROGRAM;
        } else if (now == ENVIRONMENT) {
            path = has_directory(word) ? path_of(state, word) : NULL;
            if (cp_is_conda_prefix(machine, path))
                cp_push_unique(machine->arena, &state->command.pythons, path);
            now = PROGRAM;
        } else if (!word_index && cp_is_among(word, ". source")) {
            now = SCRIPT;
        } else if (now == PROGRAM && cp_after(word, "PATH=")) {
            state->path = cp_after(word, "PATH=");
        } else if ((path = file_of(state, word, now)) != NULL) {
            now = read_program(state, word, path, now);
        }
    }
}

cp_command cp_read_command(cp_machine *machine, const char *const *words) {
    reader state = {.machine = machine};
    cp_vector all = {0};
    for (; words && *words; words++) {
        if (**words)
            cp_push(machine->arena, &all, *words);
    }
    state.command.is_unknown = !all.count;
    state.working_dir = all.count ? cp_working_dir(machine) : NULL;
    read_words(&state, &all);
    return state.command;
}

const char *cp_command_text(cp_arena *arena, const cp_command *command) {
    return cp_format(arena, "%d\n%s\n\n%s\n\n%s", command->is_unknown,
                     cp_join_all(arena, &command->programs, "\n"),
                     cp_join_all(arena, &command->scripts, "\n"),
                     cp_join_all(arena, &command->pythons, "\n"));
}
