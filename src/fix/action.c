#include "fix/action.h"

#include "base/path.h"
#include "base/shell.h"
#include "catalog/cuda_range.h"

const cp_fix *cp_fix_of(cp_arena *arena, cupath_action action) {
    cp_vector actions = {0};
    cp_push(arena, &actions, cp_duplicate(arena, &action, sizeof action));
    return CP_MAKE(arena, cp_fix, .actions = actions);
}

const cp_fix *cp_fix_set(cp_arena *arena, const char *variable, const char *value) {
    return cp_fix_of(arena, (cupath_action){.type = CP_SET, .variable = variable, .value = value});
}

const cp_fix *cp_fix_run(cp_arena *arena, cp_vector command) {
    return cp_fix_of(arena, (cupath_action){.type = CP_RUN, .command = command});
}

const cp_fix *cp_fix_shell(cp_arena *arena, const char *line) {
    return cp_fix_of(arena, (cupath_action){.type = CP_SHELL, .value = line});
}

const cp_fix *cp_fix_eval(cp_arena *arena, cp_vector command) {
    const char *line = cp_fix_line(arena, cp_fix_run(arena, command));
    return cp_fix_shell(
        arena,
        cp_format(arena, CP_PER_OS("eval \"$(%s)\"", "%s | Invoke-Expression"), line ? line : ""));
}

static uint64_t bit_of(int major) {
    return major < CP_MAJOR_LIMIT ? (uint64_t)1 << major : 0;
}

const cp_fix *cp_fix_for_major(cp_arena *arena, const cp_fix *fix, int major) {
    return fix ? CP_MAKE(arena, cp_fix, fix->actions, fix->obstacle, fix->majors | bit_of(major))
               : NULL;
}

bool cp_installs_major(const cp_fix *fix, int major) {
    return fix && fix->majors & bit_of(major);
}

/* The steps that change packages get the mark. A project's fix may have none, and only edit and
 * sync: then its last step does. */
const cp_fix *cp_fix_replacing(cp_arena *arena, const cp_fix *fix, cp_vector names) {
    if (!fix || fix->obstacle)
        return fix;
    cp_vector actions = {0};
    bool has_mark = false;
    CP_EACH(const cupath_action, action, &fix->actions) {
        cupath_action marked = *action;
        if (action->type == CP_INSTALL || action->type == CP_REMOVE ||
            (!has_mark && action_index + 1 == fix->actions.count)) {
            marked.replaces = names;
            has_mark = true;
        }
        cp_push(arena, &actions, cp_duplicate(arena, &marked, sizeof marked));
    }
    return CP_MAKE(arena, cp_fix, .actions = actions, .majors = fix->majors);
}

cp_vector cp_replaced_by(cp_arena *arena, const cp_fix *fix) {
    cp_vector names = {0};
    if (!fix)
        return names;
    CP_EACH(const cupath_action, action, &fix->actions) {
        CP_EACH(const char, name, &action->replaces) {
            cp_push_unique(arena, &names, name);
        }
    }
    return names;
}

const cp_fix *cp_fix_refused(cp_arena *arena, const char *obstacle) {
    return CP_MAKE(arena, cp_fix, .obstacle = obstacle);
}

/* A project's manager fails to remove what is gone, and an edit needs making once. */
static bool is_done(cp_arena *arena, const cp_vector *earlier, const cupath_action *action) {
    bool is_repeat = false;
    CP_EACH(const cupath_action, each, earlier) {
        if (each->type == CP_INSTALL)
            is_repeat = false;
        else if (each->type == action->type && each->type == CP_SHELL)
            is_repeat |= cp_equal(each->value, action->value);
        else if (each->type == action->type && each->type == CP_REMOVE)
            is_repeat |= cp_equal(cp_join_all(arena, &each->command, " "),
                                  cp_join_all(arena, &action->command, " "));
    }
    return is_repeat;
}

const cp_fix *cp_fix_then(cp_arena *arena, const cp_fix *first, const cp_fix *second) {
    if (!first || !second)
        return first ? first : second;
    if (first->obstacle || second->obstacle)
        return first->obstacle ? first : second;
    cp_vector actions = {0};
    cp_extend(arena, &actions, first->actions);
    CP_EACH(const cupath_action, action, &second->actions) {
        cp_push(arena, &actions, is_done(arena, &actions, action) ? NULL : action);
    }
    return CP_MAKE(arena, cp_fix, .actions = actions, .majors = first->majors | second->majors);
}

static const char *copy_text(cp_arena *arena, const char *text) {
    return text ? cp_native_text(arena, cp_copy(arena, text)) : NULL;
}

static cp_vector copy_words(cp_arena *arena, const cp_vector *words) {
    cp_vector copy = {0};
    CP_EACH(const char, word, words) {
        cp_push(arena, &copy, copy_text(arena, word));
    }
    return copy;
}

const cp_fix *cp_fix_copy(cp_arena *arena, const cp_fix *fix) {
    const cp_fix *copy = NULL;
    if (!fix)
        return NULL;
    CP_EACH(const cupath_action, action, &fix->actions) {
        cupath_action fresh = {action->type,
                               cp_copy(arena, action->tool),
                               copy_text(arena, action->place),
                               copy_words(arena, &action->packages),
                               cp_copy(arena, action->variable),
                               copy_text(arena, action->value),
                               copy_words(arena, &action->command),
                               copy_words(arena, &action->replaces)};
        copy = cp_fix_then(arena, copy, cp_fix_of(arena, fresh));
    }
    return copy;
}

static const char *line_of(cp_arena *arena, const cupath_action *action) {
    if (action->type == CP_SET)
        return cp_shell_set(arena, action->variable, action->value);
    if (action->type == CP_SHELL)
        return action->value;
    cp_vector words = {0};
    CP_EACH(const char, word, &action->command) {
        cp_push(arena, &words,
                word_index ? cp_shell_word(arena, word) : cp_shell_program(arena, word));
    }
    return cp_join_all(arena, &words, " ");
}

const char *cp_fix_line(cp_arena *arena, const cp_fix *fix) {
    const char *line = NULL;
    for (size_t index = fix ? fix->actions.count : 0; index-- > 0;)
        line = cp_shell_then(arena, line_of(arena, fix->actions.items[index]), line);
    return line ? cp_phrase(arena, "%s", line) : NULL;
}

const char *cupath_action_type(const cupath_action *action) {
    static const char names[][8] = {"install", "remove", "set", "run", "shell"};
    return names[action->type];
}

const char *cupath_action_tool(const cupath_action *action) {
    return action->tool;
}

const char *cupath_action_package(const cupath_action *action, size_t index) {
    return cp_at(&action->packages, index);
}

const char *cupath_action_replaces(const cupath_action *action, size_t index) {
    return cp_at(&action->replaces, index);
}

const char *cupath_action_variable(const cupath_action *action) {
    return action->variable;
}

const char *cupath_action_value(const cupath_action *action) {
    return action->value;
}

const char *cupath_action_word(const cupath_action *action, size_t index) {
    return cp_at(&action->command, index);
}
