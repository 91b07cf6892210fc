/* What every subject that uses CUDA needs of the machine. */
#include "catalog/hardware.h"
#include "facts/gpu.h"
#include "judge/needs.h"
#include "judge/preloads.h"

/* Whether a problem of the machine keeps this subject from every GPU. */
static bool stops(const cp_subject *subject, const cp_problem *problem) {
    const cp_component *driver = cp_component_named(CUPATH_LIB, "cuda");
    if (problem->code == CP_CONTAINER_REFUSED || problem->code == CP_NO_INTERPRETER)
        return false;
    if (problem->code != CP_WRONG_DRIVER || problem->severity == CUPATH_ERROR)
        return problem->severity == CUPATH_ERROR;
    /* The loader gives this copy to programs that have no way to another. */
    return cp_library_goes_by(driver, cp_basename(problem->paths[0])) &&
           !cp_map_get(&subject->loaded, driver->file);
}

static cp_problem judge_driver(const cp_subject *subject, const cp_need *need) {
    (void)need;
    const cp_judge *judge = subject->judge;
    CP_EACH(const cp_problem, own, &subject->problems) {
        if (own->package_code == CP_PACKAGE_NO_DRIVER)
            return (cp_problem){0};
    }
    CP_EACH(const cp_problem, problem, &judge->problems) {
        if (subject->uses_cuda && stops(subject, problem))
            return (cp_problem){CP_PACKAGE_NO_DRIVER,
                                .reason = cp_format(subject->arena,
                                                    "no program can reach the GPU: see %s below",
                                                    cp_problem_codes[problem->code].name),
                                .cause = problem};
    }
    return (cp_problem){0};
}

/* The major of one of NVIDIA's wheels, by its name or its version; else 0. */
static int major_required_by(cp_machine *machine, const cp_requirement *requirement) {
    const cp_product *product = cp_product_of_wheel(machine, requirement->name);
    if (product && cp_match("*-cu#", requirement->name))
        return cp_named_release(requirement->name, "").number[0];
    bool is_numbered = product ? (product->flags & CP_RELEASED_AS_CUDA) != 0
                               : cp_is_list_of_wheels(requirement->name);
    return is_numbered ? cp_least_version_of(&(cp_demand){.requirement = requirement}).number[0]
                       : 0;
}

/* A static runtime of a major past the tables looks like their last, but a package's requirements,
 * also those of its extras, may name the later one. */
static int newest_possible_major(const cp_subject *subject) {
    int major = cp_major_of_package(subject);
    if (!subject->is_package || subject->listed || major != cp_newest_major() ||
        cp_stated_release(subject->machine, subject->distribution).count)
        return major;
    CP_EACH(const cp_requirement, requirement,
            &cp_metadata_of(subject->machine, subject->distribution)->requirements) {
        int required = major_required_by(subject->machine, requirement);
        major = required > major ? required : major;
    }
    return major;
}

/* With no GPU, a file is told which GPUs it supports, and a package that there is none to check. */
static cp_problem judge_gpu(const cp_subject *subject, const cp_need *need) {
    (void)need;
    cp_resolver *resolver = subject->resolver;
    cp_vector gpus = cp_deciding_gpus(resolver);
    const cp_attempt *main = cp_at(&subject->attempts, 0);
    if (!subject->uses_cuda)
        return (cp_problem){
            .reason = main && cp_links_cupath(subject->machine, main->file)
                          ? "it loads through libcupath, so its files do not show what it needs"
                          : NULL};
    CP_EACH(const cp_problem, problem, &subject->judge->problems) {
        if (problem->code == CP_DENIED_GPUS)
            return (cp_problem){.reason = "this process may not open any GPU"};
    }
    int major = cp_major_of_package(subject);
    const char *doubt = cp_past_tables(resolver, newest_possible_major(subject), NULL);
    CP_EACH(const cp_gpu, gpu, &gpus) {
        if (!doubt)
            doubt = gpu->architecture
                        ? cp_past_tables(resolver, major, gpu)
                        : "the GPU's compute capability is unknown: give it with --gpu";
    }
    if (doubt || !cp_is_installed(subject))
        return (cp_problem){.reason = doubt};
    if (cp_visibility_of(subject->machine)->hides_all)
        return (cp_problem){
            .reason = "its libraries are found, but CUDA_VISIBLE_DEVICES hides every GPU"};
    if (!gpus.count)
        return (cp_problem){.reason = "its libraries are found, but there is no GPU here to check: "
                                      "name one with --gpu"};
    int oldest = cp_requirements_of(major).oldest_driver;
    bool leaves_driver_out = resolver->config->states_gpus && !cp_driver_version(resolver);
    return (cp_problem){.reason =
                            leaves_driver_out && oldest
                                ? cp_format(subject->arena, "needs driver %d or newer", oldest)
                                : NULL,
                        .reach = CP_IN_A_FEATURE};
}

void cp_need_machine(cp_subject *subject) {
    cp_need_container(subject);
    cp_add_need(subject->arena, &subject->needs, (cp_need){judge_driver, .reach = CP_ON_THE_GPU});
    cp_add_need(subject->arena, &subject->needs, (cp_need){judge_gpu, .reach = CP_ON_THE_GPU});
}
