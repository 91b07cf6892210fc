/* Reads requirement lists, with those that they include, into one list of packages. */
#include "check/lists.h"

#include "formats/address.h"
#include "formats/requirement_list.h"
#include "machine/nodes.h"
#include "packages/remedies.h"
#include "sources/python.h"

#include <cupath/check.h>

enum {
    MOST_FILES = 100,
    MOST_PROBLEMS = 10,
    MOST_CLAUSES = 64
};

typedef struct reading {
    cp_arena *arena;
    const cp_config *config;
    cp_machine host; /* A list is this host's file, also under a root. */
    cp_map seen;
    cp_vector lines, constraints, problems;
    const char *index, *extra_index, *first_path;
    bool has_links;
    size_t file_count;
} reading;

static void flag(reading *in, const char *path, const char *message, const cp_fix *fix) {
    if (in->problems.count < MOST_PROBLEMS)
        CP_FLAG(in, CP_PROBLEM_BAD_LIST, CUPATH_ERROR, message, {path}, fix);
}

static const char *name_of(const char *path) {
    return path ? path : "standard input";
}

/* The command that judges a list for the same hardware. */
static const char *command_for(cp_arena *arena, const cp_config *config, const char *path) {
    cp_vector words = CP_LIST(arena, "cupath", "check", "-r", path), gpus = {0};
    CP_EACH(const cp_stated_node, node, &config->nodes) {
        cp_extend(arena, &words, CP_LIST(arena, "--node", node->name));
    }
    CP_EACH(const cp_gpu, gpu, &config->gpus) {
        cp_push(arena, &gpus,
                gpu->model ? gpu->model : cp_format(arena, "sm_%d", gpu->architecture));
    }
    if (gpus.count && !config->nodes.count)
        cp_extend(arena, &words, CP_LIST(arena, "--gpu", cp_join_all(arena, &gpus, ",")));
    if (config->driver && !config->nodes.count)
        cp_extend(arena, &words, CP_LIST(arena, "--driver", config->driver));
    return cp_fix_line(arena, cp_fix_run(arena, words));
}

static void flag_other_format(reading *in, const char *path, const cp_requirement_list *list) {
    cp_arena *arena = in->arena;
    const char *file = list->exported_file;
    const char *line = cp_format(arena, "%s %s %s", list->export_command, file ? "&&" : "|",
                                 command_for(arena, in->config, file ? file : "-"));
    const char *dir = path ? cp_parent(arena, path) : NULL;
    bool is_elsewhere = dir && !cp_disk_is_same(&in->host, dir, cp_working_dir(&in->host));
    flag(in, path,
         cp_format(arena, "%s is %s, not a requirement list. Export it%s.%s", name_of(path),
                   list->other_format, is_elsewhere ? ", in its directory" : "",
                   file ? " That leaves out its packages from PyPI." : ""),
         cp_fix_shell(arena, line));
}

static const char *tidy_index(cp_arena *arena, const char *address) {
    return cp_copy_n(arena, address, strlen(address) - cp_ends_with(address, "/"));
}

static void read_file(reading *in, const char *typed, bool is_constraints);

/* NOLINTNEXTLINE(misc-no-recursion): MOST_FILES bounds it. */
static void read_bytes(reading *in, const char *path, const void *bytes, size_t size,
                       bool is_constraints) {
    cp_arena *arena = in->arena;
    if (size > CUPATH_LARGEST_LIST) {
        flag(in, path, cp_concat(arena, name_of(path), " is over the limit of 32 MiB.", ""), NULL);
        return;
    }
    cp_requirement_list list = cp_requirement_list_read(arena, bytes, size);
    in->file_count++;
    if (list.other_format)
        flag_other_format(in, path, &list);
    CP_EACH(const cp_list_line, line, &list.lines) {
        const char *why = line->kind == CP_LINE_UNREADABLE ? line->text : NULL;
        if (line->kind == CP_LINE_PACKAGE)
            cp_push(arena, is_constraints ? &in->constraints : &in->lines, line);
        else if (line->kind == CP_LINE_INDEX)
            in->index = tidy_index(arena, line->text);
        else if (line->kind == CP_LINE_EXTRA_INDEX && !cp_tag_of_index(in->extra_index))
            in->extra_index = tidy_index(arena, line->text);
        in->has_links |= line->kind == CP_LINE_LINKS;
        bool includes = line->kind == CP_LINE_INCLUDE || line->kind == CP_LINE_CONSTRAINTS;
        if (includes && strstr(line->text, "://"))
            why = cp_format(arena, "it includes %s, and cupath uses no network",
                            cp_public_address(arena, line->text));
        else if (includes)
            read_file(in,
                      path && !cp_is_absolute(line->text)
                          ? cp_join(arena, cp_parent(arena, path), line->text)
                          : line->text,
                      is_constraints || line->kind == CP_LINE_CONSTRAINTS);
        if (why)
            flag(in, path,
                 cp_format(arena, "Cannot read line %zu of %s: %s.", line->number, name_of(path),
                           why),
                 NULL);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): MOST_FILES bounds it. */
static void read_file(reading *in, const char *typed, bool is_constraints) {
    cp_arena *arena = in->arena;
    if (strstr(typed, "://")) {
        flag(in, NULL,
             cp_format(arena, "Cannot read %s: cupath uses no network.",
                       cp_public_address(arena, typed)),
             NULL);
        return;
    }
    const char *path = cp_typed_path(&in->host, typed);
    const char *key = cp_concat(arena, is_constraints ? "c" : "r", path, "");
    if (!cp_map_add(arena, &in->seen, key, key))
        return;
    in->first_path = in->file_count ? in->first_path : path;
    cp_input input;
    const char *why = "the lists include over 100 files";
    if (in->file_count < MOST_FILES && cp_disk_open(&in->host, path, &input)) {
        size_t size =
            input.size > CUPATH_LARGEST_LIST ? CUPATH_LARGEST_LIST + 1 : (size_t)input.size;
        const void *bytes = cp_input_slice(&input, 0, size > CUPATH_LARGEST_LIST ? 0 : size);
        cp_input_close(&input);
        why = bytes ? NULL : cp_why_unread(CP_FILE_REGULAR);
        if (bytes)
            read_bytes(in, path, bytes, size, is_constraints);
    } else if (in->file_count < MOST_FILES) {
        why = cp_why_unread(input.opened.info.type);
    }
    if (why)
        flag(in, path, cp_format(arena, "Cannot read %s: %s.", path, why), NULL);
}

/* ---- Markers ---- */

static cp_truth applies(cp_machine *machine, const cp_list_line *line,
                        const cp_marker_values *values) {
    const char *marker = line->requirement.marker;
    return marker ? cp_marker_holds(machine->arena, marker, values, "") : CP_TRUE;
}

/* Conda's list names its Python. Any other is for the interpreter at hand, unless that is left with
 * none of its lines, as where Poetry marks them all for a later Python. */
static const char *python_of_list(cp_machine *machine, const cp_vector *lines) {
    cp_arena *arena = machine->arena;
    CP_EACH(const cp_list_line, line, lines) {
        const cp_clause *pin = cp_at(&line->requirement.clauses, 0);
        if (line->conda_build && pin && cp_equal(line->requirement.name, "python"))
            return cp_version_text(arena, cp_version_cut(cp_version_parse(pin->version), 2));
    }
    const char *python = NULL;
    CP_EACH(const char, site, &cp_python_of(machine)->path) {
        if (!python && cp_is_site_dir(site))
            python = cp_python_tag_of(machine, site);
    }
    cp_marker_values values = cp_marker_values_of(machine, cp_version_parse(python), false);
    CP_EACH(const cp_list_line, line, lines) {
        if (applies(machine, line, &values) != CP_FALSE)
            return python;
    }
    return NULL;
}

static void add_line(cp_arena *arena, cp_listed *listed, const cp_list_line *line) {
    cp_requirement *all = &listed->requirement;
    bool may_matter = listed->row || strstr(all->name, "-cu") || cp_after(all->name, "nvidia-");
    if (may_matter && all->clauses.count &&
        !cp_specifiers_overlap(arena, &all->clauses, &line->requirement.clauses)) {
        listed->doubt =
            cp_format(arena, "line %zu asks for another version of it%s", line->number,
                      line->requirement.marker ? ": name the list's Python with --python" : "");
        listed->is_disputed = true;
        return;
    }
    if (all->clauses.count < MOST_CLAUSES)
        cp_extend(arena, &all->clauses, line->requirement.clauses);
    cp_extend(arena, &all->extras, line->requirement.extras);
    cp_extend(arena, &listed->askers, line->askers);
    listed->address = line->address ? line->address : listed->address;
    listed->conda_build = line->conda_build ? line->conda_build : listed->conda_build;
}

/* A framework goes by its distribution's name, where conda has another. */
static const char *distribution_name(const cp_list_line *line) {
    const char *name = line->requirement.name;
    for (size_t index = 0; line->conda_build && index < cp_framework_count; index++) {
        const cp_framework *row = &cp_frameworks[index];
        if (cp_equal(row->conda ? row->conda : "", name) && !cp_framework_named(name) &&
            !cp_is_framework_piece(name))
            return row->module;
    }
    return name;
}

static cp_vector packages_of(cp_machine *machine, const reading *in) {
    cp_arena *arena = machine->arena;
    cp_list *list =
        CP_MAKE(arena, cp_list, in->first_path, .python = python_of_list(machine, &in->lines),
                cp_platform_of(machine), in->index, in->extra_index, in->has_links);
    if (!list)
        return (cp_vector){0};
    cp_marker_values values = cp_marker_values_of(machine, cp_version_parse(list->python), false);
    CP_EACH(const cp_list_line, line, &in->lines) {
        cp_listed *listed = applies(machine, line, &values) != CP_FALSE
                                ? cp_listed_named(arena, list, distribution_name(line))
                                : NULL;
        if (listed)
            add_line(arena, listed, line);
    }
    cp_add_required(arena, list);
    CP_EACH(const cp_list_line, line, &in->constraints) {
        cp_listed *listed = cp_map_get(&list->by_name, line->requirement.name);
        if (listed && applies(machine, line, &values) != CP_FALSE)
            add_line(arena, listed, line);
    }
    return cp_pick_builds(machine, list);
}

cp_lists cp_read_lists(cp_machine *machine, const char *const *paths, const void *input,
                       size_t size) {
    cp_arena *arena = machine->arena;
    reading in = {.arena = arena, machine->config, {.arena = arena, .config = &(cp_config){0}}};
    for (; *paths; paths++) {
        if (!cp_equal(*paths, "-"))
            read_file(&in, *paths, false);
        else if (cp_map_add(arena, &in.seen, "-", "-"))
            read_bytes(&in, NULL, input, input ? size : 0, false);
    }
    return (cp_lists){packages_of(machine, &in), in.problems, in.file_count};
}

void cp_set_units_of_lists(cp_check *check, const cp_lists *lists) {
    cp_vector subjects = cp_judge_listed(check->judge, &lists->packages);
    check->units = (cp_vector){0};
    check->units_by_key = (cp_map){0};
    CP_EACH(cp_subject, subject, &subjects) {
        const char *name = subject->distribution->name;
        cp_unit_for(check, name,
                    (cp_unit){name, subject->judge, subject->distribution, .subject = subject});
    }
}
