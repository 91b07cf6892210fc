#include "doctor/compile.h"

const cp_code cp_compile_codes[] = {
    [CP_NEW_HOST_COMPILER] = {"new-host-compiler",
                              "The host compiler is newer than nvcc's headers allow.",
                              "Point nvcc to an older one."},
    [CP_NEW_GLIBC] = {"new-glibc",
                      "glibc's math.h contradicts nvcc's headers, so nothing compiles.",
                      "Use a newer nvcc, or a host compiler that brings older headers."},
    [CP_NVCC_FRAMEWORK] = {"nvcc-framework",
                           "PyTorch refuses to build extensions with an nvcc of another major.",
                           "Select or install the nvcc of PyTorch's release."},
    [CP_CONDA_HOME] = {"conda-home",
                       "CUDA_HOME is a conda environment, whose headers are not in `include`.",
                       "Build under `cupath run`."},
    [CP_STALE_VIEW] = {"stale-view", "A view links to files that have since been removed.",
                       "Make the view again."},
    [CP_NO_PLAIN_DRIVER] = {"no-plain-driver",
                            "The driver has no libcuda.so, which some programs link or open.",
                            "Start them with `cupath run`."},
    [CP_COMPILE_CODE_COUNT] = {NULL, NULL, NULL},
};

void cp_flag_compile(cp_doctor *doctor, cp_compile_code code, cupath_severity severity,
                     const char *message, const char *path, const cp_fix *fix) {
    cupath_finding *finding =
        cp_report_add(doctor->report, &cp_compile_codes[code], severity, "%s", message);
    cp_finding_add_path(finding, path);
    cp_finding_set_fix(finding, fix);
}
