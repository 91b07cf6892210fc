/* In a uv or Poetry project the next sync undoes what pip does, so a fix changes the project. */
#include "fix/fix.h"
#include "fix/project_index.h"

/* One `add` command. */
typedef struct addition {
    cp_section section;
    bool is_from_index;
    cp_vector requirements;
} addition;

typedef struct change {
    cp_machine *machine;
    cp_arena *arena;
    const cp_project *project;
    bool is_uv, has_environment;
    const char *site, *options;
    const char *address, *index; /* The index of builds and its name, or NULL. */
    cp_vector declarations;
    const cp_fix *preparation, *sources; /* They come in this order, before the additions. */
    cp_vector additions;
    bool is_upgrade, moves_framework;
} change;

static bool is_same_text(const char *a, const char *b) {
    return a && b ? cp_equal(a, b) : a == b;
}

static bool is_same_section(const cp_section *a, const cp_section *b) {
    return cp_equal(a->dir, b->dir) && is_same_text(a->option, b->option) &&
           is_same_text(a->name, b->name);
}

/* The manager's command, with `flags` last. It names the project unless the user is in it. */
static const cp_fix *command(const change *plan, cp_action_type type, const char *verb,
                             const cp_section *section, cp_vector packages, cp_vector flags) {
    cp_arena *arena = plan->arena;
    const char *tool = plan->is_uv ? "uv" : "poetry";
    cupath_action action = {type, type == CP_RUN ? NULL : tool, plan->site, packages,
                            .command = CP_LIST(arena, tool, verb)};
    cp_extend(arena, &action.command, packages);
    cp_extend(arena, &action.command, CP_LIST(arena, section->option, section->name));
    cp_extend(arena, &action.command, flags);
    if (!cp_disk_is_same(plan->machine, section->dir, cp_working_dir(plan->machine)))
        cp_extend(arena, &action.command,
                  CP_LIST(arena, plan->is_uv ? "--project" : "--directory", section->dir));
    return cp_fix_of(arena, action);
}

static const cp_fix *uv_sync(const change *plan, const char *dir, cp_vector flags) {
    return command(plan, CP_RUN, "sync", &(cp_section){.dir = dir}, (cp_vector){0}, flags);
}

/* Whether `uv sync` would remove nothing but what the change makes needless. */
static bool is_all_locked(const change *plan) {
    const cp_map *locked = cp_locked_packages(plan->machine, plan->project);
    CP_EACH(const cp_declaration, each, &plan->declarations) {
        const cp_section *section = &each->section;
        if (!cp_equal(section->dir, plan->project->root) ||
            (section->name &&
             !(cp_equal(section->option, "--group") && cp_equal(section->name, "dev"))))
            return false;
    }
    CP_EACH(const cp_distribution, each, cp_distributions(plan->machine)) {
        if (!cp_map_get(locked, each->name) && !cp_is_among(each->name, "pip setuptools wheel"))
            return false;
    }
    return true;
}

/* Whether the manager's own commands may clean the environment, and lose nothing of the user's. */
static bool may_clean(const change *plan) {
    return plan->has_environment && (!plan->is_uv || is_all_locked(plan));
}

/* Poetry finds the section by itself. */
static const cp_fix *removal(const change *plan, const cp_declaration *declared) {
    cp_arena *arena = plan->arena;
    cp_section section =
        plan->is_uv ? declared->section : (cp_section){.dir = declared->section.dir};
    const char *only_files = plan->is_uv ? "--no-sync" : "--lock";
    return command(plan, CP_REMOVE, "remove", &section, CP_LIST(arena, declared->requirement.name),
                   CP_LIST(arena, may_clean(plan) ? NULL : only_files));
}

static void add(change *plan, const cp_section *section, bool is_from_index, const char *text) {
    CP_EACH(addition, earlier, &plan->additions) {
        if (is_same_section(&earlier->section, section) &&
            earlier->is_from_index == is_from_index) {
            cp_push_unique(plan->arena, &earlier->requirements, text);
            return;
        }
    }
    cp_push(plan->arena, &plan->additions,
            CP_MAKE(plan->arena, addition, *section, is_from_index, CP_LIST(plan->arena, text)));
}

/* A removal takes the package's lines for other systems too, and those are put back. */
static void remove_first(change *plan, const cp_declaration *declared) {
    plan->preparation = cp_fix_then(plan->arena, plan->preparation, removal(plan, declared));
    CP_EACH(const cp_declaration, other, &plan->declarations) {
        if (!cp_equal(other->requirement.name, declared->requirement.name) ||
            !is_same_section(&other->section, &declared->section) ||
            cp_may_apply(plan->machine, other->requirement.marker))
            continue;
        add(plan, &other->section, false, other->text);
        /* An address may hold a credential, which no fix repeats. */
        if (strstr(other->text, "://"))
            plan->preparation =
                cp_fix_by_hand(plan->arena, other->section.dir, other->requirement.name);
    }
}

/* ---- One requirement ---- */

static bool has_builds_on_index(const cp_framework *row) {
    return row && (row->index || row->flags & CP_BUILT_WITH_HOST);
}

/* pip is given one index for all, and a project names one for each package. */
static bool is_from_index(const change *plan, const cp_requirement *wanted) {
    const cp_framework *row = cp_framework_named(wanted->name);
    return plan->address && has_builds_on_index(row) &&
           (!row->index || !cp_is_met(plan->machine, wanted) ||
            strchr(cp_requirement_text(plan->arena, wanted), '+'));
}

/* Adds the declared extras but those of another CUDA. Returns whether there are any such. */
static bool inherit_extras(cp_arena *arena, cp_requirement *wanted, const cp_vector *declared) {
    cp_vector extras = {0};
    bool drops_any = false;
    cp_extend(arena, &extras, wanted->extras);
    CP_EACH(const char, extra, declared) {
        if (wanted->extras.count && !cp_contains(&wanted->extras, extra) &&
            cp_matches_any("cu# cuda cuda#*", extra))
            drops_any = true;
        else
            cp_push_unique(arena, &extras, extra);
    }
    wanted->extras = extras;
    return drops_any;
}

/* A source for some systems brings the build there, and the others need the plain version. */
static cp_vector without_tags(cp_arena *arena, const cp_vector *clauses) {
    cp_vector plain = {0};
    CP_EACH(const cp_clause, clause, clauses) {
        cp_push(arena, &plain,
                CP_MAKE(arena, cp_clause, clause->relation,
                        cp_copy_n(arena, clause->version, strcspn(clause->version, "+"))));
    }
    return plain;
}

/* Puts `wanted` where `model` is, with its marker. That is the package's own line, or another's. */
static void declare(change *plan, cp_requirement wanted, const cp_declaration *model) {
    cp_machine *machine = plan->machine;
    cp_arena *arena = plan->arena;
    const char *dir = model->section.dir, *marker = model->requirement.marker;
    const cp_requirement *old =
        cp_equal(model->requirement.name, wanted.name) ? &model->requirement : NULL;
    bool uses_index = is_from_index(plan, &wanted);
    bool writes_source =
        uses_index && plan->is_uv && cp_needs_written_source(machine, dir, wanted.name);
    bool has_source = cp_sources_of(machine, dir, wanted.name).count > 0;
    bool returns_to_pypi = !plan->options && !cp_is_met(machine, &wanted) &&
                           has_builds_on_index(cp_framework_named(wanted.name));
    bool drops_extra = old && inherit_extras(arena, &wanted, &old->extras);
    bool drops_bounds = old && old->clauses.count && !wanted.clauses.count;
    /* `add` keeps a line's source. uv's also keeps its extras, and its bounds if it gets none. */
    if (old && ((has_source && (writes_source || returns_to_pypi)) ||
                (plan->is_uv && (drops_extra || drops_bounds))))
        remove_first(plan, model);
    if (uses_index && !plan->index)
        plan->index = cp_index_name(machine, dir, plan->address, wanted.name);
    if (uses_index && plan->is_uv)
        plan->preparation = cp_fix_then(arena, plan->preparation,
                                        cp_fix_uv_index(machine, dir, plan->index, plan->address));
    if (writes_source) {
        plan->sources = cp_fix_then(arena, plan->sources,
                                    cp_fix_uv_source(machine, dir, wanted.name, plan->index));
        wanted.clauses = without_tags(arena, &wanted.clauses);
    }
    /* Poetry skips a bare name that it has, and takes only the latest of one that it lacks. */
    const char *bounds = !plan->is_uv && !wanted.clauses.count ? ">=0" : "";
    add(plan, &model->section, uses_index && !writes_source,
        cp_format(arena, "%s%s%s%s", cp_requirement_text(arena, &wanted), bounds,
                  marker ? "; " : "",
                  marker ? cp_replace_char(arena, cp_trim(arena, marker), '\'', '"') : ""));
}

/* The lines for this system that have the package or, with `takes_kin`, one of its framework. */
static cp_vector lines_of(const change *plan, const char *name, bool takes_kin) {
    const cp_framework *row = takes_kin ? cp_framework_named(name) : NULL;
    cp_vector lines = {0};
    CP_EACH(const cp_declaration, each, &plan->declarations) {
        const cp_requirement *own = &each->requirement;
        if ((cp_equal(own->name, name) || (row && row == cp_framework_named(own->name))) &&
            cp_may_apply(plan->machine, own->marker))
            cp_push(plan->arena, &lines, each);
    }
    return lines;
}

/* A package that is new to the manifest goes with its kin, or with the first of the fix. */
static void plan_additions(change *plan, const cp_vector *packages) {
    const cp_declaration in_main = {{.dir = plan->project->member}, {.name = ""}, NULL};
    const cp_declaration *first = &in_main;
    CP_EACH(const char, text, packages) {
        const cp_requirement *wanted = cp_requirement_parse(plan->arena, text);
        if (!wanted)
            continue;
        cp_vector lines = lines_of(plan, wanted->name, false);
        lines = lines.count ? lines : lines_of(plan, wanted->name, true);
        first = text_index || !lines.count ? first : lines.items[0];
        if (!lines.count)
            declare(plan, *wanted, first);
        CP_EACH(const cp_declaration, line, &lines) {
            declare(plan, *wanted, line);
        }
        plan->moves_framework |=
            cp_framework_named(wanted->name) || cp_twins_of(plan->machine, wanted->name).count;
    }
}

/* ---- The environment ---- */

/* The wheels of cuDNN for two majors have the same files, and removing the old one after the new
 * one came deletes the new one's. These must go before, and the manager brings back what it needs.
 * Where it removes the old ones first by itself, only pairs that are both there must. */
static cp_vector wheels_to_clear(const change *plan, bool removes_first) {
    const cp_map *locked = cp_locked_packages(plan->machine, plan->project);
    cp_vector names = {0};
    CP_EACH(const cp_distribution, each, cp_distributions(plan->machine)) {
        if (cp_twins_of(plan->machine, each->name).count ||
            (!removes_first && cp_may_have_twins(plan->machine, each->name) &&
             cp_map_get(locked, each->name)))
            cp_push(plan->arena, &names, each->name);
    }
    return names;
}

static bool has_shared_files(const change *plan) {
    return plan->moves_framework && plan->has_environment && wheels_to_clear(plan, false).count;
}

static const cp_fix *clear(const change *plan, bool removes_first) {
    cp_vector names =
        has_shared_files(plan) ? wheels_to_clear(plan, removes_first) : (cp_vector){0};
    return names.count ? cp_fix_environment(plan->machine, plan->site, CP_REMOVE, NULL, names)
                       : NULL;
}

/* Poetry removes a package only as it drops it from its lock, so each step changes the environment.
 */
static const cp_fix *with_poetry(const change *plan) {
    cp_arena *arena = plan->arena;
    const cp_fix *fix = NULL;
    if (plan->index && !cp_has_index_named(plan->machine, plan->project->root, plan->index))
        fix = command(plan, CP_RUN, "source", &(cp_section){.dir = plan->project->root},
                      (cp_vector){0},
                      CP_LIST(arena, "add", "--priority", "explicit", plan->index, plan->address));
    fix = cp_fix_then(arena, cp_fix_then(arena, clear(plan, true), plan->preparation), fix);
    CP_EACH(const addition, each, &plan->additions) {
        cp_vector flags =
            each->is_from_index ? CP_LIST(arena, "--source", plan->index) : (cp_vector){0};
        cp_push(arena, &flags, plan->has_environment ? NULL : "--lock");
        fix = cp_fix_then(
            arena, fix,
            command(plan, CP_INSTALL, "add", &each->section, each->requirements, flags));
    }
    return fix;
}

static cp_vector upgrades(const change *plan, const cp_vector *packages) {
    cp_vector flags = {0};
    CP_EACH(const char, text, packages) {
        const cp_requirement *wanted = cp_requirement_parse(plan->arena, text);
        if (wanted && plan->is_upgrade && cp_distribution_named(plan->machine, wanted->name))
            cp_extend(plan->arena, &flags, CP_LIST(plan->arena, "--upgrade-package", wanted->name));
    }
    return flags;
}

/* `uv add` leaves the wheels that are no longer needed, so a change of build ends in a sync. So
 * does one of several steps, since the project may have no solution between them. */
static const cp_fix *with_uv(const change *plan, cp_vector last_flags) {
    cp_arena *arena = plan->arena;
    const addition *first = cp_at(&plan->additions, 0);
    const cp_fix *fix = cp_fix_then(arena, plan->preparation, plan->sources);
    if (!first)
        return NULL;
    bool is_one_step = plan->additions.count == 1 && !first->is_from_index;
    if (is_one_step && !has_shared_files(plan))
        return cp_fix_then(
            arena, fix,
            command(plan, CP_INSTALL, "add", &first->section, first->requirements, last_flags));
    bool is_exact = is_all_locked(plan);
    cp_push(arena, &last_flags, is_exact || !plan->has_environment ? NULL : "--inexact");
    CP_EACH(const addition, each, &plan->additions) {
        const cp_section *section = &each->section;
        cp_vector flags =
            each->is_from_index
                ? CP_LIST(arena, "--index", cp_concat(arena, plan->index, "=", plan->address))
                : (cp_vector){0};
        cp_push(arena, &flags, is_one_step ? "--no-sync" : "--frozen");
        fix = cp_fix_then(arena, fix,
                          command(plan, CP_INSTALL, "add", section, each->requirements, flags));
        if (!cp_equal(section->dir, first->section.dir))
            cp_push_unique(arena, &last_flags, "--all-packages");
        if (!is_exact && section->name && !cp_contains(&last_flags, section->name))
            cp_extend(arena, &last_flags,
                      CP_LIST(arena, cp_equal(section->option, "--group") ? "--group" : "--extra",
                              section->name));
    }
    return cp_fix_then(arena, cp_fix_then(arena, fix, clear(plan, is_exact)),
                       uv_sync(plan, first->section.dir, last_flags));
}

/* A reinstall changes no version, so it lasts by itself. uv's own one keeps to the lock's index. */
static const cp_fix *reinstall(const change *plan, const cp_vector *packages) {
    cp_vector flags = CP_LIST(plan->arena, "--inexact");
    bool is_in_lock =
        plan->is_uv && is_all_locked(plan) && !cp_is_among("--no-binary", plan->options);
    CP_EACH(const char, pin, packages) {
        const cp_requirement *wanted = cp_requirement_parse(plan->arena, pin);
        is_in_lock &= wanted && cp_map_get(cp_locked_packages(plan->machine, plan->project),
                                           cp_requirement_text(plan->arena, wanted));
        cp_extend(plan->arena, &flags,
                  CP_LIST(plan->arena, "--reinstall-package", wanted ? wanted->name : NULL));
    }
    return is_in_lock ? uv_sync(plan, plan->project->root, flags)
                      : cp_fix_environment(plan->machine, plan->site, CP_INSTALL, plan->options,
                                           *packages);
}

/* One that another package requires goes when the rest of the fix changes that package. */
static const cp_fix *remove_all(const change *plan, const cp_vector *names) {
    cp_machine *machine = plan->machine;
    const cp_fix *fix = NULL;
    cp_vector left = {0};
    CP_EACH(const char, spelt, names) {
        const char *name = cp_canonical_name(plan->arena, spelt);
        cp_vector lines = lines_of(plan, name, false);
        CP_EACH(const cp_declaration, line, &lines) {
            fix = cp_fix_then(plan->arena, fix, removal(plan, line));
        }
        bool is_managed =
            lines.count || (cp_demands_on(machine, name, false).count &&
                            cp_map_get(cp_locked_packages(machine, plan->project), name));
        if (plan->has_environment && cp_distribution_named(machine, name) &&
            !(is_managed && may_clean(plan)))
            cp_push(plan->arena, &left, spelt);
    }
    return cp_fix_then(plan->arena, fix,
                       left.count ? cp_fix_environment(machine, plan->site, CP_REMOVE, NULL, left)
                                  : NULL);
}

const cp_fix *cp_fix_pip_unchecked(cp_machine *machine, const char *site, cp_action_type type,
                                   const char *options, cp_vector packages) {
    const cp_project *project = cp_project_of_site(machine, site);
    if (!project)
        return cp_fix_environment(machine, site, type, options, packages);
    change plan = {machine,
                   machine->arena,
                   project,
                   project->manager == CP_UV,
                   project->environment || site,
                   site,
                   options,
                   .address = options ? cp_after(options, "--index-url ") : NULL,
                   .declarations = cp_declarations_of(machine, project),
                   .is_upgrade = cp_is_among("--upgrade", options)};
    if (type == CP_REMOVE)
        return remove_all(&plan, &packages);
    if (cp_is_among("--force-reinstall", options))
        return reinstall(&plan, &packages);
    plan_additions(&plan, &packages);
    return plan.is_uv ? with_uv(&plan, upgrades(&plan, &packages)) : with_poetry(&plan);
}

const cp_fix *cp_fix_pip(cp_machine *machine, const char *site, cp_action_type type,
                         const char *options, cp_vector packages) {
    const char *obstacle = type == CP_INSTALL ? cp_obstacle_to_install(machine, &packages)
                                              : cp_obstacle_to_removal(machine, &packages);
    return obstacle ? cp_fix_refused(machine->arena, obstacle)
                    : cp_fix_pip_unchecked(machine, site, type, options, packages);
}
