/* What is wrong with the answer to one request for a library. */
#include "catalog/nvidia_names.h"
#include "catalog/releases.h"
#include "catalog/renamed.h"
#include "facts/gpu.h"
#include "judge/needs.h"
#include "judge/opened.h"
#include "judge/preloads.h"

/* One request, and the problem with it so far. Its reason is only the end of a sentence. */
typedef struct request {
    const cp_subject *subject;
    cp_machine *machine;
    cp_arena *arena;
    cp_problem problem;
} request;

/* Returns true, for the rule that found it. */
static bool fail(request *asked, cp_problem_code code, const char *reason) {
    asked->problem.code = code;
    asked->problem.reason = reason;
    return true;
}

/* ---- No copy ---- */

/* What else the machine has of NVIDIA's library. Sets `is_installed` if that copy would serve. */
static const char *what_is_here(const request *asked, bool *is_installed) {
    cp_machine *machine = asked->machine;
    cp_arena *arena = asked->arena;
    cp_resolver *resolver = asked->subject->resolver;
    const cp_problem *problem = &asked->problem;
    int number = cp_file_name_version(problem->soname).number[0], wanted = problem->major;
    cp_vector others = {0};
    CP_EACH_CANDIDATE(resolver, copy, cp_search_everywhere(resolver, problem->library)) {
        int own = cp_file_name_version(cp_soname_of(machine, copy)).number[0];
        int major = cp_major_of(machine, copy);
        const char *dir = cp_parent(arena, copy->path);
        if (cp_inspect(machine, CUPATH_LIB, copy->path)->flaw)
            continue;
        *is_installed = cp_disk_is_file(machine, cp_join(arena, dir, problem->soname)) &&
                        (!major || !wanted || major == wanted);
        if (*is_installed)
            return cp_format(arena, "and does not look in %s", dir);
        bool goes_by_cuda = problem->library->product->flags & CP_TOOLKIT || own == number;
        if (goes_by_cuda && major && major != wanted)
            cp_push_unique(arena, &others, cp_format(arena, "CUDA %d's", major));
        else if (!goes_by_cuda && own)
            cp_push_unique(arena, &others,
                           cp_format(arena, "%s %d", cp_library_title(problem->library), own));
    }
    return others.count
               ? cp_format(arena, "and only %s is here", cp_list_in_words(arena, &others, "or"))
               : "which is not installed";
}

/* Whether it has its own copy of a part, under a name that its library may have been taught. */
static bool carries(const request *asked, const char *part) {
    cp_distribution *distribution = asked->subject->distribution;
    if (!distribution)
        return false;
    CP_EACH(const cp_record_row, file, cp_binaries_of(asked->machine, distribution)) {
        if (cp_after(cp_original_name(asked->arena, cp_basename(file->path)), part))
            return true;
    }
    return false;
}

static void judge_missing_for_package(request *asked) {
    const cp_subject *package = asked->subject;
    cp_problem *problem = &asked->problem;
    bool is_installed = false;
    fail(asked, CP_PROBLEM_MISSING, what_is_here(asked, &is_installed));
    /* Another package that it imports may load the wheel for it. */
    const cp_demand *demand = cp_demand_for_library(package, problem->library);
    if (is_installed && !package->row->names && !package->host && demand &&
        demand->asker != package->distribution &&
        !cp_product_of_wheel(asked->machine, demand->by->name))
        fail(
            asked, CP_DOUBT,
            cp_format(asked->arena, "which it finds only if %s has loaded that", demand->by->name));
}

static bool may_be_led_to_it(const request *asked) {
    const cp_subject *subject = asked->subject;
    bool is_installed = false;
    if (subject->distribution && !subject->is_named_file && asked->problem.library &&
        cp_may_add_dll_directory(subject))
        what_is_here(asked, &is_installed);
    return is_installed;
}

/* A library with no soname is not made for linking. The program that opens it by path may well let
 * the loader search its directory. */
static bool lies_beside_plugin(const request *asked, const cp_binding *binding) {
    const cp_inspection *user = binding->user->file;
    const char *dir = cp_parent(asked->arena, user->path);
    return !asked->subject->distribution && !asked->subject->is_named_file &&
           !binding->user->depth && user->binary.elf && !user->binary.soname &&
           !cp_is_program(user) &&
           cp_disk_is_file(asked->machine, cp_join(asked->arena, dir, cp_basename(binding->name)));
}

static void judge_missing(request *asked, const cp_binding *binding) {
    const cp_subject *subject = asked->subject, *host = subject->host;
    cp_problem *problem = &asked->problem;
    const cp_candidate *user = cp_as_nvidia_library(asked->machine, problem->user);
    if (cp_is_driver_file_name(cp_basename(binding->name))) {
        if (cp_expects_driver(subject->resolver))
            fail(asked, CP_PROBLEM_MISSING,
                 "which is part of the NVIDIA driver, and which the loader would not find");
        else
            fail(asked, CP_PROBLEM_NO_DRIVER,
                 "which is part of the NVIDIA driver, and this machine has none. That is fine for "
                 "building, but it will not load here");
        return;
    }
    if (user && !problem->library && binding->is_at_run_time) {
        if (carries(asked, binding->name))
            return;
        problem->library = user->component;
    }
    if (cp_is_lone_archive(asked->machine->config)) {
        problem->proof = CP_LIKELY;
        fail(asked, CP_PROBLEM_UNDECLARED, "which it neither brings nor declares");
    } else if (host && cp_matches_any(host->row->libraries, binding->name)) {
        problem->package_code = CP_PACKAGE_MISMATCH;
        fail(asked, CP_PROBLEM_MISSING,
             cp_format(asked->arena, "which %s does not have",
                       cp_distribution_label(asked->arena, host->distribution)));
    } else if (may_be_led_to_it(asked)) {
        fail(asked, CP_DOUBT, "which it finds only if its Python adds the right directory");
    } else if (subject->is_package && problem->library) {
        judge_missing_for_package(asked);
    } else if (lies_beside_plugin(asked, binding)) {
        fail(asked, CP_DOUBT,
             "which lies beside it, where only its program can make the loader look");
    } else {
        fail(asked, CP_PROBLEM_MISSING, "which the loader would not find");
    }
}

/* ---- A copy that does not serve ---- */

/* Whether the two came together, or the package's makers tested it with the wheel that it pins. A
 * framework's table of symbols takes longer to read than all the rest. */
static bool is_trusted(const request *asked, cp_candidate *copy) {
    cp_machine *machine = asked->machine;
    const char *user = asked->problem.user->path;
    const cp_component *own = cp_nvidia_library_named(asked->arena, cp_basename(user));
    if (own)
        return own->product == copy->component->product &&
               cp_disk_is_same(machine, cp_parent(asked->arena, user),
                               cp_parent(asked->arena, copy->path));
    const cp_package *wheel = asked->subject->is_package ? cp_wheel_of(machine, copy) : NULL;
    const cp_demand *demand =
        wheel ? cp_nearest_demand(machine, asked->subject->distribution, wheel->name) : NULL;
    const cp_clause *clause = demand ? cp_at(&demand->requirement->clauses, 0) : NULL;
    return clause && demand->by == asked->subject->distribution &&
           cp_equal(clause->relation, "==") && cp_version_parse(clause->version).count > 2 &&
           cp_is_met(machine, demand->requirement);
}

static bool fails_to_link(request *asked, const cp_need *need, cp_candidate *copy) {
    const cp_binding *binding = need->binding;
    const cp_inspection *file = binding->provider->file;
    bool is_cuda = cp_is_nvidia_name(binding->name);
    /* Other makers' symbols may come from whatever program loads the file. */
    bool with_symbols = is_cuda && !binding->is_at_run_time && !(copy && is_trusted(asked, copy));
    const char *detail;
    cp_link_error error = cp_link_error_of(&need->attempt->map, binding, with_symbols, &detail);
    if (error == CP_LINK_REFUSED)
        return fail(asked, CP_PROBLEM_REFUSED, cp_concat(asked->arena, "but ", detail, ""));
    if (is_cuda &&
        (file->flaw == CP_FLAW_STUB || cp_lies_among_stubs(asked->machine, file->path))) {
        asked->problem.reach = CP_ON_THE_GPU;
        return fail(asked, CP_PROBLEM_STUB, "which is a stub, meant only for linking");
    }
    if (error == CP_LINK_NO_VERSION)
        return fail(asked, CP_PROBLEM_VERSION,
                    cp_concat(asked->arena, "which lacks the version ", detail, ""));
    if (!error && !is_cuda && binding->is_off_path && asked->subject->is_package)
        error = (detail = cp_lacking_in_namespace(need)) != NULL ? CP_LINK_NO_SYMBOL : CP_LINK_FINE;
    return error && fail(asked, CP_PROBLEM_SYMBOL,
                         cp_concat(asked->arena, "which lacks the symbol ", detail, ""));
}

static bool is_wrong_driver(request *asked, cp_candidate *driver) {
    cp_resolver *resolver = asked->subject->resolver;
    const char *reason =
        cp_is_usable(resolver, driver) ? cp_driver_misfit(resolver, driver) : driver->reason;
    return reason &&
           fail(asked, CP_PROBLEM_WRONG_DRIVER, cp_concat(asked->arena, "but ", reason, ""));
}

/* A framework preloads the older major's wheel where an upgrade has left that beside its own. The
 * library has its runtime within it, so only a symbol that it lacks is proof of harm. */
static bool is_harmless_leftover(const request *asked, const cp_candidate *copy, int wanted) {
    const cp_subject *loader = asked->subject->host ? asked->subject->host : asked->subject;
    if (!(copy->component->product->flags & CP_TOOLKIT) || copy->source != CUPATH_SOURCE_WHEEL ||
        !cp_is_among(copy->component->name, loader->row->preloads))
        return false;
    const char *own_dir = cp_wheel_dir_of(asked->subject, copy->component, wanted);
    return own_dir &&
           cp_disk_is_file(asked->machine, cp_join(asked->arena, own_dir, asked->problem.soname));
}

/* The loader would not notice: 12 and 13 both have a libcusparse.so.12. */
static bool is_of_other_major(request *asked, cp_candidate *copy) {
    cp_machine *machine = asked->machine;
    cp_problem *problem = &asked->problem;
    if (copy->component->product->flags & CP_NUMBERED_AS_CUDA ||
        !cp_equal(cp_original_name(asked->arena, problem->soname), problem->soname))
        return false;
    const cp_candidate *user =
        cp_candidate_new(machine, cp_row_for(asked->arena, problem->user->path),
                         problem->user->path, CUPATH_SOURCE_SYSTEM);
    int wanted = user ? cp_evident_major(machine, user) : 0;
    if (!wanted && asked->subject->is_package && !cp_as_nvidia_library(machine, problem->user))
        wanted = problem->major;
    int major = wanted ? cp_major_of(machine, copy) : 0;
    if (!major || major == wanted || is_harmless_leftover(asked, copy, wanted))
        return false;
    /* A static runtime of a major past the tables looks like their last. */
    if (major > cp_newest_major() &&
        cp_static_runtime_of(machine, problem->user) == cp_newest_major())
        return false;
    /* A program may use only what both majors share. A package is built and tested for one. */
    problem->proof = asked->subject->is_package ? CP_PROVEN : CP_LIKELY;
    problem->reach = CP_ON_THE_GPU;
    return fail(asked, CP_PROBLEM_MIXED_MAJORS,
                cp_format(asked->arena, "which is for CUDA %d, not %d", major, wanted));
}

/* The libraries of one product call each other's private functions, which change with each release.
 * Only a difference in X.Y is known to break them. */
static bool is_of_other_release(request *asked, cp_candidate *copy) {
    cp_machine *machine = asked->machine;
    cp_arena *arena = asked->arena;
    cp_problem *problem = &asked->problem;
    cp_candidate *user = cp_as_nvidia_library(machine, problem->user);
    const char *dir = cp_parent(arena, problem->user->path);
    if (!user || !cp_is_listed(user->component) || !cp_is_listed(copy->component) ||
        user->component->product != copy->component->product ||
        cp_disk_is_same(machine, dir, cp_parent(arena, copy->path)))
        return false;
    cp_version own = cp_version_parse(cp_version_of(machine, user));
    cp_version other = cp_version_parse(cp_version_of(machine, copy));
    if (!cp_version_differs(cp_version_cut(own, 3), other))
        return false;
    problem->reach = CP_ON_THE_GPU;
    problem->proof = cp_version_differs(cp_version_cut(own, 2), other) ? CP_PROVEN : CP_LIKELY;
    if (!asked->subject->is_package) {
        problem->advice = "The two must be of one release.";
        if (cp_disk_is_file(machine, cp_join(arena, dir, problem->soname)) &&
            !(problem->user->binary.rpath && !problem->user->binary.runpath))
            problem->fix = cp_fix_list(machine, CP_LIBRARY_PATH, dir, NULL);
    }
    return fail(asked, CP_PROBLEM_MIXED_RELEASES,
                cp_format(arena, "which is %s, and does not go with %s", cp_label_of(machine, copy),
                          cp_label_of(machine, user)));
}

/* A framework refuses some libraries if they are older than its own requirement on their wheel. */
static bool is_too_old(request *asked, cp_candidate *copy) {
    cp_problem *problem = &asked->problem;
    const char *version = problem->least.count ? cp_version_of(asked->machine, copy) : NULL;
    if (!cp_version_older(cp_version_parse(version), problem->least))
        return false;
    problem->reach = CP_ON_THE_GPU;
    return fail(asked, CP_PROBLEM_VERSION,
                cp_format(asked->arena, "which is %s %s, and not %s or later",
                          cp_library_title(copy->component), version,
                          cp_version_text(asked->arena, problem->least)));
}

/* Wheels of one library for two majors write the same files. */
static void blame_twin(request *asked, cp_candidate *copy) {
    cp_machine *machine = asked->machine;
    cp_problem *problem = &asked->problem;
    const cp_package *wheel = problem->major ? cp_wheel_of(machine, copy) : NULL;
    const char *own =
        wheel ? cp_wheel_to_install(asked->arena, copy->component, problem->major) : NULL;
    if (!own || cp_equal(own, wheel->name) || !cp_twins_of(machine, own).count)
        return;
    problem->victim = cp_distribution_named(machine, own);
    problem->culprit = cp_distribution_named(machine, wheel->name);
    if (!problem->victim || !problem->culprit)
        return;
    problem->package_code = CP_PACKAGE_OVERWRITTEN;
    problem->reason = cp_format(asked->arena, "%s; %s overwrote it", problem->reason,
                                cp_distribution_label(asked->arena, problem->culprit));
}

static bool is_own_file(const request *asked, const char *path) {
    cp_distribution *own = asked->subject->distribution;
    if (!own)
        return false;
    CP_EACH(const cp_record_row, file, cp_binaries_of(asked->machine, own)) {
        if (cp_equal(cp_basename(file->path), cp_basename(path)))
            return cp_is_below(path, cp_import_dir(asked->machine, own));
    }
    return false;
}

static void judge_copy(request *asked, const cp_need *need) {
    const cp_subject *subject = asked->subject;
    cp_problem *problem = &asked->problem;
    const cp_inspection *file = need->binding->provider->file;
    cp_candidate *copy = NULL;
    if (problem->library && subject->is_package)
        copy = cp_copy_at(subject->resolver, problem->library, file->path);
    else if (cp_is_nvidia_name(problem->soname))
        copy = cp_as_nvidia_library(asked->machine, file);
    bool is_wrong = fails_to_link(asked, need, copy);
    if (!is_wrong && copy)
        is_wrong = copy->component->product->flags & CP_DRIVER
                       ? is_wrong_driver(asked, copy)
                       : is_of_other_major(asked, copy) || is_of_other_release(asked, copy) ||
                             is_too_old(asked, copy);
    problem->paths[0] = file->path;
    if (!is_wrong) {
        if (copy && need->binding->is_off_path && !need->binding->is_at_run_time &&
            subject->distribution && !subject->distribution->is_native &&
            !is_own_file(asked, file->path))
            fail(asked, CP_PROBLEM_SUPPLIED,
                 cp_format(asked->arena,
                           "which the loader alone would not find. %s loads it from %s",
                           subject->distribution->name, file->path));
        return;
    }
    problem->reason = cp_format(asked->arena, "and would get %s, %s", file->path, problem->reason);
    if (subject->is_package && problem->code == CP_PROBLEM_REFUSED &&
        is_own_file(asked, file->path))
        problem->package_code = CP_PACKAGE_DAMAGED;
    else if (subject->is_package && copy)
        blame_twin(asked, copy);
}

/* ---- The need ---- */

static const cp_name_list *names_with(const cp_need *need) {
    CP_EACH(const cp_name_list, list, &need->attempt->name_lists) {
        if (list->binding == need->binding)
            return list;
    }
    return NULL;
}

static cp_problem_code code_for_package(const cp_problem *problem) {
    if (!cp_is_driver_file_name(cp_basename(problem->soname)))
        return problem->code == CP_PROBLEM_MISSING ? CP_PACKAGE_NO_LIBRARY
                                                   : CP_PACKAGE_WRONG_LIBRARY;
    return problem->code == CP_PROBLEM_SYMBOL ? CP_PACKAGE_OLD_DRIVER : CP_PACKAGE_NO_DRIVER;
}

static cp_version least_version(const cp_subject *package, const cp_component *library) {
    const cp_demand *demand = library && cp_is_among(library->name, package->row->checks)
                                  ? cp_demand_for_library(package, library)
                                  : NULL;
    return demand && demand->by == package->distribution
               ? cp_version_cut(cp_least_version_of(demand), 2)
               : (cp_version){0};
}

cp_problem cp_judge_library(const cp_subject *subject, const cp_need *need) {
    cp_arena *arena = subject->arena;
    const cp_binding *binding = need->binding;
    const cp_component *library = cp_nvidia_library_named(arena, binding->name);
    request asked = {subject, subject->machine, arena,
                     (cp_problem){.library = library,
                                  .soname = binding->name,
                                  .user = binding->user->file,
                                  .least = least_version(subject, library),
                                  .major = need->attempt->major}};
    cp_problem *problem = &asked.problem;
    if (cp_comes_with_archive(subject, need))
        return *problem;
    const char *supplier = cp_may_come_with_archive(subject, need);
    if (supplier) {
        problem->proof = CP_OPEN;
        fail(&asked, CP_PROBLEM_UNDECLARED,
             cp_format(arena, "which it has only if a requirement such as %s brings that",
                       supplier));
    } else if (binding->provider)
        judge_copy(&asked, need);
    else if (!binding->is_left_out)
        judge_missing(&asked, binding);
    const cp_name_list *list = names_with(need);
    if (list && !problem->reason)
        fail(&asked, CP_PROBLEM_ALTERNATIVE,
             cp_concat(arena, "and would get ",
                       binding->provider ? problem->paths[0] : "the driver's", ""));
    if (!problem->reason)
        return *problem;
    cp_vector names = CP_LIST(arena, binding->name);
    if (list && (problem->code == CP_PROBLEM_ALTERNATIVE || !binding->provider))
        cp_extend(arena, &names, list->others);
    problem->reason =
        cp_format(arena, "it %s %s%s, %s",
                  binding->is_at_run_time && binding->need != CP_NEED_CERTAIN ? "opens" : "needs",
                  cp_list_in_words(arena, &names, list && list->needs_all ? "and" : "or"),
                  binding->is_at_run_time ? " at run time" : "", problem->reason);
    if (problem->code && !cp_is_fatal(problem))
        problem->reach = CP_IN_A_FEATURE;
    if (!problem->package_code)
        problem->package_code = code_for_package(problem);
    return *problem;
}

bool cp_would_serve(const cp_problem *problem, cp_candidate *copy) {
    const cp_subject *subject = problem->subject;
    cp_machine *machine = subject->machine;
    request asked = {subject, machine, subject->arena, *problem};
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, copy->path);
    cp_vector gpus = cp_deciding_gpus(subject->resolver);
    CP_EACH(const cp_gpu, gpu, &gpus) {
        if (cp_oldest_gpu_above(machine, copy, gpu->architecture) ||
            cp_release_needed_for(machine, copy, gpu->architecture).count)
            return false;
    }
    return cp_is_sound(subject->resolver, copy) &&
           !cp_missing_version(machine, &problem->user->binary, problem->soname, file) &&
           (is_trusted(&asked, copy) ||
            !cp_imports_lacking(machine, problem->user, problem->soname, file)->count) &&
           !is_of_other_major(&asked, copy) && !is_of_other_release(&asked, copy) &&
           !is_too_old(&asked, copy);
}
