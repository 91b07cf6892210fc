#include "catalog/layouts.h"

/* On Arm, servers and Jetsons each have a target. */
#define TARGET(dir) "targets/%-linux/" dir " targets/@-linux/" dir

static const struct {
    const char *libraries, *headers, *tools;
} layouts[] = {
    [CP_LAYOUT_ONE_WHEEL] = {"lib", "include", "bin"},
    [CP_LAYOUT_CONDA] = {"lib " TARGET("lib"), TARGET("include") " include", "bin"},
    [CP_LAYOUT_TOOLKIT] = {"lib64 lib " TARGET("lib"), "include " TARGET("include"), "bin"},
    [CP_LAYOUT_PRODUCT] = {"lib lib64 build/lib lib/# lib/" CP_MULTIARCH " " TARGET("lib"),
                           "include build/include include/" CP_MULTIARCH " " TARGET("include"),
                           "bin"},
    [CP_LAYOUT_DISTRIBUTION] = {"lib/" CP_MULTIARCH " lib64 lib", "include include/" CP_MULTIARCH,
                                "bin lib/nvidia-cuda-toolkit/bin"},
};

const char *cp_layout_dirs(cp_layout layout, cupath_kind kind) {
    if (layout >= CP_COUNT(layouts))
        return NULL;
    return kind == CUPATH_HEADER ? layouts[layout].headers
           : kind == CUPATH_TOOL ? layouts[layout].tools
                                 : layouts[layout].libraries;
}

const char *cp_inner_dirs(cupath_kind kind) {
    if (kind == CUPATH_HEADER)
        return "targets/*/include include/*-linux-gnu include";
    if (kind == CUPATH_TOOL)
        return "lib/nvidia-cuda-toolkit/bin targets/*/bin bin";
    return "targets/*/lib targets/*/lib64 lib/*-linux-gnu lib64 lib";
}

const char cp_conda_roots[] = ".";
const char cp_standard_toolkits[] = "/usr/local/cuda-#* /usr/local/cuda* /opt/cuda*";
const char cp_standard_sdks[] = "/opt/nvidia/hpc_sdk/Linux_@/#.#";
const char cp_distribution_root[] = "/usr";
const char cp_local_root[] = "/usr/local";

#define WSL_DRIVER_DIR "/usr/lib/wsl/lib"
const char cp_wsl_driver_dir[] = WSL_DRIVER_DIR;

/* WSL, NixOS, GKE and Kaggle, Apptainer, Colab, Debian, and Jetson before JetPack 7. */
const char cp_driver_dirs[] = WSL_DRIVER_DIR
    " /run/opengl-driver/lib /usr/local/nvidia/lib64 /.singularity.d/libs /usr/lib64-nvidia"
    " /usr/lib/" CP_MULTIARCH "/nvidia/current /usr/lib/" CP_MULTIARCH "/nvidia"
    " /usr/lib/" CP_MULTIARCH "/tegra";

const char cp_further_driver_dirs[] =
    /* A container on WSL. One whose host is of the other family, Debian's or Red Hat's. */
    "/usr/lib/wsl/drivers/nv* /usr/lib64 /usr/lib/" CP_MULTIARCH
    /* NVIDIA's images name this one, and its GPU Operator keeps a whole root. */
    " /usr/local/nvidia/lib /run/nvidia/driver/usr/lib/" CP_MULTIARCH
    " /run/nvidia/driver/usr/lib64"
    /* The nodes of GKE, Container-Optimized OS, Bottlerocket and Talos. */
    " /home/kubernetes/bin/nvidia/lib64 /var/lib/nvidia/lib64 /usr/lib/nvidia/tesla"
    " /usr/local/glibc/lib /usr/local/glibc/usr/lib";

const char cp_jetpack_driver_root[] = "/opt/nvidia/l4t-gpu-libs";
