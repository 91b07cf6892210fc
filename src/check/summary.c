/* One line for each package or file: what it is built for, and whether it will run. */
#include "catalog/gpus.h"
#include "catalog/hardware.h"
#include "catalog/releases.h"
#include "check/check.h"
#include "judge/gate.h"
#include "judge/listed.h"
#include "judge/needs.h"

enum {
    NEWEST_ARCHITECTURE = 199
};

struct cupath_summary {
    const char *name, *verdict, *reason, *remark;
    int cuda, oldest_driver;
    cp_vector targets, gpus;
};

/* What a usual use of the unit loads. */
typedef struct contents {
    cp_machine *machine;
    cp_vector files; /* Of cp_inspection: those with kernels, and NVIDIA's. */
    cp_gpu_code own, borrowed;
    int major;
    int needed_driver;        /* The oldest branch that the judge asked for on every GPU, or 0. */
    const cp_subject *listed; /* Where it is a requirement list's, and so has no files. */
} contents;

static contents contents_of(const cp_unit *unit) {
    const cp_subject *subject = unit->subject;
    cp_machine *machine = subject->machine;
    contents all = {.machine = machine,
                    .major = cp_major_of_package(subject),
                    .listed = subject->listed ? subject : NULL};
    cp_map seen = {0}, own = {0};
    CP_EACH(const cp_inspection, file, &unit->files) {
        cp_map_add(machine->arena, &own, file->path, file);
    }
    CP_EACH(const cp_attempt, attempt, &subject->attempts) {
        if (attempt->need.reach == CP_IN_A_FEATURE)
            continue;
        if (!subject->is_package && attempt->major > all.major)
            all.major = attempt->major;
        CP_EACH(const cp_problem, problem, &attempt->problems) {
            if (!problem->need->gpu && problem->needed_driver > all.needed_driver)
                all.needed_driver = problem->needed_driver;
        }
        CP_EACH(const cp_object, object, &attempt->map.objects) {
            const cp_inspection *file = object->file;
            if (!cp_has_say_on_gpu(attempt, object) ||
                cp_certainty_of(object) == CP_NEED_OPTIONAL ||
                !cp_map_add(machine->arena, &seen, file->path, file))
                continue;
            const cp_gpu_code *code =
                cp_as_nvidia_library(machine, file) ? NULL : cp_kernels_of(machine, file);
            if (!code || code->sets.count || code->is_incomplete)
                cp_push(machine->arena, &all.files, file);
            if (code)
                cp_extend(machine->arena,
                          cp_map_get(&own, file->path) ? &all.own.sets : &all.borrowed.sets,
                          code->sets);
        }
    }
    return all;
}

/* The worst of its files. With `is_listing`, all GPUs are being tried in turn. A file's other data
 * is then not searched, and only a sure limit of NVIDIA's libraries counts. */
static cupath_gpu_fit fit_on(const contents *all, int gpu, int driver, bool is_listing) {
    cp_requirements needed = cp_requirements_of(all->major);
    if (gpu < needed.oldest_gpu || (driver && driver < needed.oldest_driver))
        return CUPATH_GPU_FAILS;
    if (all->listed)
        return cp_fit_of_listed(all->listed, gpu);
    cupath_gpu_fit worst = all->major ? CUPATH_GPU_SUPPORTED : CUPATH_GPU_NO_CODE;
    CP_EACH(const cp_inspection, file, &all->files) {
        bool is_nvidias = cp_as_nvidia_library(all->machine, file) != NULL;
        if (is_listing && !is_nvidias &&
            !cp_may_run(cp_judge_code(cp_kernels_of(all->machine, file), gpu, 0).fit))
            return CUPATH_GPU_FAILS;
        cp_gpu_verdict verdict = cp_judge_on_gpu(all->machine, file, gpu, driver);
        if (verdict.fit > worst && !verdict.is_optional &&
            !(is_listing && is_nvidias && verdict.fit == CUPATH_GPU_UNKNOWN))
            worst = verdict.fit;
    }
    return worst;
}

static const char *how_it_runs(cp_arena *arena, const cp_vector *results) {
    static const char *const ways[][2] = {
        [CUPATH_GPU_NO_CODE] = {"has no kernels of its own to check for", ""},
        [CUPATH_GPU_SUPPORTED] = {"its libraries support", ""},
        [CUPATH_GPU_NATIVE] = {"runs natively on", ""},
        [CUPATH_GPU_JIT] = {"runs on", " by PTX compilation, so the first start is slow"},
        [CUPATH_GPU_UNKNOWN] = {"its files do not show whether it runs on", ""},
        [CUPATH_GPU_PARTIAL] = {"runs in part on", ""},
        [CUPATH_GPU_FAILS] = {"does not run on", ""}};
    cp_vector parts = {0};
    for (size_t fit = 0; fit < CP_COUNT(ways); fit++) {
        cp_vector gpus = {0};
        CP_EACH(const cp_gpu_result, result, results) {
            if (result->fit == fit)
                cp_push(arena, &gpus, cp_format(arena, "sm_%d", result->gpu));
        }
        if (gpus.count)
            cp_push(arena, &parts,
                    cp_format(arena, "%s %s%s", ways[fit][0], cp_join_all(arena, &gpus, ", "),
                              ways[fit][1]));
    }
    return cp_join_all(arena, &parts, "; ");
}

/* As in "sm_75, sm_80 to sm_90". A Jetson is named only where nothing runs on the GPUs around it.
 */
static const char *ranges_of(cp_arena *arena, const cp_vector *gpus, bool by_ptx) {
    cp_vector ranges = {0};
    int first = 0, last = 0;
    for (int gpu = 1; gpu <= NEWEST_ARCHITECTURE + 1; gpu++) {
        bool runs = false;
        CP_EACH(const cp_gpu_result, result, gpus) {
            runs |= result->gpu == gpu && (result->fit == CUPATH_GPU_JIT) == by_ptx;
        }
        if (cp_is_jetson(gpu) && (first || !runs || by_ptx))
            continue;
        if (runs) {
            first = first ? first : gpu;
            last = gpu;
        } else if (first && (gpu > NEWEST_ARCHITECTURE || cp_is_gpu_architecture(gpu))) {
            cp_push(arena, &ranges,
                    first == last ? cp_format(arena, "sm_%d", first)
                                  : cp_format(arena, "sm_%d to sm_%d", first, last));
            first = 0;
        }
    }
    return ranges.count ? cp_join_all(arena, &ranges, ", ") : NULL;
}

/* The oldest branch that can load every one of its targets of this kind; 0 for any. */
static int driver_for(cp_arena *arena, const contents *all, cp_image_kind kind) {
    int driver = 0;
    for (const cp_gpu_code *code = &all->own; code;
         code = code == &all->own ? &all->borrowed : NULL) {
        cp_vector targets = cp_targets_of(arena, code);
        CP_EACH(const cp_image, target, &targets) {
            int needed = kind == CP_IMAGE_PTX ? cp_oldest_driver_for_ptx(target->ptx_isa) : 0;
            if (target->is_zstd && needed < CP_OLDEST_ZSTD_DRIVER)
                needed = CP_OLDEST_ZSTD_DRIVER;
            if (target->kind == kind && needed > driver)
                driver = needed;
        }
    }
    return driver;
}

static const char *what_it_needs(cp_arena *arena, const contents *all, const cupath_summary *line) {
    const char *native = ranges_of(arena, &line->gpus, false),
               *by_ptx = ranges_of(arena, &line->gpus, true);
    int for_ptx = driver_for(arena, all, CP_IMAGE_PTX);
    cp_vector parts = {0};
    if (native)
        cp_push(arena, &parts, cp_concat(arena, "for ", native, ""));
    if (by_ptx)
        cp_push(arena, &parts,
                for_ptx > line->oldest_driver && native
                    ? cp_format(arena, "by PTX for %s from driver %d", by_ptx, for_ptx)
                    : cp_concat(arena, "by PTX for ", by_ptx, ""));
    if (line->oldest_driver)
        cp_push(arena, &parts, cp_format(arena, "needs driver %d or newer", line->oldest_driver));
    return parts.count ? cp_join_all(arena, &parts, "; ")
                       : "its files require no particular GPU or driver";
}

static int oldest_driver_of(cp_arena *arena, const contents *all) {
    cp_vector targets = cp_targets_of(arena, all->own.sets.count ? &all->own : &all->borrowed);
    const cp_image *first = cp_at(&targets, 0);
    int for_code = first ? driver_for(arena, all, (cp_image_kind)first->kind) : 0,
        for_runtime = cp_requirements_of(all->major).oldest_driver;
    for_code = all->needed_driver > for_code ? all->needed_driver : for_code;
    return for_code > for_runtime ? for_code : for_runtime;
}

/* A file's line is brief about a library, since its finding says the rest. */
static const char *problem_in_brief(const cp_subject *subject, const char *otherwise) {
    const cp_problem *first = cp_first_problem(subject);
    if (subject->is_package || !first || !first->need->binding)
        return otherwise;
    return cp_format(subject->arena, "%s (%s)", first->soname, cp_problem_label(first));
}

static const char *line_of(cp_arena *arena, const cp_subject *subject, const char *reason,
                           cp_vector rest) {
    bool is_ready = subject->readiness == CUPATH_PACKAGE_READY;
    cp_vector parts = CP_LIST(subject->arena, is_ready ? NULL : problem_in_brief(subject, reason));
    cp_extend(subject->arena, &parts, rest);
    return cp_phrase(arena, "%s", cp_join_all(subject->arena, &parts, "; "));
}

cupath_summary *cp_summary_of(const cp_unit *unit, cp_arena *arena) {
    const cp_subject *subject = unit->subject;
    cp_arena *scratch = subject->arena;
    contents all = contents_of(unit);
    cupath_summary line = {
        .name = cp_native_text(arena, cp_copy(arena, unit->name)),
        .verdict = cupath_readiness_name(subject->readiness),
        .cuda = all.major,
        .oldest_driver = oldest_driver_of(scratch, &all),
        .targets = cp_target_names(arena, all.own.sets.count ? &all.own : &all.borrowed)};
    cp_vector gpus = subject->uses_cuda ? subject->judge->gpus : (cp_vector){0};
    CP_EACH(const cp_gpu, gpu, &gpus) {
        cupath_gpu_fit fit =
            fit_on(&all, gpu->architecture, cp_driver_branch(subject->resolver), false);
        cp_push(arena, &line.gpus, CP_MAKE(arena, cp_gpu_result, gpu->architecture, fit));
    }
    for (int gpu = 1; !gpus.count && gpu <= NEWEST_ARCHITECTURE; gpu++) {
        cupath_gpu_fit fit =
            cp_is_gpu_architecture(gpu) ? fit_on(&all, gpu, 0, true) : CUPATH_GPU_NO_CODE;
        if (fit != CUPATH_GPU_NO_CODE && fit <= CUPATH_GPU_JIT)
            cp_push(arena, &line.gpus, CP_MAKE(arena, cp_gpu_result, gpu, fit));
    }
    bool is_ready = subject->readiness == CUPATH_PACKAGE_READY;
    cp_vector parts = {0};
    if (gpus.count && is_ready)
        cp_push(scratch, &parts, how_it_runs(scratch, &line.gpus));
    if (gpus.count && is_ready && !cp_driver_version(subject->resolver) && line.oldest_driver)
        cp_push(scratch, &parts,
                cp_format(scratch, "needs driver %d or newer", line.oldest_driver));
    if (!gpus.count && (is_ready || line.gpus.count || line.oldest_driver))
        cp_push(scratch, &parts, what_it_needs(scratch, &all, &line));
    if (subject->listed)
        cp_push(scratch, &parts, cp_basis_of(subject));
    line.reason = line_of(arena, subject, subject->reason, parts);
    line.remark = line_of(arena, subject, cp_remark_on(subject), parts);
    return cp_duplicate(arena, &line, sizeof line);
}

const char *cupath_summary_name(const cupath_summary *summary) {
    return summary->name;
}

const char *cupath_summary_verdict(const cupath_summary *summary) {
    return summary->verdict;
}

const char *cupath_summary_reason(const cupath_summary *summary) {
    return summary->reason;
}

const char *cupath_summary_remark(const cupath_summary *summary) {
    return summary->remark;
}

int cupath_summary_cuda(const cupath_summary *summary) {
    return summary->cuda;
}

int cupath_summary_oldest_driver(const cupath_summary *summary) {
    return summary->oldest_driver;
}

const char *cupath_summary_target(const cupath_summary *summary, size_t index) {
    return cp_at(&summary->targets, index);
}

int cupath_summary_gpu(const cupath_summary *summary, size_t index, cupath_gpu_fit *fit) {
    return cp_gpu_result_at(&summary->gpus, index, fit);
}
