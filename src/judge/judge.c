#include "judge/judge.h"

#include "judge/driver.h"
#include "judge/needs.h"
#include "judge/probe.h"

void cp_judge_begin(cp_judge *judge, cp_resolver *resolver) {
    *judge = (cp_judge){resolver,
                        resolver->machine,
                        resolver->arena,
                        .gpus = cp_distinct_gpus(resolver),
                        cp_deciding_gpus(resolver),
                        .node = resolver->config->node};
    cp_check_driver(judge);
    cp_check_container(judge);
}

cp_judge *cp_judge_new(cp_resolver *resolver) {
    cp_judge *judge = CP_NEW(resolver->arena, cp_judge);
    if (judge)
        cp_judge_begin(judge, resolver);
    return judge;
}

cp_subject *cp_subject_new(cp_judge *judge, cp_distribution *distribution,
                           cp_package_contents contents) {
    cp_machine *machine = judge->machine;
    const cp_framework *row = distribution ? cp_row_of(distribution) : cp_other_row("", "");
    cp_subject *subject =
        CP_MAKE(judge->arena, cp_subject, judge, judge->resolver, machine, judge->arena,
                .distribution = distribution, .row = row, .contents = contents);
    if (!subject || !distribution)
        return subject;
    subject->release = cp_stated_release(machine, distribution);
    subject->host_module = contents.host ? contents.host->module
                           : cp_has_sign(machine, distribution, row->host_sign) ? row->host
                                                                                : NULL;
    const cp_distribution *host = cp_framework_of_module(machine, subject->host_module);
    subject->host = host ? cp_map_get(&judge->by_name, host->name) : NULL;
    subject->links_to_host =
        contents.host || (row->host && contents.are_listed && contents.entry_points.count &&
                          !(row->flags & CP_ONE_PER_RELEASE));
    return subject;
}

/* ---- Problems ---- */

/* A framework that falls back does so where it lacks a library, or has only the CPU's code. */
static bool leaves_the_cpu(const cp_subject *subject, const cp_problem *problem) {
    if (problem->cause && problem->cause->subject && problem->reach != CP_AT_START)
        return problem->cause->subject->readiness == CUPATH_PACKAGE_CPU;
    bool is_spared = problem->package_code == CP_PACKAGE_MISMATCH ||
                     (problem->package_code == CP_PACKAGE_NO_LIBRARY && problem->library) ||
                     (problem->code == CP_PROBLEM_MISSING &&
                      cp_is_among(problem->soname, subject->row->loads)) ||
                     (problem->package_code == CP_PACKAGE_OVERWRITTEN && !problem->library);
    return problem->package_code == CP_PACKAGE_CPU_BUILD || problem->leaves_cpu ||
           (problem->need->sought && subject->row->flags & CP_MOSTLY_FOR_CPU) ||
           problem->package_code == CP_PROBE_ON_CPU ||
           (is_spared && subject->is_package && subject->row->flags & CP_FALLS_BACK);
}

/* The verdict that this problem alone would give. Installing a package on a builder is no promise
 * to use a GPU there. */
static cupath_readiness verdict_by(const cp_subject *subject, const cp_problem *problem) {
    if (problem->reach == CP_IN_A_FEATURE)
        return CUPATH_PACKAGE_READY;
    if (problem->proof != CP_PROVEN)
        return CUPATH_PACKAGE_UNKNOWN;
    if (leaves_the_cpu(subject, problem))
        return CUPATH_PACKAGE_CPU;
    bool is_out_of_reach =
        subject->is_package && problem->reach != CP_AT_START && cp_is_builder(subject->resolver);
    return is_out_of_reach ? CUPATH_PACKAGE_UNKNOWN : CUPATH_PACKAGE_FAILS;
}

static cupath_severity severity_of(const cp_subject *subject, const cp_problem *problem) {
    cupath_readiness verdict = verdict_by(subject, problem);
    if (verdict == CUPATH_PACKAGE_FAILS)
        return CUPATH_ERROR;
    if (problem->proof == CP_OPEN)
        return CUPATH_NOTE;
    bool has_gpu = cp_visible_gpus(subject->resolver)->count || subject->machine->config->driver;
    if (verdict == CUPATH_PACKAGE_READY)
        return problem->need->feature && has_gpu ? CUPATH_WARNING : CUPATH_NOTE;
    bool shows_here =
        problem->proof == CP_LIKELY && (problem->reach == CP_AT_START || !cp_is_installed(subject));
    return has_gpu || shows_here ? CUPATH_WARNING : CUPATH_NOTE;
}

/* The problem with a need, or NULL if it is met. */
static cp_problem *judge_need(cp_subject *subject, const cp_need *need) {
    cp_problem problem = need->kind(subject, need);
    if (!problem.reason)
        return NULL;
    problem.subject = subject;
    problem.need = need;
    cp_settle_reach(need, &problem);
    problem.package_code = problem.package_code ? problem.package_code : problem.code;
    problem.severity = severity_of(subject, &problem);
    return cp_duplicate(subject->arena, &problem, sizeof problem);
}

/* A library has one problem, however many files ask for it. */
static bool repeats(const cp_subject *subject, const cp_problem *problem) {
    CP_EACH(const cp_problem, earlier, &subject->problems) {
        bool is_same = earlier->soname && problem->soname
                           ? cp_equal(earlier->soname, problem->soname)
                           : cp_equal(earlier->reason, problem->reason);
        if (is_same && earlier->proof <= problem->proof && earlier->reach <= problem->reach)
            return true;
    }
    return false;
}

static void record(cp_subject *subject, const cp_problem *problem) {
    bool is_new = problem && cp_counts(problem) && !repeats(subject, problem);
    cp_push(subject->arena, is_new ? &subject->problems : &subject->others, problem);
}

/* ---- Entry points ---- */

/* Returns how many of its problems bear on the verdict. */
static size_t judge_attempt(cp_attempt *attempt) {
    size_t count = 0;
    cp_list_needs_of(attempt);
    CP_EACH(const cp_need, need, &attempt->needs) {
        const cp_problem *problem = judge_need(attempt->subject, need);
        cp_push(attempt->subject->arena, &attempt->problems, problem);
        count += problem && cp_counts(problem);
    }
    return count;
}

static void adopt(cp_subject *subject, const cp_attempt *attempt) {
    cp_arena *arena = subject->arena;
    CP_EACH(const cp_binding, binding, &attempt->map.bindings) {
        if (binding->provider)
            cp_map_add(arena, &subject->loaded, binding->name, binding->provider->file);
    }
    cp_map_add(arena, &subject->loaded, cp_basename(attempt->file->path), attempt->file);
    cp_push(arena, &subject->attempts, attempt);
    subject->uses_cuda |= attempt->uses_cuda;
    if (attempt->need.reach != CP_IN_A_FEATURE) {
        cp_extend(arena, &subject->binaries, attempt->binaries);
        if (!subject->release.count && attempt->major)
            subject->release = cp_any_release_of(attempt->major);
    }
    CP_EACH(const cp_problem, problem, &attempt->problems) {
        record(subject, problem);
    }
}

/* The subject uses the first variant that works, else the one that comes nearest. */
static void judge_entry_point(cp_subject *subject, const cp_need *need) {
    const cp_attempt *best = NULL;
    size_t fewest = 0;
    CP_EACH(cp_inspection, file, &need->entry->variants) {
        cp_attempt *attempt = cp_attempt_load(subject, need, file);
        size_t count = attempt ? judge_attempt(attempt) : 0;
        if (!best || count < fewest) {
            best = attempt;
            fewest = count;
        }
        if (!count)
            break;
    }
    if (best)
        adopt(subject, best);
}

/* Nothing is loaded where its framework, or its own build for CUDA, is lacking. */
static bool is_stopped(const cp_subject *subject) {
    CP_EACH(const cp_problem, problem, &subject->problems) {
        if (problem->code == CP_PACKAGE_HOST || problem->code == CP_PACKAGE_CPU_BUILD)
            return true;
    }
    return false;
}

const cp_attempt *cp_judge_file(cp_subject *subject, cp_inspection *file, cp_reach reach) {
    cp_attempt *attempt =
        is_stopped(subject) ? NULL : cp_attempt_load(subject, &(cp_need){.reach = reach}, file);
    if (!attempt || !(attempt->uses_cuda || subject->is_named_file || !attempt->map.root))
        return NULL;
    judge_attempt(attempt);
    adopt(subject, attempt);
    return attempt;
}

/* ---- Verdicts ---- */

void cp_judge_needs(cp_subject *subject) {
    for (const cp_need *need; (need = cp_at(&subject->needs, subject->judged_needs)) != NULL;) {
        subject->judged_needs++;
        if (is_stopped(subject) && !need->other)
            continue;
        if (need->kind)
            record(subject, judge_need(subject, need));
        else
            judge_entry_point(subject, need);
    }
}

/* The first doubt about its usual use, else the first thing worth knowing of one that is ready. */
static const cp_problem *first_remark(const cp_subject *subject) {
    const cp_problem *remark = NULL;
    CP_EACH(const cp_problem, problem, &subject->others) {
        if (problem->reach != CP_IN_A_FEATURE)
            return problem;
        if (!remark && (problem->need->feature || problem->need->reach != CP_IN_A_FEATURE) &&
            !problem->need->binding)
            remark = problem;
    }
    return remark;
}

const char *cp_full_reason(const cp_problem *problem) {
    const cp_object *object = problem->need->object;
    const cp_attempt *main = cp_at(&problem->subject->attempts, 0);
    const char *rest = cp_after(problem->reason, "it ");
    bool is_main =
        !object || !cp_is_binary(&object->file->binary) || (main && object->file == main->file);
    return rest && !is_main
               ? cp_concat(problem->subject->arena, cp_basename(object->file->path), " ", rest)
               : problem->reason;
}

static void set_verdict(cp_subject *subject) {
    const cp_problem *first = cp_first_problem(subject);
    const cp_problem *telling = first ? first : first_remark(subject);
    subject->readiness = telling ? verdict_by(subject, telling) : CUPATH_PACKAGE_READY;
    subject->reason = telling ? cp_full_reason(telling) : NULL;
    CP_EACH(const cp_problem, problem, &subject->problems) {
        if (problem->reach == CP_AT_START && verdict_by(subject, problem) == CUPATH_PACKAGE_FAILS)
            subject->readiness = CUPATH_PACKAGE_FAILS;
    }
    if (telling && telling->need->feature)
        subject->reason =
            cp_format(subject->arena, "not %s: %s", telling->need->feature, subject->reason);
    if (first && first->proof == CP_PROVEN && subject->readiness == CUPATH_PACKAGE_UNKNOWN)
        subject->reason = cp_concat(
            subject->arena, "no GPU is here, and on one it would fail: ", subject->reason, "");
    if (subject->readiness == CUPATH_PACKAGE_READY && !subject->uses_cuda) {
        subject->readiness = CUPATH_PACKAGE_CPU;
        subject->reason = "its files show no use of CUDA";
    }
}

void cp_give_verdict(cp_subject *subject) {
    cp_need_machine(subject);
    cp_judge_needs(subject);
    set_verdict(subject);
    if (!subject->resolver->run_child || !subject->is_package || !subject->uses_cuda)
        return;
    cp_vector problems = cp_problems_after_probe(subject);
    subject->problems = subject->others = (cp_vector){0};
    CP_EACH(cp_problem, problem, &problems) {
        problem->severity = severity_of(subject, problem);
        record(subject, problem);
    }
    set_verdict(subject);
}

static void add_native_packages(cp_judge *judge) {
    CP_EACH(cp_distribution, native, cp_native_packages(judge->machine)) {
        cp_subject *package = cp_subject_new(judge, native, (cp_package_contents){0});
        if (!package)
            break;
        package->is_package = true;
        cp_need_programs(package);
        cp_give_verdict(package);
        if (package->uses_cuda && cp_map_add(judge->arena, &judge->by_name, native->name, package))
            cp_push(judge->arena, &judge->packages, package);
    }
}

const cp_vector *cp_judge_packages(cp_judge *judge) {
    if (judge->has_packages)
        return &judge->packages;
    judge->has_packages = true;
    CP_EACH(const cp_cuda_package, found, cp_cuda_packages(judge->machine)) {
        cp_subject *package = cp_subject_new(judge, found->distribution, found->contents);
        if (!package)
            break;
        package->is_package = true;
        package->uses_cuda = package->row->names || found->contents.uses_cuda;
#define LIST(needs) needs(package);
        CP_PACKAGE_NEEDS(LIST)
        cp_give_verdict(package);
        if (!package->release.count)
            package->release = found->release;
        /* An extension for the CPU is worth a line only if its framework's build breaks it. */
        const cp_problem *first = cp_first_problem(package);
        if (package->row->names || found->contents.uses_cuda ||
            (first && first->package_code == CP_PACKAGE_MISMATCH)) {
            cp_push(judge->arena, &judge->packages, package);
            cp_map_add(judge->arena, &judge->by_name, found->distribution->name, package);
        }
    }
    add_native_packages(judge);
    return &judge->packages;
}
