/* Troubles as findings. */
#include "check/check.h"
#include "resolve/choice.h"

/* Troubles that read the same but for the file that has them. */
typedef struct group {
    const cp_subject *subject;
    const cp_trouble *trouble;
    cupath_severity severity;
    const char *text;
    cp_vector users;
    cp_map seen;
} group;

const char *cp_trouble_label(const cp_trouble *trouble) {
    static const char *const labels[CP_TROUBLE_SUPPLIED + 1] = {
        [CP_TROUBLE_MISSING] = "not found",
        [CP_TROUBLE_REFUSED] = "broken",
        [CP_TROUBLE_STUB] = "stub",
        [CP_TROUBLE_SYMBOL] = "lacks a symbol",
        [CP_TROUBLE_VERSION] = "lacks a version",
        [CP_TROUBLE_WRONG_DRIVER] = "wrong driver",
        [CP_TROUBLE_MIXED_MAJORS] = "another CUDA",
        [CP_TROUBLE_NO_DRIVER] = "no driver"};
    return labels[trouble->kind];
}

static const char *what_happens(cp_arena *arena, const cp_trouble *trouble) {
    const cp_object *provider = trouble->binding->provider;
    if (trouble->kind == CP_TROUBLE_NO_DRIVER)
        return "which is part of the NVIDIA driver, and this machine has none. That is fine for "
               "building, but it will not load here";
    if (!provider)
        return "which the loader would not find";
    if (trouble->kind == CP_TROUBLE_SUPPLIED)
        return "which the loader alone would not find";
    const char *taken =
        cp_format(arena, "and would get %s (%s)", provider->file->path, provider->route);
    switch (trouble->kind) {
    case CP_TROUBLE_STUB:
        return cp_concat(arena, taken, ", which is a stub, meant only for linking", "");
    case CP_TROUBLE_SYMBOL:
        return cp_concat(arena, taken, ", which lacks the symbol ", trouble->detail);
    case CP_TROUBLE_VERSION:
        return cp_concat(arena, taken, ", which lacks the version ", trouble->detail);
    case CP_TROUBLE_MIXED_MAJORS:
        return cp_concat(arena, taken, ", which is built for ", trouble->detail);
    default:
        return cp_concat(arena, taken, ", but ", trouble->detail);
    }
}

/* Some packages hold a build for each CUDA major, and pick one when they are imported. */
static bool is_spare_build(const cp_subject *subject) {
    return subject->client && subject->habit && !subject->is_named && subject->major &&
           subject->client->working_major && subject->client->working_major != subject->major;
}

/* Why the trouble need not break its package, or NULL. */
static const char *excuse_for(const cp_subject *subject, const cp_trouble *trouble) {
    cp_survey *survey = subject->check->survey;
    const cp_binding *binding = trouble->binding;
    if (is_spare_build(subject))
        return cp_format(survey->arena, "%s also has a build for CUDA %d, which lacks nothing.",
                         subject->client->name, subject->client->working_major);
    if (subject->client && subject->client->habit && !subject->is_named &&
        cp_is_program(subject->file))
        return cp_format(survey->arena, "Importing %s does not start this program.",
                         subject->client->name);
    if (!subject->client || !subject->habit || trouble->kind != CP_TROUBLE_MISSING)
        return NULL;
    if (!cp_is_cuda_name(binding->name))
        return "It is not NVIDIA's, and may be optional or loaded by Python beforehand.";
    const cp_component *row = cp_row_for(survey, binding->name);
    if (subject->is_named || binding->user != subject->map.root || !row ||
        row->product->flags & (CP_TOOLKIT | CP_DRIVER))
        return NULL;
    return cp_format(
        survey->arena,
        "No other file of %s links to that one, so it is probably an optional feature.",
        subject->client->name);
}

static const char *what_run_does(cp_arena *arena, const cp_trouble *trouble) {
    if (!trouble->mended_by)
        return "cupath run would not mend this.";
    if (!trouble->next)
        return cp_format(arena, "cupath run would mend this with %s.", trouble->mended_by);
    return cp_format(arena, "cupath run would supply %s, but then trip on %s (%s).",
                     trouble->mended_by, trouble->next->binding->name,
                     cp_trouble_label(trouble->next));
}

static const char *what_client_does(const cp_subject *subject, const cp_trouble *trouble) {
    return cp_format(subject->check->survey->arena,
                     subject->habit == CP_HABIT_KNOWN
                         ? "%s normally has such libraries loaded first, and a copy is at %s."
                         : "%s seems to load such libraries itself, and a copy is at %s. If the "
                           "import fails all the same, start Python with cupath run.",
                     subject->client->name, trouble->binding->provider->file->path);
}

static group weigh(cp_subject *subject, const cp_trouble *trouble) {
    cp_arena *arena = subject->check->survey->arena;
    const cp_binding *binding = trouble->binding;
    group weighed = {.subject = subject, .trouble = trouble, .severity = CUPATH_NOTE};
    const char *comment = excuse_for(subject, trouble);
    if (trouble->kind == CP_TROUBLE_SUPPLIED && subject->client) {
        comment = what_client_does(subject, trouble);
        weighed.severity = subject->habit == CP_HABIT_KNOWN ? CUPATH_NOTE : CUPATH_WARNING;
    } else if (!comment && cp_is_fatal(trouble)) {
        cp_try_run(subject);
        bool is_sure = !binding->is_doubtful && trouble->kind != CP_TROUBLE_MIXED_MAJORS;
        weighed.severity = is_sure ? CUPATH_ERROR : CUPATH_WARNING;
        comment = cp_concat(arena,
                            binding->is_doubtful ? "A search path has an entry that only the "
                                                   "loader can expand, so this is not certain. "
                                                 : "",
                            what_run_does(arena, trouble), "");
    }
    weighed.text = cp_format(
        arena, "%s%s, %s.%s%s", binding->name, binding->is_at_run_time ? " at run time" : "",
        what_happens(arena, trouble), comment ? " " : "", comment ? comment : "");
    return weighed;
}

static void add_to_groups(cp_arena *arena, group weighed, cp_map *by_text, cp_vector *groups) {
    group *shared = cp_map_get(by_text, weighed.text);
    if (!shared && (shared = CP_NEW(arena, group)) != NULL) {
        *shared = weighed;
        cp_map_add(arena, by_text, weighed.text, shared);
        cp_push(arena, groups, shared);
    }
    const char *user = weighed.trouble->binding->user->file->path;
    if (shared && cp_map_add(arena, &shared->seen, user, user))
        cp_push(arena, &shared->users, user);
}

static void report_group(cp_check *check, const group *shared) {
    const cp_trouble *trouble = shared->trouble;
    const cp_object *provider = trouble->binding->provider;
    size_t others = shared->users.count - 1;
    cupath_finding *finding = cp_report_add(
        check->report, &cp_check_codes[trouble->kind], shared->severity, "%s %s %s",
        trouble->binding->user->file->path,
        others ? cp_format(check->survey->arena, "and %zu more need", others) : "needs",
        shared->text);
    cp_finding_add_path(finding, provider ? provider->file->path : NULL);
    CP_EACH(const char, user, &shared->users) {
        cp_finding_add_path(finding, user);
    }
    if (cp_is_fatal(trouble) && shared->severity != CUPATH_NOTE)
        cp_finding_set_fix(finding, cp_remedy_for(shared->subject, trouble));
}

static void report_hardware(cp_check *check, const cp_subject *subject, cp_map *by_reason) {
    const char *reason = subject->major && !is_spare_build(subject)
                             ? cp_cannot_run(check->survey, subject->major)
                             : NULL;
    if (!reason)
        return;
    cupath_finding *finding = cp_map_get(by_reason, reason);
    if (!finding) {
        finding = cp_report_add(check->report, &cp_check_codes[CP_TROUBLE_CANNOT_RUN], CUPATH_ERROR,
                                "%s cannot use a GPU here: %s.", subject->file->path, reason);
        cp_map_add(check->survey->arena, by_reason, reason, finding);
    }
    cp_finding_add_path(finding, subject->file->path);
}

void cp_report_troubles(cp_check *check) {
    cp_map by_text = {0}, by_reason = {0};
    cp_vector groups = {0};
    CP_EACH(cp_subject, subject, &check->subjects) {
        CP_EACH(const cp_trouble, trouble, &subject->troubles) {
            add_to_groups(check->survey->arena, weigh(subject, trouble), &by_text, &groups);
        }
    }
    CP_EACH(const group, shared, &groups) {
        report_group(check, shared);
    }
    CP_EACH(const cp_subject, subject, &check->subjects) {
        report_hardware(check, subject, &by_reason);
    }
}
