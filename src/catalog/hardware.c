#include "catalog/hardware.h"

#include "base/text.h"

cp_branches cp_branches_for_gpu(int architecture) {
    return (cp_branches){cp_architecture_of(architecture).first_driver,
                         cp_last_branch_for_gpu(architecture)};
}

const char *cp_module_kind_for(int architecture) {
    return architecture >= 100 ? "open" : architecture && architecture < 75 ? "proprietary" : NULL;
}

const char cp_image_compat_dir[] = "/usr/local/cuda/compat";

bool cp_is_jetson(int architecture) {
    return cp_architecture_of(architecture).is_jetson;
}

/* Orin is the last with the nvgpu module. Thor has the same open module as other GPUs. */
const char *cp_jetpack_driver_for(int architecture) {
    return !architecture ? "nvgpu openrm" : architecture == 87 ? "nvgpu" : "openrm";
}

/* GeForce's numbers, as in 1660 or 4090, end in a multiple of ten from 30 up. */
static bool starts_geforce_number(const char *text) {
    return strspn(text, "0123456789") == 4 && (text[1] == '0' || text[1] == '6') &&
           text[2] >= '3' && text[3] == '0';
}

/* A forward-compatible driver lists the brands that it serves, by NVML's numbers. GeForce, TITAN
 * and NVS are not among them. */
bool cp_refuses_compat_driver(const char *model) {
    for (const char *at = model; *at; at++) {
        if (cp_after_any_case(at, "GeForce") || cp_after_any_case(model, "GTX") ||
            cp_after_any_case(at, "TITAN") || cp_after_any_case(at, "NVS") ||
            starts_geforce_number(at))
            return true;
    }
    return false;
}
