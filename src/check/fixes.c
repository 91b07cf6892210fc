/* What to install for a file that lacks a library. */
#include "catalog/hardware.h"
#include "catalog/renamed.h"
#include "check/check.h"
#include "fix/gpu_release.h"

static bool goes_by(cp_arena *arena, const cp_component *row, int major, const char *name) {
    const char *soname = cp_soname_for(arena, row, major, 0);
    return soname && cp_equal(soname, name);
}

int cp_major_asked_by(const cp_problem *problem, const char *name) {
    cp_arena *arena = problem->subject->arena;
    const cp_component *row = cp_library_of_file(name);
    int major = cp_major_of_name(arena, name);
    if (major || problem->major || !row || !(row->product->flags & CP_TOOLKIT))
        return major ? major : problem->major;
    /* Two majors can share a name. The one that is here comes first, and then the newer. */
    int here = cp_major_to_install(problem->subject->resolver);
    if (goes_by(arena, row, here, name))
        return here;
    for (major = cp_newest_major(); cp_requirements_of(major).major; major--) {
        if (goes_by(arena, row, major, name))
            return major;
    }
    return 0;
}

/* A renamed cuDNN has no parts beside it. Its wheel has them, and run puts them on the path. */
static const char *name_to_install(cp_machine *machine, const cp_problem *problem) {
    const cp_candidate *user = cp_as_nvidia_library(machine, problem->user);
    const char *name = problem->soname;
    if (!user || !user->component->parts || !problem->need->binding->is_at_run_time ||
        cp_library_of_file(name))
        return name;
    const char *own = cp_soname_of(machine, user),
               *original = cp_original_name(machine->arena, own);
    return original == own ? name : original;
}

const cp_fix *cp_fix_library(const cp_problem *problem) {
    cp_resolver *resolver = problem->subject->resolver;
    if (problem->code == CP_PROBLEM_DROPPED_GPU)
        return cp_fix_release_for_gpu(
            resolver->machine, cp_as_nvidia_library(resolver->machine, problem->need->object->file),
            problem->need->gpu->architecture);
    if (!cp_is_fatal(problem))
        return NULL;
    const cp_object *provider = problem->need->binding->provider;
    const char *name = name_to_install(resolver->machine, problem);
    const cp_component *library = cp_library_of_file(name);
    if (!library || library->product->flags & CP_DRIVER || problem->code == CP_PROBLEM_STUB)
        return NULL;
    const cp_candidate *taken = provider
                                    ? cp_candidate_new(resolver->machine, library,
                                                       provider->file->path, CUPATH_SOURCE_SYSTEM)
                                    : NULL;
    if (problem->code == CP_PROBLEM_REFUSED)
        return taken ? cp_fix_reinstall(resolver->machine, taken) : NULL;
    int major = cp_major_asked_by(problem, name);
    major = major ? major : cp_major_to_install(resolver);
    /* The newest cuDNN is no use to a file that asks for libcudnn.so.8. */
    cp_version asked = cp_file_name_version(name);
    if (!taken && asked.count &&
        !(library->product->flags & (CP_TOOLKIT | CP_SONAME_IS_NOT_VERSION))) {
        const char *wheel = cp_wheel_to_install(resolver->arena, library, major);
        return wheel ? cp_fix_pip(resolver->machine, NULL, CP_INSTALL, NULL,
                                  CP_LIST(resolver->arena, cp_format(resolver->arena, "%s==%d.*",
                                                                     wheel, asked.number[0])))
                     : NULL;
    }
    return cp_fix_install(resolver->machine, library, cp_any_release_of(major), taken);
}
