/* A search of every component costs more than starting a program. So its outcome is kept with all
 * that it rested on, and stands for as long as none of that changes.
 *
 * After a line with the digest of the rest, each line of a memo is a letter and a text:
 *
 *     q  the question            e  the digest of a variable's value, and its name
 *     v  the major and the view  s  the stamp of a file, and its path
 *     n  a note
 */
#include "loader/loader.h"
#include "os/writing.h"
#include "view/places.h"

#include <cupath/version.h>
#include <inttypes.h>

enum {
    DIGITS = 16,
    LARGEST_MEMO = 16 << 20,
    NAME_DIGITS = 2 /* So there are never more than 256 memos. */
};

static const char *stamp_line(cp_arena *arena, cp_stamp stamp, const char *path) {
    return cp_format(arena, "s%016" PRIx64 "%s", stamp.value, path);
}

static const char *variable_line(cp_arena *arena, const cp_config *config, const char *name) {
    const char *value = cp_config_variable(config, name);
    return cp_concat(arena, "e", cp_digest(arena, value ? cp_concat(arena, "=", value, "") : ""),
                     name);
}

/* What a search takes from anywhere but variables and files. The variables that are named here
 * only keep a user's environments from sharing one memo. */
static const char *question_of(cp_resolver *resolver, const cp_program_needs *needs) {
    cp_arena *arena = resolver->arena;
    const cp_config *config = resolver->config;
    const char *program = cp_program_path(resolver->machine);
    cp_vector facts = {0};
    const char *texts[] = {
        CUPATH_VERSION,
        cp_format(arena, "%d %u %d %d %d", config->cuda, config->sources, config->has_overrides,
                  config->hosted, needs->major),
        cp_join_all(arena, &needs->sonames, " "),
        program ? stamp_line(arena, cp_os_stamp(program), program) : NULL,
        cp_glibc_version(resolver->machine),
        needs->python ? needs->python : config->python,
        config->python_prefix,
        config->python_executable,
        cp_join_all(arena, &config->python_path, "\n"),
        cp_config_variable(config, "PATH"),
        cp_config_variable(config, "PYTHONPATH"),
        cp_config_variable(config, "CUDA_HOME"),
    };
    for (size_t index = 0; index < CP_COUNT(texts); index++)
        cp_push(arena, &facts, cp_escaped(arena, texts[index] ? texts[index] : ""));
    CP_EACH(const cp_module, module, cp_modules(resolver->machine)) {
        cp_push(arena, &facts, cp_escaped(arena, module->path));
    }
    return cp_concat(arena, "q", cp_join_all(arena, &facts, "\t"), "");
}

cp_memo cp_memo_for(cp_resolver *resolver, const char *cache, const cp_program_needs *needs) {
    cp_arena *arena = resolver->arena;
    const char *question = question_of(resolver, needs);
    const char *name = cp_format(arena, "memo1-%.*s", NAME_DIGITS, cp_digest(arena, question));
    return (cp_memo){.cache = cache,
                     .path = cp_join(arena, cache, name),
                     .question = question,
                     .started_ns = cp_os_now_ns()};
}

static bool still_holds(cp_resolver *resolver, const cp_memo *memo, const char *line,
                        cp_view *view) {
    cp_arena *arena = resolver->arena;
    const char *subject = strlen(line) > DIGITS ? line + 1 + DIGITS : "";
    const char *name = strchr(line, ' ');
    switch (*line) {
    case 'q':
        return cp_equal(line, memo->question);
    case 'e':
        return cp_equal(line, variable_line(arena, resolver->config, subject));
    case 's':
        return cp_equal(line, stamp_line(arena, cp_os_stamp(subject), subject));
    case 'n':
        cp_push(arena, &view->notes, line + 1);
        return true;
    default:
        view->major = cp_version_parse(line + 1).number[0];
        view->path = name ? cp_join(arena, memo->cache, name + 1) : NULL;
        return name && cp_is_tree_name(name + 1);
    }
}

bool cp_memo_recall(cp_resolver *resolver, const cp_memo *memo, cp_view *view) {
    cp_arena *arena = resolver->arena;
    /* CUPATH_DEBUG asks to see the search. */
    const char *rest =
        resolver->config->debug ? NULL : cp_read_text(arena, memo->path, NULL, LARGEST_MEMO);
    const char *digest = cp_next_field(arena, &rest, "\n");
    /* Writers take no lock, so a memo may be torn. */
    if (!digest || !cp_equal(digest, cp_digest(arena, rest)))
        return false;
    cp_view recalled = {0};
    CP_EACH_FIELD(arena, line, rest, "\n") {
        if (!still_holds(resolver, memo, line, &recalled))
            return false;
    }
    *view = recalled;
    return recalled.path != NULL;
}

typedef struct recorder {
    cp_arena *arena;
    cp_vector lines;
    cp_map watched;
    int64_t latest_ns;
} recorder;

static void watch(recorder *record, const char *path) {
    cp_arena *arena = record->arena;
    if (!cp_map_add(arena, &record->watched, path, path))
        return;
    cp_stamp stamp = cp_os_stamp(path);
    const char *parent = cp_parent(arena, path);
    /* One missing directory stands for all that is below it. */
    if (!stamp.value && !cp_os_stamp(parent).value) {
        watch(record, parent);
        return;
    }
    /* A path with a newline does not fit on a line, so there can be no memo. */
    int64_t changed_ns = strchr(path, '\n') ? INT64_MAX : stamp.changed_ns;
    record->latest_ns = changed_ns > record->latest_ns ? changed_ns : record->latest_ns;
    cp_push(arena, &record->lines, stamp_line(arena, stamp, path));
}

void cp_memo_keep(const cp_memo *memo, const cp_contents *contents, const cp_view *view) {
    /* Its own, since nothing fails for the lack of a memo. */
    cp_arena arena = {0};
    recorder record = {.arena = &arena};
    cp_machine *machine = contents->resolver->machine;
    cp_push(&arena, &record.lines, "");
    cp_push(&arena, &record.lines, memo->question);
    CP_EACH(const char, name, &machine->variables_read) {
        cp_push(&arena, &record.lines, variable_line(&arena, machine->config, name));
    }
    /* A file that changed, went or was swapped once the search had begun may have been read as it
     * was before. */
    bool is_settled = !strchr(view->path, '\n');
    CP_EACH(const char, path, &machine->paths_read) {
        watch(&record, path);
    }
    CP_EACH(const char, path, &machine->paths_read) {
        is_settled &= cp_disk_info(machine, path).inode == cp_os_stat(&arena, path).inode;
    }
    is_settled &= record.latest_ns < memo->started_ns;
    watch(&record, view->path);
    CP_EACH(const cp_entry, entry, &contents->tree.entries) {
        if (entry->type == CP_ENTRY_DIR && !strchr(entry->name, '\n'))
            watch(&record, cp_join(&arena, view->path, entry->name));
    }
    CP_EACH(const char, note, &view->notes) {
        cp_push(&arena, &record.lines, cp_concat(&arena, "n", note, ""));
    }
    cp_push(&arena, &record.lines, cp_format(&arena, "v%d %s\n", view->major, contents->tree.name));
    const char *body = cp_join_all(&arena, &record.lines, "\n");
    if (is_settled)
        cp_os_write_text(&arena, memo->path, cp_concat(&arena, cp_digest(&arena, body), body, ""));
    cp_arena_free(&arena);
}
