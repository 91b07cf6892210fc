#include "judge/probe.h"

#include "formats/secrets.h"

enum {
    LONGEST_ERROR = 600
};

/* What probe_child.py reported. */
typedef struct outcome {
    bool is_imported, ran_on_gpu;
    const char *loaded; /* The names of the libraries that it had loaded, each between slashes. */
    cp_problem failure; /* It has no reason if nothing failed. */
} outcome;

static const char mark[] = "\ncupath-probe-";

static const char *said(cp_arena *arena, const char *output, const char *key) {
    const char *start = cp_concat(arena, mark, key, ":"), *line = strstr(output, start);
    line = line ? line + strlen(start) : NULL;
    return line ? cp_copy_n(arena, line, strcspn(line, "\r\n")) : NULL;
}

/* The last line that the package itself printed, which is often why it died. */
static const char *last_words(cp_arena *arena, const char *output) {
    const char *last = "";
    CP_EACH_FIELD(arena, line, output, "\r\n") {
        if (!cp_after(line, mark + 1) && *cp_past_blanks(line))
            last = line;
    }
    return cp_trim(arena, last);
}

/* A package's own words, made fit for a report. */
static const char *quoted(const cp_subject *package, const char *text) {
    cp_arena *arena = package->arena;
    text = cp_without_secrets(arena, text, &package->machine->config->environment);
    size_t length = strlen(text) > LONGEST_ERROR ? LONGEST_ERROR : strlen(text);
    while (length && (text[length] & 0xC0) == 0x80)
        length--;
    return cp_phrase(arena, "\"%s%s\"", cp_copy_n(arena, text, length), text[length] ? "..." : "");
}

static outcome read_outcome(const cp_subject *package, const char *output, bool timed_out) {
    cp_arena *arena = package->arena;
    const char *error = said(arena, output, "error"), *cpu = said(arena, output, "cpu");
    outcome seen = {said(arena, output, "imported") != NULL, said(arena, output, "ran") != NULL,
                    .loaded = said(arena, output, "loaded")};
    const char *step = seen.is_imported ? "a small operation on the GPU" : "importing it";
    if (seen.ran_on_gpu || said(arena, output, "untried"))
        return seen;
    const char *last = last_words(arena, output), *end = said(arena, output, "ended");
    last = *last ? cp_concat(arena, " after it printed ", quoted(package, last), "") : "";
    cp_problem *failure = &seen.failure;
    failure->code = error || cpu ? CP_PROBE_FAILED : timed_out ? CP_PROBE_HUNG : CP_PROBE_CRASHED;
    failure->package_code = cpu ? CP_PROBE_ON_CPU : failure->code;
    failure->reach = seen.is_imported ? CP_ON_THE_GPU : CP_AT_START;
    failure->reason =
        error || cpu ? cp_format(arena, "%s gave %s", step, quoted(package, error ? error : cpu))
        : timed_out  ? cp_format(arena, "%s hung, or needs a longer --timeout%s%s", step,
                                *last ? "," : "", last)
                     : cp_format(arena, "%s crashed Python (%s)%s", step,
                                end ? end : "for no known reason", last);
    return seen;
}

/* Whether it failed only for want of a GPU, on a machine that is not meant to show one. */
static bool lacks_only_gpu(const cp_subject *package, const cp_problem *failure) {
    static const char signs[] =
        "libcuda.so|nvcuda.dll|libnvidia-ml.so|NVIDIA driver|CUDA driver|no CUDA-capable device|"
        "No CUDA GPUs|NO_DEVICE|cudaErrorNoDevice|0 active drivers";
    if (!cp_is_builder(package->resolver) && !cp_visibility_of(package->machine)->hides_all)
        return false;
    bool has_sign = failure->reach != CP_AT_START;
    CP_EACH_FIELD(package->arena, sign, signs, "|") {
        has_sign |= strstr(failure->reason, sign) != NULL;
    }
    return has_sign;
}

/* Whether the files had foreseen the failure. Their problem then keeps its cause and its fix. */
static bool foresaw(const cp_subject *package, const cp_problem *problem,
                    const cp_problem *failure) {
    if (failure->reach == CP_AT_START)
        return problem->reach == CP_AT_START && package->readiness != CUPATH_PACKAGE_CPU &&
               problem->package_code != CP_PACKAGE_CPU_BUILD && failure->code != CP_PROBE_HUNG;
    return true;
}

static bool has_loaded(cp_arena *arena, const outcome *seen, const char *name) {
    return seen->loaded && name &&
           (strstr(seen->loaded, cp_concat(arena, "/", name, "/")) ||
            strstr(seen->loaded, cp_concat(arena, "/", name, ".")));
}

static bool is_refuted(cp_arena *arena, const cp_problem *problem, const outcome *seen) {
    const cp_attempt *attempt = problem->need->attempt;
    if (problem->code == CP_PROBLEM_MISSING && has_loaded(arena, seen, problem->soname))
        return true;
    /* One small operation does not reach every library that a package opens later. */
    if (seen->ran_on_gpu)
        return problem->reach == CP_AT_START ||
               (problem->reach == CP_ON_THE_GPU &&
                (problem->code != CP_PROBLEM_MISSING || !problem->library));
    return seen->is_imported && problem->reach == CP_AT_START && attempt &&
           has_loaded(arena, seen, cp_basename(attempt->file->path));
}

/* The machine's errors say that no program can reach the GPU. */
static void refute_machine(const cp_subject *package) {
    CP_EACH(cp_problem, problem, &package->judge->problems) {
        if (problem->severity != CUPATH_ERROR)
            continue;
        problem->severity = CUPATH_NOTE;
        problem->reason = cp_format(package->arena, "%s But %s did run on the GPU.",
                                    problem->reason, package->distribution->name);
    }
}

static cp_vector revise(cp_subject *package, outcome seen) {
    static const cp_need really_running = {.reach = CP_ON_THE_GPU};
    cp_arena *arena = package->arena;
    cp_vector foreseen = {0}, standing = {0};
    cp_problem failure = seen.failure;
    failure.subject = package;
    failure.need = &really_running;
    if (failure.reason && lacks_only_gpu(package, &failure)) {
        failure.proof = CP_OPEN;
        failure.reason = cp_concat(arena, "no GPU is in sight, and ", failure.reason, "");
    }
    const cp_problem *first = cp_first_problem(package);
    cp_extend(arena, &foreseen, package->problems);
    cp_extend(arena, &foreseen, package->others);
    CP_EACH(cp_problem, problem, &foreseen) {
        problem->is_refuted = is_refuted(arena, problem, &seen);
        cp_push(arena, problem->is_refuted ? &package->judge->refuted : &standing, problem);
        /* The import did not load that file, so only its later use may fail. */
        if (seen.is_imported && problem->reach == CP_AT_START &&
            package->readiness != CUPATH_PACKAGE_CPU) {
            problem->reach = CP_ON_THE_GPU;
            problem->proof = problem->proof == CP_PROVEN ? CP_LIKELY : problem->proof;
        }
        if (problem == first && !problem->is_refuted && failure.reason && cp_counts(&failure) &&
            foresaw(package, problem, &failure)) {
            problem->proof = CP_PROVEN;
            problem->reason = cp_concat(arena, problem->reason, "; ", failure.reason);
            failure.reason = NULL;
        }
    }
    if (seen.ran_on_gpu) {
        refute_machine(package);
        failure.reason = "it ran a small operation on the GPU";
        failure.reach = CP_IN_A_FEATURE;
        failure.proof = CP_OPEN;
    }
    cp_vector all = {0};
    cp_push(arena, &all, failure.reason ? cp_duplicate(arena, &failure, sizeof failure) : NULL);
    cp_extend(arena, &all, standing);
    return all;
}

cp_vector cp_problems_after_probe(cp_subject *package) {
    cp_arena *arena = package->arena;
    const cp_resolver *call = package->resolver;
    cp_vector words = cp_probe_command(package);
    const char **command = (const char **)cp_alloc(arena, (words.count + 1) * sizeof *command);
    if (!words.count || !command || arena->fault)
        return revise(package, (outcome){0});
    memcpy((void *)command, (const void *)words.items, words.count * sizeof *command);
    bool timed_out = false;
    const char *output =
        call->run_child(call->run_child_data, package->distribution->name, command, &timed_out);
    if (!output)
        cp_fail(arena, CUPATH_INTERRUPTED, "the probe was stopped");
    return revise(package, read_outcome(package, output ? output : "", timed_out));
}
