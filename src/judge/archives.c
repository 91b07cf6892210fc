/* What differs for a wheel or conda package that is only taken as installed. */
#include "catalog/suppliers.h"
#include "judge/needs.h"
#include "sources/declared.h"
#include "sources/overlay.h"

/* A copy of NVIDIA's library that only the system has would lose to one that an installer brings.
 */
static bool is_left_to_installer(const cp_subject *subject, const cp_need *need) {
    cp_machine *machine = subject->machine;
    const cp_object *provider = need->binding->provider;
    return cp_is_overlaid(machine, need->attempt->file->path) && !need->binding->is_left_out &&
           (!provider ||
            (cp_nvidia_library_named(subject->arena, need->binding->name) &&
             !cp_is_overlaid(machine, provider->file->path) && !provider->is_supplied &&
             provider->route && !cp_is_among(provider->route, "RPATH RUNPATH " CP_LIBRARY_PATH)));
}

bool cp_comes_with_archive(const cp_subject *subject, const cp_need *need) {
    cp_machine *machine = subject->machine;
    const cp_binding *binding = need->binding;
    const char *name = cp_basename(binding->name);
    if (!is_left_to_installer(subject, need))
        return false;
    /* What it can do without is no news where nothing else is installed. */
    bool is_spare = binding->is_at_run_time && need->reach == CP_IN_A_FEATURE;
    if (cp_is_lone_archive(machine->config) &&
        (is_spare || cp_is_manylinux_library(name) || cp_is_driver_file_name(name)))
        return true;
    int major = cp_major_of_name(subject->arena, name);
    return cp_declares_library(machine, name, major ? major : need->attempt->major);
}

const char *cp_may_come_with_archive(const cp_subject *subject, const cp_need *need) {
    return is_left_to_installer(subject, need) &&
                   !cp_is_driver_file_name(cp_basename(need->binding->name))
               ? cp_opaque_requirement(subject->machine)
               : NULL;
}

bool cp_would_install_host(const cp_subject *package) {
    return package->contents.host &&
           cp_is_overlaid(package->machine, package->distribution->info) &&
           cp_declares_framework(package->machine, package->contents.host);
}

const char *cp_how_to_declare(const cp_problem *problem) {
    cp_machine *machine = problem->subject->machine;
    cp_arena *arena = machine->arena;
    bool is_conda = cp_overlaid_record(machine) != NULL;
    int major = cp_major_of_name(arena, problem->soname);
    const cp_framework *host = cp_framework_linked_by(problem->user);
    const char *package = NULL;
    if (problem->library)
        package = (is_conda ? cp_conda_package_to_install : cp_wheel_to_install)(
            arena, problem->library, major ? major : problem->major);
    else if (host && cp_matches_any(host->libraries, problem->soname))
        package = is_conda ? host->conda : host->module;
    return cp_format(arena,
                     "It works only where something else has installed that. Add %s to its %s.",
                     package ? package : "that library's package",
                     is_conda ? "run requirements"
                              : "dependencies, or copy the library in with auditwheel repair");
}
