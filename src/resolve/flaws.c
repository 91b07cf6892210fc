/* The reasons to reject a file that need no search for another. */
#include "machine/gpus.h"
#include "resolve/resolver.h"

static const char *is_other_library(cp_machine *machine, cp_candidate *library) {
    const char *soname = cp_binary_of(machine, library)->soname;
    if (!soname || cp_library_goes_by(library->component, soname) ||
        !cp_is_listed(library->component))
        return NULL;
    /* A variant of it, such as libnvrtc.alt.so.12 or a wheel's renamed copy, will do. */
    const char *bare = cp_after(soname, CP_PER_OS("lib", ""));
    return cp_library_of_file(soname) || !bare || !cp_after(bare, library->component->name)
               ? cp_phrase(machine->arena, "it is really %s", soname)
               : NULL;
}

static const char *predates_kernel(cp_machine *machine, cp_candidate *library) {
    if (!(library->component->product->flags & CP_DRIVER))
        return NULL;
    const char *kernel = cp_kernel_driver(machine);
    const char *version = kernel ? cp_version_of(machine, library) : NULL;
    if (!cp_version_older(cp_version_parse(version), cp_version_parse(kernel)))
        return NULL;
    return cp_phrase(machine->arena,
                     "it belongs to driver %s, which is older than the running kernel module's %s",
                     version, kernel);
}

static const char *outside_request(cp_machine *machine, cp_candidate *candidate) {
    const cp_config *config = machine->config;
    const cp_cuda_range *range = &config->cuda_range;
    const char *asked = cp_cuda_asked_for(machine->arena, config);
    int major = asked && !candidate->whole ? cp_major_of(machine, candidate) : 0;
    if (!major)
        return NULL;
    cp_version release = {1, {major}};
    unsigned flags = candidate->component->product->flags;
    if (major == range->least.number[0] && range->least.number[1] && flags & CP_TOOLKIT) {
        cp_version known = flags & CP_RELEASED_AS_CUDA
                               ? cp_release_of(machine, candidate)
                               : cp_installation_release(machine, candidate);
        release = known.number[0] == major ? cp_version_cut(known, 2) : release;
    }
    if (config->cuda && major != config->cuda)
        asked = cp_format(machine->arena, "%d", config->cuda);
    else if (cp_range_has_major(range, major) && !cp_version_older(release, range->least))
        return NULL;
    return cp_phrase(machine->arena, "it is for CUDA %s, and %s asks for %s",
                     cp_version_text(machine->arena, release), config->cuda_origin, asked);
}

bool cp_is_loaded(const cp_candidate *candidate) {
    return candidate->source == CUPATH_SOURCE_LOADED && !candidate->whole;
}

static cp_flaw flaw_of_library(cp_machine *machine, cp_candidate *library, const char **reason) {
    *reason = "it is a stub, meant only for linking";
    if (cp_lies_among_stubs(machine, library->file))
        return CP_FLAW_STUB;
    if ((*reason = is_other_library(machine, library)) != NULL)
        return CP_FLAW_OTHER_LIBRARY;
    return (*reason = predates_kernel(machine, library)) != NULL ? CP_FLAW_OLD_DRIVER
                                                                 : CP_FLAW_NONE;
}

cp_flaw cp_own_flaw(cp_machine *machine, cp_candidate *candidate, const char **reason) {
    cupath_kind kind = candidate->component->kind;
    const cp_inspection *file = cp_inspect(machine, kind, candidate->file);
    cp_flaw flaw = cp_is_loaded(candidate) ? CP_FLAW_NONE : file->flaw;
    *reason = flaw && kind == CUPATH_HEADER && cp_is_absolute(candidate->path)
                  ? cp_phrase(machine->arena, "%s: %s", candidate->component->file, file->reason)
                  : file->reason;
    if (!flaw && kind == CUPATH_LIB && !cp_is_loaded(candidate))
        flaw = flaw_of_library(machine, candidate, reason);
    if (!flaw && (*reason = outside_request(machine, candidate)) != NULL)
        flaw = CP_FLAW_EXCLUDED;
    return flaw;
}

bool cp_majors_agree(cp_machine *machine, cp_candidate *a, cp_candidate *b) {
    int first = cp_major_of(machine, a), second = first ? cp_major_of(machine, b) : 0;
    return !second || first == second;
}

const char *cp_header_mismatch(cp_machine *machine, cp_candidate *headers, cp_candidate *library) {
    const cp_product *product = headers->component->product;
    if (product->flags & CP_TOOLKIT && !cp_majors_agree(machine, headers, library))
        return cp_phrase(machine->arena,
                         "they are for CUDA %d, but their library %s is for CUDA %d",
                         headers->major, library->path, library->major);
    if (product->flags & (CP_SONAME_IS_NOT_VERSION | CP_NUMBERED_AS_CUDA))
        return NULL;
    cp_version stated = cp_version_cut(cp_header_version(machine, product, headers->path), 1);
    cp_version soname = cp_file_name_version(cp_soname_of(machine, library));
    if (!cp_version_differs(stated, soname))
        return NULL;
    return cp_phrase(machine->arena,
                     "they are of version %d, but their library %s is of version %d",
                     stated.number[0], library->path, soname.number[0]);
}
