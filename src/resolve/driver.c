/* The driver that works here, and the CUDA majors that it and the GPUs can run. */
#include "catalog/hardware.h"
#include "machine/gpus.h"
#include "resolve/choice.h"

static const cp_component *driver_row(void) {
    return cp_component_named(CUPATH_LIB, "cuda");
}

cp_search *cp_driver_search(cp_resolver *resolver) {
    return cp_search_everywhere(resolver, driver_row());
}

const char *cp_driver_version(cp_resolver *resolver) {
    if (resolver->config->driver)
        return resolver->config->driver;
    cp_candidate *driver = cp_choose_driver(resolver, cp_driver_search(resolver));
    const char *version = driver ? cp_version_of(resolver->machine, driver) : NULL;
    return version ? version : cp_kernel_driver(resolver->machine);
}

const char *cp_cannot_run(cp_resolver *resolver, int major) {
    cp_requirements needed = cp_requirements_of(major);
    const char *driver = cp_driver_version(resolver);
    if (driver && cp_version_parse(driver).number[0] < needed.oldest_driver)
        return cp_phrase(resolver->arena, "CUDA %d needs driver %d or newer, and this one is %s",
                         major, needed.oldest_driver, driver);
    if (!driver && !resolver->config->states_gpus &&
        !cp_choose_driver(resolver, cp_driver_search(resolver)))
        return NULL;
    const cp_gpu *best = NULL;
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(resolver->machine)) {
        if (!gpu->architecture || gpu->architecture >= needed.oldest_gpu)
            return NULL;
        if (!best || gpu->architecture > best->architecture)
            best = gpu;
    }
    return best ? cp_phrase(resolver->arena,
                            "CUDA %d needs a GPU of sm_%d or newer, and the %s is sm_%d", major,
                            needed.oldest_gpu, best->model ? best->model : "one here",
                            best->architecture)
                : NULL;
}

/* Inside WSL only Windows' own driver reaches the GPU. */
static const char *wsl_misfit(cp_resolver *resolver, cp_candidate *library) {
    cp_machine *machine = resolver->machine;
    const char *path = cp_join(resolver->arena, cp_wsl_driver_dir, library->component->file);
    if (!cp_disk_has_entry(machine, path) || cp_disk_is_same(machine, path, library->file))
        return NULL;
    cp_candidate *own =
        cp_candidate_new(resolver->machine, library->component, path, CUPATH_SOURCE_STANDARD);
    return own && cp_is_usable(resolver, own)
               ? cp_phrase(resolver->arena, "under WSL only %s reaches the GPU", path)
               : NULL;
}

static const cp_gpu *refuser_of_compat(cp_resolver *resolver) {
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(resolver->machine)) {
        if (gpu->model && cp_refuses_compat_driver(gpu->model))
            return gpu;
    }
    return NULL;
}

const char *cp_driver_misfit(cp_resolver *resolver, cp_candidate *library) {
    const char *under_wsl = wsl_misfit(resolver, library),
               *kernel = cp_kernel_driver(resolver->machine);
    const char *version = kernel ? cp_version_of(resolver->machine, library) : NULL;
    if (under_wsl || !cp_version_differs(cp_version_parse(version), cp_version_parse(kernel)))
        return under_wsl;
    /* Only libcuda has builds that run on an older kernel module. */
    const cp_gpu *gpu = library->component == driver_row() ? refuser_of_compat(resolver) : NULL;
    if (!gpu && library->component == driver_row())
        return NULL;
    return cp_phrase(resolver->arena, "it is of driver %s, the kernel module is of %s%s%s%s",
                     version, kernel, gpu ? ", and the " : "", gpu ? gpu->model : "",
                     gpu ? " cannot use a compat driver" : "");
}

cp_candidate *cp_choose_driver(cp_resolver *resolver, cp_search *search) {
    cp_candidate *first = NULL, *library;
    for (size_t index = 0; (library = cp_next_eligible(resolver, search, &index)) != NULL;) {
        if (!cp_driver_misfit(resolver, library))
            return library;
        first = first ? first : library;
    }
    return first;
}
