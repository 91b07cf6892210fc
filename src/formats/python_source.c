#include "formats/python_source.h"

#include "base/text.h"

typedef struct reader {
    cp_arena *arena;
    cp_python_source source;
    cp_when when;                  /* Of the indented lines of the block in hand. */
    size_t body_indent;            /* Of that block's first line, or 0 before it. */
    size_t try_imports, try_loads; /* How many there were before the last `try`. */
    bool is_in_handler;
} reader;

static size_t name_length(const char *text) {
    size_t length = 0;
    while (cp_is_in_identifier(text[length]) || text[length] == '.')
        length++;
    return length;
}

/* What follows the keyword at the start of a line, or NULL. */
static const char *after_keyword(const char *line, const char *keyword) {
    size_t length = strlen(keyword);
    return strncmp(line, keyword, length) == 0 && !cp_is_in_identifier(line[length])
               ? cp_past_blanks(line + length)
               : NULL;
}

static const char *past_string(const char *at) {
    char quote = *at;
    bool is_triple = at[1] == quote && at[2] == quote;
    for (at += is_triple ? 3 : 1; *at && (is_triple || *at != '\n'); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == quote && (!is_triple || (at[1] == quote && at[2] == quote)))
            return at + (is_triple ? 3 : 1);
    }
    return at;
}

/* `at` is the opening quote of a literal that follows an opening parenthesis. */
static void read_call(reader *state, const char *line, const char *parenthesis, const char *at,
                      cp_when when) {
    const char *callee = parenthesis;
    while (callee > line && cp_is_in_identifier(callee[-1]))
        callee--;
    size_t length = strcspn(at + 1, "'\"\n");
    const char *name = cp_copy_n(state->arena, callee, (size_t)(parenthesis - callee));
    bool asks_loader = cp_is_among(name, "CDLL WinDLL LoadLibrary dlopen");
    if (asks_loader || cp_matches_any("*load*_lib *load*_library find_library DLL", name))
        cp_push(state->arena, &state->source.loads,
                CP_MAKE(state->arena, cp_python_load, cp_copy_n(state->arena, at + 1, length),
                        asks_loader, .when = when));
}

bool cp_may_load_libraries(const char *text) {
    return strstr(text, "DLL(") || strstr(text, "ibrary(") || strstr(text, "_lib(") ||
           strstr(text, "dlopen(");
}

/* Notes the calls of a statement, which may span lines. Returns its end. */
static const char *read_statement(reader *state, const char *line, cp_when when) {
    int depth = 0;
    const char *at = line;
    while (*(at += strcspn(at, "\n#\\'\"()[]{}")) && (*at != '\n' || depth > 0)) {
        if (*at == '#') {
            at += strcspn(at, "\n");
        } else if (*at == '\'' || *at == '"') {
            at = past_string(at);
        } else if (*at == '\\') {
            at += 1 + strspn(at + 1, "\r");
            at += *at != '\0';
        } else {
            const char *argument = at + 1 + strspn(at + 1, " \t\r\n");
            if (*at == '(' && (*argument == '\'' || *argument == '"'))
                read_call(state, line, at, argument, when);
            depth += strchr("([{", *at) ? 1 : *at == '\n' ? 0 : -1;
            at++;
        }
    }
    return at;
}

/* Each name of a list such as `a as b, (c, d)`, after `prefix`. */
static void read_names(reader *state, const char *at, const char *end, const char *prefix,
                       cp_when when) {
    for (bool is_first = true; at < end && *at != ';';) {
        size_t length = *at == '*' ? 1 : name_length(at);
        if (length && is_first)
            cp_push(
                state->arena, &state->source.imports,
                CP_MAKE(state->arena, cp_python_import,
                        cp_concat(state->arena, prefix, cp_copy_n(state->arena, at, length), ""),
                        when));
        is_first = *at == ',' || (is_first && !length);
        at += *at == '#' ? strcspn(at, "\n") : length ? length : 1;
    }
}

static void read_import(reader *state, const char *line, const char *end, cp_when when) {
    const char *names = after_keyword(line, "import"), *from = after_keyword(line, "from");
    if (names)
        read_names(state, names, end, "", when);
    size_t length = from ? name_length(from) : 0;
    names = length ? after_keyword(cp_past_blanks(from + length), "import") : NULL;
    if (names)
        read_names(state, names, end,
                   cp_concat(state->arena, cp_copy_n(state->arena, from, length),
                             from[length - 1] == '.' ? "" : ".", ""),
                   when);
}

/* A handler that raises guards nothing. */
static void unguard_last_try(reader *state) {
    CP_EACH(cp_python_import, import, &state->source.imports) {
        if (import_index >= state->try_imports && import->when == CP_RUNS_GUARDED)
            import->when = CP_RUNS_ALWAYS;
    }
    CP_EACH(cp_python_load, load, &state->source.loads) {
        if (load_index >= state->try_loads && load->when == CP_RUNS_GUARDED)
            load->when = CP_RUNS_ALWAYS;
    }
}

static void begin_block(reader *state, const char *line) {
    bool is_try = after_keyword(line, "try") != NULL;
    /* Such a variable is a way to opt out, which a usual use does not take. */
    const char *test = after_keyword(line, "if");
    const char *past_name =
        test && strchr("'\"", *test) && *test ? cp_past_blanks(past_string(test)) : "";
    state->when = is_try                                     ? CP_RUNS_GUARDED
                  : cp_after(past_name, "not in os.environ") ? CP_RUNS_ALWAYS
                                                             : CP_RUNS_MAYBE;
    state->body_indent = 0;
    state->is_in_handler = after_keyword(line, "except") != NULL;
    if (is_try) {
        state->try_imports = state->source.imports.count;
        state->try_loads = state->source.loads.count;
    }
}

cp_python_source cp_python_source_read(cp_arena *arena, const char *text) {
    reader state = {.arena = arena, .when = CP_RUNS_MAYBE};
    const char *at = cp_after(text, "\xEF\xBB\xBF") ? text + 3 : text;
    while (*at && !arena->fault) {
        const char *line = cp_past_blanks(at);
        size_t indent = (size_t)(line - at);
        bool is_code = !strchr("#\r\n", *line);
        if (is_code && !indent)
            begin_block(&state, line);
        else if (is_code && !state.body_indent)
            state.body_indent = indent;
        cp_when when = !indent                       ? CP_RUNS_ALWAYS
                       : indent == state.body_indent ? state.when
                                                     : CP_RUNS_MAYBE;
        const char *end = read_statement(&state, line, when);
        read_import(&state, line, end, when);
        if (state.is_in_handler && after_keyword(line, "raise")) {
            unguard_last_try(&state);
            state.is_in_handler = false;
        }
        at = end + (*end != '\0');
    }
    return state.source;
}
