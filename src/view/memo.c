/* A search of every component costs more than starting a program. So its outcome is kept with all
 * that it rested on, and stands for as long as none of that changes.
 *
 * After a line with the digest of the rest, each line of a memo is a letter and a text:
 *
 *     q  the question        e  the digest of a variable's value, and its name
 *     v  the view            s  the stamp of a file, and its path
 *     m  the major           l  a directory for the loader's path
 *     n  a note              w  a warning
 *     i  the same as s, of a file whose content does not count
 *     a  the auditor
 *     k  nothing: the view has stubs under their sonames
 */
#include "loader/loader.h"
#include "machine/gpus.h"
#include "os/host.h"
#include "os/writing.h"
#include "view/places.h"

#include <cupath/version.h>

enum {
    DIGITS = 16,
    LARGEST_MEMO = 16 << 20,
    NAME_DIGITS = 2 /* So there are never more than 256 memos. */
};

/* A number that changes when the path leads to another file or, `with_content`, when that does. */
static const char *stamp_line(cp_arena *arena, cp_file_info info, bool with_content,
                              const char *path) {
    const uint64_t facts[] = {info.type,
                              info.device,
                              info.inode,
                              info.size,
                              (uint64_t)info.modified_ns,
                              (uint64_t)info.changed_ns};
    size_t size = with_content ? sizeof facts : 3 * sizeof *facts;
    return cp_concat(arena, with_content ? "s" : "i",
                     cp_digest_of_bytes(arena, (cp_bytes){(const unsigned char *)facts, size}),
                     path);
}

static cp_file_info info_now(const char *path) {
    cp_arena arena = {0};
    cp_file_info info = cp_os_stat(&arena, path);
    info.type = arena.fault ? CP_FILE_UNREACHABLE : info.type;
    cp_arena_free(&arena);
    return info;
}

static const char *variable_line(cp_arena *arena, const cp_config *config, const char *name) {
    const char *value = cp_config_variable(config, name);
    return cp_concat(arena, "e", cp_digest(arena, value ? cp_concat(arena, "=", value, "") : ""),
                     name);
}

/* What a search takes from anywhere but variables and files. The variables that are named here
 * only keep a user's environments from sharing one memo. */
static const char *question_of(cp_machine *machine, const char *wish, const cp_command *command) {
    cp_arena *arena = machine->arena;
    const cp_config *config = machine->config;
    const char *program = cp_program_path(machine);
    cp_vector facts = {0};
    const char *texts[] = {
        CUPATH_VERSION,
        cp_format(arena, "%d %u %d %d", config->cuda, config->sources, config->has_overrides,
                  config->hosted),
        config->cuda_range.text,
        cp_join_all(arena, &config->directories, "\n"),
        cp_command_text(arena, command),
        wish,
        cp_os_host_name(arena),
        program ? stamp_line(arena, info_now(program), true, program) : NULL,
        cp_glibc_version(machine),
        config->python,
        config->python_prefix,
        config->python_executable,
        cp_join_all(arena, &config->python_path, "\n"),
        cp_config_variable(config, "PATH"),
        cp_config_variable(config, "PYTHONPATH"),
        cp_config_variable(config, "CUDA_HOME"),
    };
    for (size_t index = 0; index < CP_COUNT(texts); index++)
        cp_push(arena, &facts, texts[index] ? texts[index] : "");
    CP_EACH(const cp_gpu, gpu, &config->gpus) {
        cp_push(arena, &facts,
                cp_format(arena, "sm_%d%s", gpu->architecture, gpu->wants_ptx ? "+" : ""));
    }
    CP_EACH(const cp_module, module, cp_modules(machine)) {
        cp_push(arena, &facts, module->path);
    }
    return cp_join_all(arena, &facts, "\t");
}

cp_memo cp_memo_for(cp_machine *machine, const char *wish, const cp_command *command) {
    return (cp_memo){question_of(machine, wish, command), cp_os_now_ns()};
}

static const char *path_of(cp_arena *arena, const char *cache, const cp_memo *memo) {
    return cp_format(arena, "%s/memo3-%.*s", cache, NAME_DIGITS, cp_digest(arena, memo->question));
}

/* `line` is without its escapes. */
static bool still_holds(cp_machine *machine, const cp_memo *memo, const char *line, cp_view *view) {
    cp_arena *arena = machine->arena;
    const char *subject = strlen(line) > DIGITS ? line + 1 + DIGITS : "", *text = line + 1;
    switch (*line) {
    case 'q':
        return strcmp(text, memo->question) == 0;
    case 'e':
        return cp_equal(line, variable_line(arena, machine->config, subject));
    case 'i':
    case 's':
        return cp_equal(line, stamp_line(arena, info_now(subject), *line == 's', subject));
    case 'm':
        view->major = cp_version_parse(text).number[0];
        return true;
    case 'v':
        view->path = text;
        return true;
    case 'a':
        view->auditor = text;
        return true;
    case 'k':
        return view->has_stub_sonames = true;
    default:
        cp_push(arena,
                *line == 'l'   ? &view->library_dirs
                : *line == 'n' ? &view->notes
                               : &view->warnings,
                text);
        return *line != '\0';
    }
}

bool cp_memo_recall(cp_machine *machine, const char *cache, const cp_memo *memo, cp_view *view) {
    cp_arena *arena = machine->arena;
    /* CUPATH_DEBUG asks to see the search. */
    const char *rest = machine->config->debug
                           ? NULL
                           : cp_read_text(arena, path_of(arena, cache, memo), NULL, LARGEST_MEMO);
    const char *digest = cp_next_field(arena, &rest, "\n");
    /* Writers take no lock, so a memo may be torn. */
    if (!digest || !cp_equal(digest, cp_digest(arena, rest)))
        return false;
    cp_view recalled = {0};
    CP_EACH_FIELD(arena, line, rest, "\n") {
        if (!still_holds(machine, memo, cp_unescaped(arena, line), &recalled))
            return false;
    }
    *view = recalled;
    return recalled.path != NULL;
}

typedef struct recorder {
    cp_arena *arena;
    cp_vector lines;
    int64_t started_ns;
    bool is_unsettled;
} recorder;

static void add_line(recorder *record, const char *letter, const char *text) {
    cp_push(record->arena, &record->lines,
            cp_concat(record->arena, letter, cp_escaped(record->arena, text), "\n"));
}

static void add_lines(recorder *record, const char *letter, const cp_vector *texts) {
    CP_EACH(const char, text, texts) {
        add_line(record, letter, text);
    }
}

/* A path needs no stamp where another's changes with it: an entry of a listed directory that was
 * only seen to be there, or a directory on the way to something that has a stamp. */
static void watch_paths(recorder *record, cp_machine *machine) {
    cp_arena *arena = record->arena;
    cp_map covered = {0};
    /* Backwards, since a directory is examined before what it holds. */
    for (size_t index = machine->paths_read.count; index-- > 0;) {
        const char *path = machine->paths_read.items[index], *parent = cp_parent(arena, path);
        cp_reading reading = cp_disk_reading(machine, path);
        const char *state = cp_map_get(&covered, path);
        bool is_there = reading.info.type >= CP_FILE_REGULAR;
        bool is_listed = is_there && !reading.is_link && cp_map_get(&machine->listings, parent) &&
                         cp_disk_listing(machine, parent)->type == CP_FILE_DIRECTORY;
        bool is_needed =
            reading.has_content_read || !(state || is_listed || reading.is_only_on_the_way);
        if (is_there && (is_needed || state))
            cp_map_add(arena, &covered, parent, parent);
        const char *line = stamp_line(arena, reading.info, reading.has_content_read, path);
        if (is_needed && cp_map_add(arena, &covered, line, line)) {
            add_line(record, "", line);
            record->is_unsettled |=
                reading.has_content_read && !cp_has_settled(reading.info, record->started_ns);
        }
    }
}

void cp_memo_keep(const cp_memo *memo, const char *cache, const cp_vector *machines,
                  const cp_vector *made, const cp_view *view) {
    /* Its own, since nothing fails for the lack of a memo. */
    cp_arena arena = {0};
    recorder record = {.arena = &arena, .started_ns = memo->started_ns};
    add_line(&record, "\nq", memo->question);
    CP_EACH(cp_machine, machine, machines) {
        CP_EACH(const char, name, &machine->variables_read) {
            add_line(&record, "", variable_line(&arena, machine->config, name));
        }
        watch_paths(&record, machine);
    }
    CP_EACH(const char, path, made) {
        add_line(&record, "", stamp_line(&arena, info_now(path), true, path));
    }
    add_lines(&record, "n", &view->notes);
    add_lines(&record, "w", &view->warnings);
    add_lines(&record, "l", &view->library_dirs);
    if (view->auditor)
        add_line(&record, "a", view->auditor);
    if (view->has_stub_sonames)
        add_line(&record, "k", "");
    add_line(&record, "m", cp_format(&arena, "%d", view->major));
    add_line(&record, "v", view->path);
    const char *body = cp_join_all(&arena, &record.lines, "");
    if (!record.is_unsettled)
        cp_os_write_text(&arena, path_of(&arena, cache, memo),
                         cp_concat(&arena, cp_digest(&arena, body), body, ""));
    cp_arena_free(&arena);
}
