#include "catalog/suppliers.h"

#include "base/text.h"
#include "catalog/lookup.h"

const char cp_conda_toolkits[] = "cudatoolkit cuda-toolkit cuda-libraries cuda-runtime cuda";
const char cp_toolkit_wheel[] = "cuda-toolkit";

/* From auditwheel's manylinux-policy.json. */
bool cp_is_manylinux_library(const char *soname) {
    return cp_matches_any(
        "ld-linux* ld64.so.* libc.so.6 libm.so.6 libmvec.so.1 libdl.so.2 librt.so.1 libanl.so.1 "
        "libpthread.so.0 libutil.so.1 libnsl.so.1 libresolv.so.2 libgcc_s.so.1 libstdc++.so.6 "
        "libatomic.so.1 libz.so.1 libexpat.so.1 libX11.so.6 libXext.so.6 libXrender.so.1 "
        "libICE.so.6 libSM.so.6 libGL.so.1 libglib-2.0.so.0 libgobject-2.0.so.0 "
        "libgthread-2.0.so.0",
        soname);
}

/* From the Requires-Dist of NVIDIA's wheels for CUDA 12 and 13. */
static const char *const requirements[][2] = {
    {"cusolver", "cublas cusparse nvJitLink"},
    {"cusparse", "nvJitLink"},
    {"cufft", "nvJitLink"},
    {"cudnn", "cublas"},
};

bool cp_product_brings(const cp_product *product, const cp_product *other) {
    for (size_t row = 0; row < CP_COUNT(requirements); row++) {
        if (cp_component_named(CUPATH_LIB, requirements[row][0])->product != product)
            continue;
        for (size_t index = 0; index < cp_component_count; index++) {
            if (cp_components[index].product == other &&
                cp_is_among(cp_components[index].name, requirements[row][1]))
                return true;
        }
    }
    return product == other;
}
