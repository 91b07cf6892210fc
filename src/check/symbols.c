/* Symbols that a file takes from NVIDIA's libraries. Others may come from whatever program loads
 * the file, so they are left alone. */
#include "check/check.h"

/* Whether an unversioned symbol is named as this library names its own, as ncclSend is. */
static bool is_named_for(const char *symbol, const char *soname) {
    symbol += strspn(symbol, "_");
    if (cp_after(soname, "libcuda.so"))
        return cp_after(symbol, "cu") && symbol[2] >= 'A' && symbol[2] <= 'Z';
    if (cp_after(soname, "libcudart.so"))
        return cp_after(symbol, "cuda") && symbol[4] >= 'A' && symbol[4] <= 'Z';
    const char *name = cp_after(soname, "libnvidia-ml.so") ? "nvml" : soname + strlen("lib");
    size_t length = strcspn(name, "._-");
    for (size_t at = 0; at < length; at++) {
        if (cp_lower(symbol[at]) != cp_lower(name[at]))
            return false;
    }
    return true;
}

/* The imports that are meant for this library and that it lacks. Nearly always there are none. */
static const cp_vector *suspects_of(cp_check *check, const cp_binding *binding) {
    cp_survey *survey = check->survey;
    cp_inspection *user = binding->user->file, *provider = binding->provider->file;
    const char *key = cp_concat(survey->arena, user->path, "//", provider->path);
    cp_vector *suspects = cp_map_get(&check->suspects, key);
    if (suspects || !(suspects = CP_NEW(survey->arena, cp_vector)))
        return suspects;
    cp_map_add(survey->arena, &check->suspects, key, suspects);
    CP_EACH(const cp_import, import, cp_imports_of(survey, user)) {
        bool is_meant = import->need ? cp_equal(import->need->file, binding->name)
                                     : is_named_for(import->name, cp_basename(binding->name));
        if (is_meant && !cp_may_export(survey, provider, import->name))
            cp_push(survey->arena, suspects, import);
    }
    return suspects;
}

/* The loader takes a symbol from the first object that has it, whichever was meant. */
static bool is_defined_among(cp_survey *survey, const cp_mapping *mapping, const char *symbol,
                             bool nvidias) {
    CP_EACH(const cp_object, object, &mapping->objects) {
        if (cp_is_cuda_name(object->file->path) == nvidias &&
            cp_exports_of(survey, object->file)->count &&
            cp_may_export(survey, object->file, symbol))
            return true;
    }
    return false;
}

/* NVIDIA's come first: the symbol is mostly a namesake's, and the others' tables can be huge. */
static bool is_defined(cp_survey *survey, const cp_mapping *mapping, const char *symbol) {
    return is_defined_among(survey, mapping, symbol, true) ||
           is_defined_among(survey, mapping, symbol, false);
}

/* Whether a library that is missing or broken might have defined an unversioned symbol. */
static bool has_gaps(const cp_mapping *mapping) {
    CP_EACH(const cp_binding, binding, &mapping->bindings) {
        if (!binding->provider || cp_refusal(binding->provider->file))
            return true;
    }
    return false;
}

const char *cp_undefined_symbol(cp_check *check, const cp_mapping *mapping,
                                const cp_binding *binding) {
    const cp_vector *suspects = suspects_of(check, binding);
    if (!suspects || !suspects->count)
        return NULL;
    bool is_whole = !has_gaps(mapping);
    CP_EACH(const cp_import, import, suspects) {
        /* On Windows an import is bound to its one library. */
        if (binding->user->file->binary.pe)
            return import->name;
        if ((import->need || is_whole) && !is_defined(check->survey, mapping, import->name))
            return import->name;
    }
    return NULL;
}
