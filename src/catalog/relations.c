#include "catalog/relations.h"

#include "catalog/lookup.h"

const cp_relation cp_relations[] = {
    {CUPATH_LIB, "nvJitLink", CP_NO_OLDER, "nvrtc"},
    {CUPATH_LIB, "nvJitLink", CP_NO_OLDER, "nvvm"},
    {CUPATH_LIB, "nvJitLink", CP_SERVES, "cusparse"},
    {CUPATH_HEADER, "cudart", CP_NO_NEWER, "nvrtc"},
    {CUPATH_HEADER, "cudart", CP_SAME_RELEASE, "nvcc"},
    {CUPATH_HEADER, "crt", CP_SAME_RELEASE, "nvcc"},
    {CUPATH_TOOL, "cicc", CP_SAME_RELEASE, "nvcc"},
    {CUPATH_TOOL, "ptxas", CP_COMES_WITH, "nvcc"},
    {CUPATH_TOOL, "tileiras", CP_COMES_WITH, "nvcc"},
    {CUPATH_HEADER, "cccl", CP_COMES_WITH, "nvcc"},
    {CUPATH_STATIC_LIB, "culibos", CP_COMES_WITH, "nvcc"},
};
const size_t cp_relation_count = CP_COUNT(cp_relations);

const char cp_conda_bounds[] = "cuda-version pytorch-cuda";

const char cp_client_packages[] = "cupy-cuda#x cuda-bindings";

const cp_component *cp_subject_of(const cp_relation *relation) {
    return cp_component_named(relation->subject_kind, relation->subject);
}

bool cp_goes_with_nvcc(const cp_component *component) {
    for (size_t index = 0; index < cp_relation_count && component->kind != CUPATH_LIB; index++) {
        const cp_relation *relation = &cp_relations[index];
        if (relation->rule >= CP_SAME_RELEASE &&
            cp_subject_of(relation)->product == component->product)
            return true;
    }
    return false;
}
