/* Generated from data/ by `make tables`. Do not edit. */

static const cp_system_library libraries[] = {
    {"libstdc++.so.6", "libstdc++6", "libstdc++", "libstdcxx"},
    {"libgcc_s.so.1", "libgcc-s1", "libgcc", "libgcc"},
    {"libgomp.so.1", "libgomp1", "libgomp", "libgomp"},
    {"libatomic.so.1", "libatomic1", "libatomic", "libgcc"},
    {"libgfortran.so.5", "libgfortran5", "libgfortran", "libgfortran5"},
    {"libz.so.1", "zlib1g", "zlib", "libzlib"},
    {"libnuma.so.1", "libnuma1", "numactl-libs", "libnuma"},
    {"libibverbs.so.1", "libibverbs1", "libibverbs", "rdma-core"},
    {"libmpi.so.40", "openmpi-bin", "openmpi", "openmpi"},
    {"libopenblas.so.0", "libopenblas0", "openblas-serial", "libopenblas"},
    {"libusb-1.0.so.0", "libusb-1.0-0", "libusb1", "libusb"},
    {"libudev.so.1", "libudev1", "systemd-libs", "libudev1"},
    {"libGL.so.1", "libgl1", "libglvnd-glx", "libgl"},
    {"libEGL.so.1", "libegl1", "libglvnd-egl", "libegl"},
    {"libX11.so.6", "libx11-6", "libX11", "xorg-libx11"},
    {"libvulkan.so.1", "libvulkan1", "vulkan-loader", "libvulkan-loader"},
    {"libOpenCL.so.1", "ocl-icd-libopencl1", "ocl-icd", "ocl-icd"},
    {"libav*.so.#", "ffmpeg", "ffmpeg-free", "ffmpeg"},
    {"libsw*.so.#", "ffmpeg", "ffmpeg-free", "ffmpeg"},
};
