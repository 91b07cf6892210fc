#include "formats/requirement_list.h"

#include "base/text.h"
#include "formats/marker.h"

#define BLANKS " \t"

/* ---- Lines ---- */

/* With \n as the only end of a line. All that counts in a list is ASCII, so of UTF-16 the rest
 * becomes question marks, and so does a NUL. Under FORCE_COLOR, uv colours its comments. */
static char *text_of(cp_arena *arena, const unsigned char *bytes, size_t size) {
    bool is_big = size > 1 && bytes[0] == 0xFE && bytes[1] == 0xFF;
    size_t width = is_big || (size > 1 && bytes[0] == 0xFF && bytes[1] == 0xFE) ? 2 : 1;
    size_t start = width == 2 ? 2 : size > 2 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    char *text = cp_alloc(arena, size + 1), *out = text;
    unsigned before = 0;
    bool is_in_colour = false;
    for (size_t at = start; text && at + width <= size; at += width) {
        unsigned code = width == 1 || !bytes[at + !is_big] ? bytes[at + is_big] : 0;
        bool is_colour =
            code == '\033' || (is_in_colour && code && strchr("[0123456789;m", (int)code));
        is_in_colour = is_colour && code != 'm';
        if (!is_colour && (code != '\n' || before != '\r'))
            *out++ = (char)(code == '\r' ? '\n' : code ? code : '?');
        before = code;
    }
    return text;
}

/* Ends the next line in place, joined to those that a backslash at its end continues it with. */
static char *take_line(char **rest, size_t *number) {
    char *line = *rest, *out = line;
    for (bool goes_on = true; goes_on;) {
        char *start = *rest;
        size_t length = strcspn(start, "\n");
        *rest += length + (start[length] != '\0');
        ++*number;
        while (length && strchr(BLANKS, start[length - 1]))
            length--;
        goes_on = length && start[length - 1] == '\\' && *cp_past_blanks(start) != '#';
        memmove(out, start, length - goes_on);
        out += length - goes_on;
    }
    *out = '\0';
    return line + strspn(line, BLANKS);
}

/* Ends `line` before the first word that starts with `mark`. Gives the rest, or "". */
static char *split_at(char *line, const char *mark) {
    char *at = strstr(line, mark);
    while (at && (at == line || !strchr(BLANKS, at[-1])))
        at = strstr(at + 1, mark);
    if (!at)
        return line + strlen(line);
    at[-1] = '\0';
    return at;
}

static cp_list_line unreadable(const char *why) {
    return (cp_list_line){CP_LINE_UNREADABLE, .text = why};
}

/* ---- Packages ---- */

static cp_list_line pinned(cp_arena *arena, const char *name, const char *version) {
    cp_list_line line = {.requirement.name = cp_canonical_name(arena, name)};
    if (version)
        cp_push(arena, &line.requirement.clauses, CP_MAKE(arena, cp_clause, "==", version));
    return line;
}

static cp_list_line conda_package(cp_arena *arena, const char *name, const char *version,
                                  const char *build) {
    cp_list_line line = pinned(arena, name, version);
    line.conda_build = cp_equal(build, "pypi_0") ? NULL : build;
    return line;
}

/* Ends `text` at its last dash, and gives what follows that. */
static const char *take_last_field(char *text) {
    char *dash = strrchr(text, '-');
    if (dash)
        *dash = '\0';
    return dash ? dash + 1 : "";
}

/* An address or a path. It names its package by a wheel's or a conda package's file, or by #egg=.
 * Any other leaves the name empty. */
static cp_list_line package_at(cp_arena *arena, const char *address) {
    const char *file = cp_copy_n(arena, address, strcspn(address, "?#; \t"));
    for (const char *slash; (slash = strpbrk(file, "/\\")) != NULL;)
        file = slash + 1;
    const char *egg = strstr(address, "#egg="), *rest = file;
    cp_list_line line = pinned(arena, "", NULL);
    size_t suffix = cp_ends_with(file, ".conda") ? 6 : cp_ends_with(file, ".tar.bz2") ? 8 : 0;
    char *stem = suffix ? cp_duplicate(arena, file, strlen(file) + 1) : NULL;
    if (stem) {
        stem[strlen(stem) - suffix] = '\0';
        const char *build = take_last_field(stem), *version = take_last_field(stem);
        return conda_package(arena, stem, version, build);
    }
    if (cp_match("*-*-*.whl", file)) {
        const char *name = cp_next_field(arena, &rest, "-");
        const char *version = cp_next_field(arena, &rest, "-");
        const char *plus = version ? strstr(version, "%2") : NULL;
        if (plus && plus[2])
            version = cp_format(arena, "%.*s+%s", (int)(plus - version), version, plus + 3);
        line = pinned(arena, name ? name : "", version);
    } else if (egg) {
        line = pinned(arena, cp_copy_n(arena, egg + 5, strcspn(egg + 5, "&[; \t")), NULL);
    }
    const char *marker = strstr(address, "; ");
    marker = marker ? marker : strstr(address, " ;");
    line.requirement.marker = marker ? marker + 2 : NULL;
    line.address = address;
    return line;
}

static bool is_place(const char *text) {
    const char *end = text + strcspn(text, "@;=<>" BLANKS);
    const char *slash = strpbrk(text, "/\\");
    return *text == '.' || (slash && slash < end) || cp_matches_any("*.whl *.tar.gz *.zip", text);
}

static cp_list_line package_line(cp_arena *arena, const char *text) {
    if (is_place(text))
        return package_at(arena, text);
    const char *rest = text;
    size_t name = strcspn(text, "=<>~!;@[" BLANKS);
    if (name && text[name] == '=' && text[name + 1] != '=') {
        const char *package = cp_next_field(arena, &rest, "=");
        const char *version = cp_next_field(arena, &rest, "=");
        const char *build = cp_next_field(arena, &rest, "=");
        return build && !strpbrk(text, ";" BLANKS)
                   ? conda_package(arena, package, version, build)
                   : unreadable("a version takes two equals signs, as in NAME==1.2");
    }
    const cp_requirement *requirement = cp_requirement_parse(arena, text);
    if (!requirement)
        return unreadable("it is no requirement, such as NAME==1.2 or NAME[EXTRA]>=1.2,<2");
    if (requirement->marker && !cp_is_marker(arena, requirement->marker))
        return unreadable("what follows its semicolon is no environment marker");
    cp_list_line line = {.requirement = *requirement};
    const char *at = text + strcspn(text, "@;");
    if (*at == '@') {
        line.address = cp_past_blanks(at + 1);
        line.requirement.clauses = package_at(arena, line.address).requirement.clauses;
    }
    return line;
}

/* ---- Options ---- */

typedef struct option {
    char name[20], letter;
    cp_line_kind kind;
} option;

/* Takes the option at the start of `*rest`, with its value. */
static cp_list_line take_option(cp_arena *arena, const char **rest) {
    static const option options[] = {
        {"--index-url", 'i', CP_LINE_INDEX},        {"--extra-index-url", 0, CP_LINE_EXTRA_INDEX},
        {"--find-links", 'f', CP_LINE_LINKS},       {"--requirement", 'r', CP_LINE_INCLUDE},
        {"--constraint", 'c', CP_LINE_CONSTRAINTS}, {"--editable", 'e', CP_LINE_PACKAGE}};
    const char *word = *rest;
    size_t length = word[0] == '-' && word[1] && word[1] != '-' ? 2 : strcspn(word, "=" BLANKS);
    const char *name = cp_copy_n(arena, word, length), *value = cp_past_blanks(word + length);
    *rest = value;
    /* No file is named, so the packages come from a place of the user's own. */
    if (cp_equal(name, "--no-index"))
        return (cp_list_line){CP_LINE_LINKS, .text = ""};
    if (cp_is_among(name, "--pre --prefer-binary --require-hashes"))
        return pinned(arena, "", NULL);
    value += *value == '=';
    bool is_quoted = *value == '"' || *value == '\'';
    length = strcspn(value + is_quoted, is_quoted ? "\"'" : BLANKS);
    *rest = value + is_quoted + length;
    *rest = cp_past_blanks(*rest + (is_quoted && **rest));
    for (const option *each = options; each < options + CP_COUNT(options); each++) {
        if (!cp_equal(name, each->name) && !(each->letter && word[1] == each->letter))
            continue;
        if (!length)
            return unreadable(cp_concat(arena, each->name, " has no value", ""));
        if (each->kind != CP_LINE_PACKAGE)
            return (cp_list_line){each->kind, .text = cp_copy_n(arena, value + is_quoted, length)};
        *rest = "";
        return package_at(arena, value);
    }
    return cp_is_among(name, "--hash --trusted-host --no-binary --only-binary --use-feature "
                             "--config-settings --global-option --install-option -C")
               ? pinned(arena, "", NULL)
               : unreadable("it has an option that a requirement list does not take");
}

static void add(cp_arena *arena, cp_vector *lines, cp_list_line line, size_t number) {
    line.number = number;
    if (line.kind != CP_LINE_PACKAGE || *line.requirement.name)
        cp_push(arena, lines, cp_duplicate(arena, &line, sizeof line));
}

static void read_line(cp_arena *arena, char *text, size_t number, cp_vector *lines) {
    split_at(text, "#");
    bool has_package = *text != '-';
    const char *options = has_package ? split_at(text, "-") : text;
    if (has_package)
        add(arena, lines, package_line(arena, cp_trim(arena, text)), number);
    while (*options && !arena->fault) {
        /* Most of an exported list is these. */
        if (cp_after(options, "--hash=")) {
            options = cp_past_blanks(options + strcspn(options, BLANKS));
            continue;
        }
        cp_list_line line = take_option(arena, &options);
        if (has_package && line.kind != CP_LINE_PACKAGE && line.kind != CP_LINE_UNREADABLE)
            line = unreadable("pip ignores an index or a file that is named after a requirement, "
                              "so give that option a line of its own");
        add(arena, lines, line, number);
        if (line.kind == CP_LINE_UNREADABLE)
            return;
    }
}

/* uv and pip-compile write "# via NAME", or "# via" and then "#   NAME" for each. */
static bool read_asker(cp_arena *arena, const char *comment, bool follows_via, cp_vector *lines) {
    const char *name = cp_after(comment, "# via");
    name = name ? name : follows_via ? cp_after(comment, "#   ") : NULL;
    cp_list_line *last = cp_at(lines, lines->count - 1);
    if (name && last && *name && !strpbrk(cp_past_blanks(name), BLANKS))
        cp_push(arena, &last->askers, cp_canonical_name(arena, cp_past_blanks(name)));
    return name != NULL;
}

/* ---- Files of other formats ---- */

static cp_requirement_list other_format(const char *text) {
    /* The first whose sign starts a line. None of these is a line of a list. */
    static const struct {
        char sign[28], name[24], command[104], file[32];
    } formats[] = {
        {"python-versions =", "Poetry's lock", "poetry export", ""},
        {"lock_version =", "PDM's lock", "pdm export", ""},
        {"[[package]]", "uv's lock", "uv export --frozen", ""},
        {"environments:", "pixi's lock",
         "pixi workspace export conda-explicit-spec --platform linux-64 --ignore-pypi-errors .",
         "default_linux-64_conda_spec.txt"},
        {"[tool.poetry", "a Poetry project", "poetry export", ""},
        {"[project]", "a pyproject.toml", "uv export", ""},
        {"    \"_meta\":", "Pipenv's lock", "pipenv requirements", ""},
        {"dependencies:", "a conda environment", "conda list --export", ""},
        {"-----", "pip's table of packages", "pip freeze", ""}};
    for (size_t index = 0; index < CP_COUNT(formats); index++) {
        for (const char *at = text; (at = strstr(at, formats[index].sign)) != NULL; at++) {
            if (at == text || at[-1] == '\n')
                return (cp_requirement_list){.other_format = formats[index].name,
                                             formats[index].command,
                                             *formats[index].file ? formats[index].file : NULL};
        }
    }
    return (cp_requirement_list){0};
}

cp_requirement_list cp_requirement_list_read(cp_arena *arena, const void *bytes, size_t size) {
    char *rest = text_of(arena, bytes, size);
    cp_requirement_list list = other_format(rest ? rest : "");
    bool is_in_via = false;
    for (size_t count = 0; rest && *rest && !list.other_format;) {
        size_t number = count + 1;
        char *line = take_line(&rest, &count);
        is_in_via = *line == '#' && read_asker(arena, line, is_in_via, &list.lines);
        /* Conda and micromamba start with these. */
        bool is_heading = cp_equal(line, "@EXPLICIT") || cp_after(line, "List of packages in ");
        if (*line && *line != '#' && !is_heading)
            read_line(arena, line, number, &list.lines);
    }
    return list;
}
