#include "report/outcome.h"

#include "base/path.h"

enum {
    MOST_NAMED = 4
};

/* What like nodes share. */
struct cp_outcome {
    cp_map verdicts; /* Each cp_verdict, by its name. */
    cp_vector findings;
};

typedef struct node {
    const char *name;
    const cp_outcome *outcome;
} node;

static void begin_outcome(cupath_report *report) {
    report->outcome = CP_NEW(report->arena, cp_outcome);
    report->raised = report->outcome ? &report->outcome->findings : NULL;
}

void cp_report_begin(cupath_report *report, const cp_config *config) {
    report->is_strict = config->states_gpus;
    CP_EACH(const char, name, &config->ignored) {
        cp_push(report->arena, &report->ignored, cp_copy(report->arena, name));
    }
    begin_outcome(report);
}

const cp_outcome *cp_report_node(cupath_report *report, const char *name, const cp_outcome *alike) {
    cp_arena *arena = report->arena;
    if (!alike)
        begin_outcome(report);
    const cp_outcome *outcome = alike ? alike : report->outcome;
    if (outcome)
        cp_push(arena, &report->nodes, CP_MAKE(arena, node, cp_copy(arena, name), outcome));
    return outcome;
}

static int badness_of(const cp_verdict *verdict) {
    return (int)verdict->readiness + (verdict->falls_short ? CUPATH_PACKAGE_FAILS : 0);
}

void cp_report_verdict(cupath_report *report, cp_verdict verdict) {
    cp_arena *arena = report->arena;
    if (!report->outcome)
        return;
    verdict.name = cp_native_text(arena, cp_copy(arena, verdict.name));
    if (cp_map_add(arena, &report->rows, verdict.name, verdict.name))
        cp_push(arena, &report->names, verdict.name);
    cp_verdict *earlier = cp_map_get(&report->outcome->verdicts, verdict.name);
    if (!earlier)
        cp_map_add(arena, &report->outcome->verdicts, verdict.name,
                   cp_duplicate(arena, &verdict, sizeof verdict));
    else if (badness_of(&verdict) > badness_of(earlier))
        *earlier = verdict;
}

/* Only what does not use CUDA can be left out on one node and not on another. */
static cp_verdict verdict_in(const cp_outcome *outcome, const char *name) {
    const cp_verdict *found = cp_map_get(&outcome->verdicts, name);
    return found ? *found : (cp_verdict){name, CUPATH_PACKAGE_CPU, false};
}

int cp_report_badness(const cupath_report *report) {
    int worst = 0;
    bool has_error = false;
    if (!report->outcome)
        return 0;
    CP_EACH(const char, name, &report->names) {
        cp_verdict verdict = verdict_in(report->outcome, name);
        worst = badness_of(&verdict) > worst ? badness_of(&verdict) : worst;
    }
    CP_EACH(const cupath_finding, finding, &report->outcome->findings) {
        has_error |= finding->severity == CUPATH_ERROR && !finding->is_ignored;
    }
    return worst * 2 + has_error;
}

const char *cp_first_few(cp_arena *arena, const cp_vector *names) {
    cp_vector few = {0};
    size_t shown = names->count > MOST_NAMED ? MOST_NAMED - 1 : names->count;
    for (size_t index = 0; index < shown; index++)
        cp_push(arena, &few, names->items[index]);
    if (shown < names->count)
        cp_push(arena, &few, cp_format(arena, "%zu more", names->count - shown));
    return cp_list_in_words(arena, &few, "and");
}

static void name_hosts(cupath_report *report) {
    CP_EACH(const node, each, &report->nodes) {
        CP_EACH(cupath_finding, finding, &each->outcome->findings) {
            if (cp_at(&finding->nodes, finding->nodes.count - 1) != each->name)
                cp_push(report->arena, &finding->nodes, each->name);
        }
    }
    for (size_t severity = 0; severity < CP_COUNT(report->by_severity); severity++) {
        CP_EACH(cupath_finding, finding, &report->by_severity[severity]) {
            if (finding->nodes.count && finding->nodes.count < report->nodes.count)
                finding->host =
                    cp_phrase(report->arena, "%s", cp_first_few(report->arena, &finding->nodes));
        }
    }
}

/* Where a package has that verdict, and it counts: "" outside a fleet, and NULL for nowhere. */
static const char *where_short(cupath_report *report, const char *name,
                               cupath_readiness readiness) {
    cp_arena *arena = report->arena;
    cp_vector nodes = report->nodes, names = {0};
    if (!nodes.count && report->outcome)
        cp_push(arena, &nodes, CP_MAKE(arena, node, "", report->outcome));
    CP_EACH(const node, each, &nodes) {
        cp_verdict verdict = verdict_in(each->outcome, name);
        if (verdict.falls_short && verdict.readiness == readiness)
            cp_push(arena, &names, each->name);
    }
    if (!names.count || nodes.count == 1)
        return names.count ? "" : NULL;
    return names.count < nodes.count ? cp_concat(arena, " on ", cp_first_few(arena, &names), "")
                                     : " on every node";
}

/* As in "torch and vllm fail on V100@535", the worst verdict first. */
static cp_vector shortfalls_of(cupath_report *report) {
    static const char verbs[][2][24] = {
        [CUPATH_PACKAGE_UNKNOWN] = {"is unknown", "are unknown"},
        [CUPATH_PACKAGE_CPU] = {"does not use the GPU", "do not use the GPU"},
        [CUPATH_PACKAGE_FAILS] = {"fails", "fail"}};
    cp_arena *arena = report->arena;
    cp_vector clauses = {0};
    for (cupath_readiness each = CUPATH_PACKAGE_FAILS; each != CUPATH_PACKAGE_READY; each--) {
        cp_vector places = {0};
        cp_map names_by_place = {0};
        CP_EACH(const char, name, &report->names) {
            const char *place = where_short(report, name, each);
            if (!place)
                continue;
            cp_push_unique(arena, &places, place);
            cp_map_append(arena, &names_by_place, place, name);
        }
        CP_EACH(const char, place, &places) {
            cp_vector names = cp_map_list(&names_by_place, place);
            cp_push(arena, &clauses,
                    cp_format(arena, "%s %s%s", cp_first_few(arena, &names),
                              verbs[each][names.count > 1], place));
        }
    }
    return clauses;
}

/* Why the verdicts cannot speak for what was asked about, or NULL. */
static const char *gap_in(const cupath_report *report) {
    if (!report->is_strict)
        return NULL;
    if (report->is_partial)
        return "some files could not be checked";
    bool is_excused =
        cp_contains(&report->ignored, "no-cuda") || cp_contains(&report->ignored, "check-no-cuda");
    return report->has_cuda || is_excused
               ? NULL
               : "there was nothing to judge, since nothing here uses CUDA";
}

void cp_report_end(cupath_report *report) {
    cp_arena *arena = report->arena;
    name_hosts(report);
    cp_vector reasons = shortfalls_of(report);
    cp_push(arena, &reasons, gap_in(report));
    if (reasons.count)
        report->shortfall = cp_phrase(arena, "Not ready: %s.", cp_join_all(arena, &reasons, "; "));
    report->raised = NULL;
}

bool cupath_report_ok(const cupath_report *report) {
    CP_EACH(const cupath_finding, error, &report->by_severity[CUPATH_ERROR]) {
        if (!error->is_ignored)
            return false;
    }
    return !report->shortfall;
}

const char *cupath_report_shortfall(const cupath_report *report) {
    return report->shortfall;
}

const char *cupath_report_node(const cupath_report *report, size_t index) {
    const node *found = cp_at(&report->nodes, index);
    return found ? found->name : NULL;
}

const char *cupath_report_verdict(const cupath_report *report, size_t node_index, size_t index,
                                  const char **name) {
    const node *found = cp_at(&report->nodes, node_index);
    const char *row = found ? cp_at(&report->names, index) : NULL;
    if (row && name)
        *name = row;
    return row ? cupath_readiness_name(verdict_in(found->outcome, row).readiness) : NULL;
}

const char *cupath_readiness_name(cupath_readiness readiness) {
    static const char names[][8] = {"ready", "unknown", "cpu", "fails"};
    return (size_t)readiness < CP_COUNT(names) ? names[readiness] : NULL;
}
