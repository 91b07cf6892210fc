/* The driver that works here, and the CUDA majors that it and the GPUs can run. */
#include "catalog/hardware.h"
#include "resolve/choice.h"
#include "resolve/facts.h"
#include "resolve/verdict.h"
#include "sources/gpus.h"

static const cp_component *driver_row(void) {
    return cp_component_named(CUPATH_LIB, "cuda");
}

cp_search *cp_driver_search(cp_survey *survey) {
    if (survey->config->sources == CP_ALL_SOURCES)
        return cp_search_for(survey, driver_row());
    if (!survey->driver && (survey->driver = CP_NEW(survey->arena, cp_search)) != NULL)
        *survey->driver = (cp_search){.component = driver_row(), .sources = CP_ALL_SOURCES};
    return survey->driver;
}

const char *cp_driver_version(cp_survey *survey) {
    cp_candidate *driver = cp_choose(survey, cp_driver_search(survey));
    const char *version = driver ? cp_version_of(survey, driver) : NULL;
    return version ? version : cp_kernel_driver(survey->machine);
}

const char *cp_cannot_run(cp_survey *survey, int major) {
    cp_requirements needed = cp_requirements_of(major);
    const char *driver = cp_driver_version(survey);
    if (driver && cp_version_parse(driver).part[0] < needed.oldest_driver)
        return cp_phrase(survey->arena, "CUDA %d needs driver %d or newer, and this one is %s",
                         major, needed.oldest_driver, driver);
    if (!driver && !cp_choose(survey, cp_driver_search(survey)))
        return NULL;
    const cp_gpu *best = NULL;
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(survey->machine)) {
        if (!gpu->architecture || gpu->architecture >= needed.oldest_gpu)
            return NULL;
        if (!best || gpu->architecture > best->architecture)
            best = gpu;
    }
    return best ? cp_phrase(survey->arena,
                            "CUDA %d needs a GPU of sm_%d or newer, and the %s is sm_%d", major,
                            needed.oldest_gpu, best->model ? best->model : "one here",
                            best->architecture)
                : NULL;
}

/* Inside WSL only Windows' own driver reaches the GPU. */
static void fit_wsl(cp_survey *survey, cp_candidate *library) {
    cp_machine *machine = survey->machine;
    const char *path = cp_join(survey->arena, cp_wsl_driver_dir, library->component->file);
    if (!cp_disk_has_entry(machine, path) || cp_disk_is_same(machine, path, library->file))
        return;
    cp_candidate *own = cp_candidate_new(survey, library->component, path, CUPATH_SOURCE_STANDARD);
    if (own && cp_is_usable(survey, own))
        cp_add_misfit(survey, library, CP_MISFIT_DRIVER, own,
                      cp_phrase(survey->arena, "under WSL only %s reaches the GPU", path));
}

static const cp_gpu *refuser_of_compat(cp_survey *survey) {
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(survey->machine)) {
        if (gpu->model && cp_refuses_compat_driver(gpu->model))
            return gpu;
    }
    return NULL;
}

void cp_fit_driver(cp_survey *survey, cp_candidate *library) {
    fit_wsl(survey, library);
    const char *kernel = cp_kernel_driver(survey->machine);
    const char *version = kernel ? cp_version_of(survey, library) : NULL;
    if (cp_version_compare(cp_version_parse(version), cp_version_parse(kernel)) == 0)
        return;
    /* Only libcuda has builds that run on an older kernel module. */
    const cp_gpu *gpu = library->component == driver_row() ? refuser_of_compat(survey) : NULL;
    if (gpu || library->component != driver_row())
        cp_add_misfit(survey, library, CP_MISFIT_DRIVER, NULL,
                      cp_phrase(survey->arena,
                                "it is of driver %s, the kernel module is of %s%s%s%s", version,
                                kernel, gpu ? ", and the " : "", gpu ? gpu->model : "",
                                gpu ? " cannot use a compat driver" : ""));
}
