/* Problems as findings. */
#include "check/check.h"
#include "resolve/choice.h"

/* Problems that read the same but for the file that has them. */
typedef struct group {
    const cp_subject *subject;
    const cp_problem *problem;
    cupath_severity severity;
    const char *text;
    cp_vector users;
    cp_map seen;
} group;

const char *cp_problem_label(const cp_problem *problem) {
    static const char *const labels[CP_PROBLEM_UNKNOWN_CODE + 1] = {
        [CP_PROBLEM_MISSING] = "not found",
        [CP_PROBLEM_REFUSED] = "broken",
        [CP_PROBLEM_STUB] = "stub",
        [CP_PROBLEM_SYMBOL] = "lacks a symbol",
        [CP_PROBLEM_VERSION] = "lacks a version",
        [CP_PROBLEM_WRONG_DRIVER] = "wrong driver",
        [CP_PROBLEM_MIXED_MAJORS] = "another CUDA",
        [CP_PROBLEM_NO_DRIVER] = "no driver"};
    return labels[problem->kind];
}

static const char *what_happens(cp_arena *arena, const cp_problem *problem) {
    const cp_object *provider = problem->binding->provider;
    if (problem->kind == CP_PROBLEM_NO_DRIVER)
        return "which is part of the NVIDIA driver, and this machine has none. That is fine for "
               "building, but it will not load here";
    if (!provider)
        return "which the loader would not find";
    if (problem->kind == CP_PROBLEM_SUPPLIED)
        return "which the loader alone would not find";
    const char *taken =
        cp_format(arena, "and would get %s (%s)", provider->file->path, provider->route);
    switch (problem->kind) {
    case CP_PROBLEM_STUB:
        return cp_concat(arena, taken, ", which is a stub, meant only for linking", "");
    case CP_PROBLEM_SYMBOL:
        return cp_concat(arena, taken, ", which lacks the symbol ", problem->detail);
    case CP_PROBLEM_VERSION:
        return cp_concat(arena, taken, ", which lacks the version ", problem->detail);
    case CP_PROBLEM_MIXED_MAJORS:
        return cp_concat(arena, taken, ", which is built for ", problem->detail);
    default:
        return cp_concat(arena, taken, ", but ", problem->detail);
    }
}

/* Some packages hold a build for each CUDA major, and pick one when they are imported. */
static bool is_spare_build(const cp_subject *subject) {
    return subject->client && subject->preloading && !subject->is_named && subject->major &&
           subject->client->working_major && subject->client->working_major != subject->major;
}

/* Why the problem need not break its package, or NULL. */
static const char *excuse_for(const cp_subject *subject, const cp_problem *problem) {
    cp_resolver *resolver = subject->check->resolver;
    const cp_binding *binding = problem->binding;
    if (is_spare_build(subject))
        return cp_format(resolver->arena, "%s also has a build for CUDA %d, which lacks nothing.",
                         subject->client->name, subject->client->working_major);
    if (subject->client && subject->client->preloading && !subject->is_named &&
        cp_is_program(subject->file))
        return cp_format(resolver->arena, "Importing %s does not start this program.",
                         subject->client->name);
    if (!subject->client || !subject->preloading || problem->kind != CP_PROBLEM_MISSING)
        return NULL;
    if (!cp_is_nvidia_name(binding->name))
        return "It is not NVIDIA's, and may be optional or loaded by Python beforehand.";
    const cp_component *row = cp_row_for(resolver->arena, binding->name);
    if (subject->is_named || binding->user != subject->map.root || !row ||
        row->product->flags & (CP_TOOLKIT | CP_DRIVER))
        return NULL;
    return cp_format(
        resolver->arena,
        "No other file of %s links to that one, so it is probably an optional feature.",
        subject->client->name);
}

static const char *what_run_does(cp_arena *arena, const cp_problem *problem) {
    if (!problem->mended_by)
        return "cupath run would not mend this.";
    if (!problem->next)
        return cp_format(arena, "cupath run would mend this with %s.", problem->mended_by);
    return cp_format(arena, "cupath run would supply %s, but then trip on %s (%s).",
                     problem->mended_by, problem->next->binding->name,
                     cp_problem_label(problem->next));
}

static const char *what_client_does(const cp_subject *subject, const cp_problem *problem) {
    return cp_format(subject->check->resolver->arena,
                     subject->preloading == CP_PRELOADING_KNOWN
                         ? "%s normally has such libraries loaded first, and a copy is at %s."
                         : "%s seems to load such libraries itself, and a copy is at %s. If the "
                           "import fails all the same, start Python with cupath run.",
                     subject->client->name, problem->binding->provider->file->path);
}

static group weigh(cp_subject *subject, const cp_problem *problem) {
    cp_arena *arena = subject->check->resolver->arena;
    const cp_binding *binding = problem->binding;
    group weighed = {.subject = subject, .problem = problem, .severity = CUPATH_NOTE};
    const char *comment = excuse_for(subject, problem);
    if (problem->kind == CP_PROBLEM_SUPPLIED && subject->client) {
        comment = what_client_does(subject, problem);
        weighed.severity =
            subject->preloading == CP_PRELOADING_KNOWN ? CUPATH_NOTE : CUPATH_WARNING;
    } else if (!comment && cp_is_fatal(problem)) {
        cp_try_run(subject);
        weighed.severity = problem->severity;
        comment = cp_concat(arena,
                            binding->is_doubtful ? "A search path has an entry that only the "
                                                   "loader can expand, so this is not certain. "
                                                 : "",
                            what_run_does(arena, problem), "");
    }
    weighed.text = cp_format(
        arena, "%s%s, %s.%s%s", binding->name, binding->is_at_run_time ? " at run time" : "",
        what_happens(arena, problem), comment ? " " : "", comment ? comment : "");
    return weighed;
}

static void add_to_groups(cp_arena *arena, group weighed, cp_map *by_text, cp_vector *groups) {
    group *shared = cp_map_get(by_text, weighed.text);
    if (!shared && (shared = CP_NEW(arena, group)) != NULL) {
        *shared = weighed;
        cp_map_add(arena, by_text, weighed.text, shared);
        cp_push(arena, groups, shared);
    }
    const char *user = weighed.problem->binding->user->file->path;
    if (shared && cp_map_add(arena, &shared->seen, user, user))
        cp_push(arena, &shared->users, user);
}

static void report_group(cp_check *check, const group *shared) {
    const cp_problem *problem = shared->problem;
    const cp_object *provider = problem->binding->provider;
    size_t others = shared->users.count - 1;
    cupath_finding *finding = cp_report_add(
        check->report, &cp_check_codes[problem->kind], shared->severity, "%s %s %s",
        problem->binding->user->file->path,
        others ? cp_format(check->resolver->arena, "and %zu more need", others) : "needs",
        shared->text);
    cp_finding_add_path(finding, provider ? provider->file->path : NULL);
    CP_EACH(const char, user, &shared->users) {
        cp_finding_add_path(finding, user);
    }
    if (cp_is_fatal(problem) && shared->severity != CUPATH_NOTE)
        cp_finding_set_fix(finding, cp_fix_for_problem(shared->subject, problem));
}

static void report_hardware(cp_check *check, const cp_subject *subject, cp_map *by_reason) {
    const char *reason = subject->major && !is_spare_build(subject)
                             ? cp_cannot_run(check->resolver, subject->major)
                             : NULL;
    if (!reason)
        return;
    cupath_finding *finding = cp_map_get(by_reason, reason);
    if (!finding) {
        finding = cp_report_add(check->report, &cp_check_codes[CP_PROBLEM_CANNOT_RUN], CUPATH_ERROR,
                                "%s cannot use a GPU here: %s.", subject->file->path, reason);
        cp_map_add(check->resolver->arena, by_reason, reason, finding);
    }
    cp_finding_add_path(finding, subject->file->path);
}

void cp_report_problems(cp_check *check) {
    cp_map by_text = {0}, by_reason = {0};
    cp_vector groups = {0};
    CP_EACH(cp_subject, subject, &check->subjects) {
        CP_EACH(const cp_problem, problem, &subject->problems) {
            add_to_groups(check->resolver->arena, weigh(subject, problem), &by_text, &groups);
        }
    }
    CP_EACH(const group, shared, &groups) {
        report_group(check, shared);
    }
    CP_EACH(const cp_subject, subject, &check->subjects) {
        report_hardware(check, subject, &by_reason);
    }
}
