#include "fix/dockerfile.h"

#include "base/shell.h"

/* No line can remove a variable. An empty one is as good, unless it is a list of visible GPUs. */
static const char *unsetting(cp_arena *arena, const char *variable) {
    return cp_ends_with(variable, "_VISIBLE_DEVICES")
               ? cp_phrase(arena, "# Remove the ENV line that sets %s", variable)
               : cp_phrase(arena, "ENV %s=\"\"", cp_shell_word(arena, variable));
}

/* A build has no sudo and nobody to answer questions, and an image no lists of packages. */
static const char *command_of(cp_arena *arena, cupath_action action) {
    cp_vector words = {0};
    bool is_apt = action.tool && cp_equal(action.tool, "apt");
    bool asks = (is_apt || (action.tool && cp_equal(action.tool, "dnf"))) &&
                !cp_contains(&action.command, "-y");
    CP_EACH(const char, word, &action.command) {
        cp_push(arena, &words, !word_index && cp_equal(word, "sudo") ? NULL : word);
        cp_push(arena, &words, asks && cp_equal(word, "install") ? "-y" : NULL);
    }
    action.command = words;
    const char *line = cp_fix_line(arena, cp_fix_of(arena, action));
    return cp_concat(arena, is_apt ? "apt-get update && " : "", line ? line : "", "");
}

const char *cp_fix_for_dockerfile(cp_arena *arena, const cp_fix *fix, const char *user) {
    cp_vector lines = {0};
    bool runs = false;
    if (!fix || !fix->actions.count)
        return NULL;
    CP_EACH(const cupath_action, action, &fix->actions) {
        const char *command = command_of(arena, *action), *setting = cp_after(command, "export ");
        /* What is run where cupath is, is no step of a build. */
        if (cp_after(command, "cupath ") || cp_after(command, "eval "))
            return cp_fix_line(arena, fix);
        if (action->type == CP_SET && !action->value)
            cp_push(arena, &lines, unsetting(arena, action->variable));
        else
            cp_push(arena, &lines,
                    cp_concat(arena, setting ? "ENV " : "RUN ", setting ? setting : command, ""));
        runs |= action->type != CP_SET && !setting;
    }
    const char *text = cp_join_all(arena, &lines, "\n");
    /* What the build installed belongs to root, as a rule. */
    return runs && user && !cp_matches_any("root root:* 0 0:*", user)
               ? cp_format(arena, "USER root\n%s\nUSER %s", text, cp_printable(arena, user))
               : text;
}
