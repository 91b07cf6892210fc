/* Every kind of problem, as CP_CODE(constant, code, cause, remedy, example). A code never changes.
 * Define that macro, and then include this. */

/* ---- The machine, and the copies of CUDA on it ---- */
CP_CODE(CP_BAD_OVERRIDE, "bad-override",
        "A CUPATH_<KIND>_<NAME> variable names a file that cannot be used.",
        "Correct the variable or unset it.",
        "CUPATH_LIB_CUDNN is /opt/cudnn/libcudnn.so.9, and that directory was removed.")
CP_CODE(CP_UNKNOWN_VARIABLE, "unknown-variable",
        "A variable's name is misspelt, so nothing reads it.", "Set the variable that was meant.",
        "A job script exports CUDA_VISIBLE_DEVICE=0, without the S, and the job uses every GPU.")
CP_CODE(CP_MISTYPED_PATH, "mistyped-path",
        "A variable holds a list, quotes, spaces or the wrong level of an installation.",
        "Set it to the corrected value.",
        "CUDA_HOME is /usr/local/cuda/bin, so a build looks for /usr/local/cuda/bin/bin/nvcc.")
CP_CODE(CP_STALE_HOME, "stale-home",
        "CUDA_HOME or its like names a directory that is gone or holds no CUDA.",
        "Point it at an installation or unset it.",
        "A shell profile still sets CUDA_HOME to /usr/local/cuda-11.8 after an upgrade to 12.9.")
CP_CODE(CP_TOOLKIT_CONFLICT, "toolkit-conflict",
        "CUDA_HOME, CUDA_PATH and LD_LIBRARY_PATH name different toolkits.",
        "Point them all at one toolkit.",
        "CUDA_HOME names CUDA 12.9, and LD_LIBRARY_PATH leads to 12.1: programs are built with one "
        "and run on the other.")
CP_CODE(CP_HIDDEN_GPUS, "hidden-gpus",
        "CUDA_VISIBLE_DEVICES hides every GPU, or names one that is not here.",
        "Unset it, unless you meant to hide them.",
        "CUDA_VISIBLE_DEVICES is 1 in a container whose only GPU has the number 0.")
CP_CODE(CP_PYTHON_SHIM, "python-shim",
        "python3 is a script, so its wheels cannot be found without running it.",
        "Give the real interpreter with --python.", "python3 on PATH is pyenv's shim.")
CP_CODE(CP_PROJECT_ENVIRONMENT, "project-environment",
        "No environment is active, and the working directory is in a project.",
        "Nothing, unless you meant another environment: name that with --python.",
        "You run cupath in a uv project without activating .venv, and it judges that environment.")
CP_CODE(CP_UNREACHABLE_PLACE, "unreachable-place",
        "A directory that is searched does not answer, as on a dead network mount.",
        "Mount it again, or take it off the search path.",
        "LD_LIBRARY_PATH has a directory on an NFS server that is down.")
CP_CODE(CP_BROKEN_FILE, "broken-file",
        "A file is empty, cut short, a link to nothing or not what its name says.",
        "Reinstall its package, or put a good copy ahead of it.",
        "The disk filled up during an install, and left libcublas.so.12 empty.")
CP_CODE(CP_STUB_LIBRARY, "stub-library",
        "A stub that is meant only for linking is where programs load libraries from.",
        "Take its directory off the loader's path.",
        "A Dockerfile put /usr/local/cuda/lib64/stubs on LD_LIBRARY_PATH to link, and cuInit now "
        "returns 34.")
CP_CODE(CP_WRONG_PROCESSOR, "wrong-processor",
        "A file is built for another processor or word size.",
        "Install the build for this machine.",
        "An x86_64 toolkit was unpacked on a Grace node, which is aarch64.")
CP_CODE(CP_OLD_GLIBC, "old-glibc", "A file needs a newer glibc than this system has.",
        "Use an older release of it, or a newer system.",
        "An environment from Ubuntu 24.04 was copied to a cluster that runs CentOS 7.")
CP_CODE(CP_NO_PERMISSION, "no-permission", "This user may not read a file or run a tool.",
        "Change the file's mode.", "root installed a toolkit with a umask of 077.")
CP_CODE(CP_MISSING_PART, "missing-part", "A library lacks a file that it opens at run time.",
        "Reinstall its package.",
        "libnvrtc.so.12 was copied without libnvrtc-builtins, so every compilation fails.")
CP_CODE(CP_MISSING_DEPENDENCY, "missing-dependency",
        "A library needs another that is absent, broken or too old.",
        "Install or upgrade the one that it needs.",
        "cuSPARSE was installed with --no-deps, and finds no libnvJitLink.so.12.")
CP_CODE(CP_STALE_CACHE, "stale-cache", "The loader's cache lists files that are gone.",
        "Run ldconfig.",
        "/usr/local/cuda-12.1 was deleted by hand, and /etc/ld.so.cache still lists its libraries.")
CP_CODE(
    CP_TWIN_WHEELS, "twin-wheels", "Two installed wheels write the same files.",
    "Uninstall both and install one.",
    "nvidia-cudnn-cu12 and nvidia-cudnn-cu13 both write libcudnn.so.9, and the later install wins.")
CP_CODE(CP_MISSING_FILES, "missing-files",
        "A wheel is recorded as installed, but some of its files are gone.",
        "Force its reinstallation.",
        "Uninstalling nvidia-nccl-cu12 deleted the files that it shared with nvidia-nccl-cu13.")
CP_CODE(CP_NO_CUDA, "no-cuda",
        "No toolkit component was found, or none of the major that was asked for.", "Install one.",
        "You pass --cuda 13 on a machine that has only CUDA 12.")
CP_CODE(CP_CANNOT_RUN, "cannot-run", "An installed CUDA major needs a newer driver or GPU.",
        "Use an older major, or upgrade the driver.",
        "CUDA 13 is installed on a machine with driver 550.")
CP_CODE(CP_MIXED_MAJORS, "mixed-majors",
        "A component is installed only for a different CUDA major than the others.",
        "Install it for the chosen major.",
        "An environment has CUDA 13's runtime and cuBLAS, and NVRTC only for CUDA 12.")
CP_CODE(CP_CLIENT_MAJOR, "client-major",
        "CuPy or cuda-bindings is built for another CUDA major than the chosen one.",
        "Install its build for the chosen major.",
        "cupy-cuda12x is installed beside the libraries of CUDA 13.")
CP_CODE(
    CP_VERSION_MISFIT, "version-misfit",
    "nvJitLink is older than the compiler or library that uses it, or "
    "headers do not match their library or NVRTC.",
    "Install the release that fits.",
    "cuSPARSE from CUDA 12.4 gets nvJitLink 12.1, and lacks the symbol __nvJitLinkComplete_12_4.")
CP_CODE(CP_MIXED_PARTS, "mixed-parts",
        "The parts of one library, such as cuDNN, are of different versions.",
        "Install one version throughout.",
        "libcudnn.so.9 is from cuDNN 9.10, and the libcudnn_ops.so.9 that it opens is from 9.1.")
CP_CODE(CP_SHADOWED_LIBRARY, "shadowed-library",
        "LD_LIBRARY_PATH puts another version ahead of the environment's own.",
        "Put the environment's copy first.",
        "A cluster's module puts cuBLAS 12.1 on LD_LIBRARY_PATH, ahead of the wheel's 12.8.")
CP_CODE(CP_LOADED_CONFLICT, "loaded-conflict",
        "A library that is loaded in this process is the wrong version for one that needs it.",
        "Load through cupath before anything else does, or remove the wrong copy.",
        "A notebook first imported a package that loaded the system's older nvJitLink.")
CP_CODE(CP_PTXAS_MISFIT, "ptxas-misfit",
        "ptxas is too new for the driver or GPU, or too old for the GPU or the compilers' PTX.",
        "Select or install a copy that fits.",
        "The first ptxas on PATH is from CUDA 12.4, and the GPU is an RTX 5090.")
CP_CODE(CP_NVCC_MISFIT, "nvcc-misfit",
        "nvcc and the headers or NVVM installed with it are of different releases.",
        "Pin them to one release.",
        "The wheel of nvcc 13.0 was installed with the newest nvidia-nvvm, whose PTX its ptxas "
        "cannot read.")
CP_CODE(CP_NVCC_INCOMPLETE, "nvcc-incomplete", "nvcc lacks headers that it cannot compile without.",
        "Install them.",
        "nvcc is installed without the runtime's headers, and stops at \"cuda_runtime.h: No such "
        "file\".")
CP_CODE(CP_NO_HOST_COMPILER, "no-host-compiler", "nvcc finds no C++ compiler on PATH.",
        "Install one.", "A slim Python image has nvcc from wheels, and no g++.")
CP_CODE(
    CP_CONTAINER_REFUSED, "container-refused",
    "An image's NVIDIA_REQUIRE_CUDA rules out the driver or GPU, so it does not start.",
    "Build on a base image for an older CUDA, or update the driver.",
    "An image based on CUDA 13.0 is to run on driver 550: \"unsatisfied condition: cuda>=13.0\".")
CP_CODE(CP_NO_INTERPRETER, "no-interpreter",
        "An image has Python packages or starts Python, and lacks the interpreter.",
        "Install or copy the Python that the packages were installed with.",
        "The last stage of a build copies .venv, but not the Python that it links to.")
CP_CODE(
    CP_NO_DRIVER, "no-driver",
    "No NVIDIA driver was found. That is an error only where there are device nodes.",
    "Install the driver, or give the container access to the GPU.",
    "A container has the GPU's devices, but was started with NVIDIA_DRIVER_CAPABILITIES=utility.")
CP_CODE(CP_NO_KERNEL_MODULE, "no-kernel-module",
        "The driver's libraries are installed, but its kernel module is not running.",
        "Load the module.",
        "The kernel was upgraded, and the driver's module was not built for the new one.")
CP_CODE(CP_NO_UVM, "no-uvm-node",
        "/dev/nvidia-uvm is missing, and nothing here can make it, so CUDA does not start.",
        "Install nvidia-modprobe, or give the container that device.",
        "A container was given /dev/nvidia0 and /dev/nvidiactl alone. nvidia-smi works, and "
        "PyTorch sees no GPU.")
CP_CODE(CP_DENIED_GPUS, "denied-gpus",
        "A cgroup or the mode of their nodes keeps this process from every GPU.",
        "Ask the scheduler for a GPU, or join the nodes' group.",
        "A Slurm job was started on a GPU node without --gpus.")
CP_CODE(CP_DRIVER_MISMATCH, "driver-mismatch",
        "The driver was upgraded while its old kernel module kept running.", "Reboot.",
        "After an unattended upgrade, nvidia-smi says \"Driver/library version mismatch\".")
CP_CODE(CP_WRONG_DRIVER, "wrong-driver",
        "The loader takes a driver library that cannot work with this kernel module or GPU.",
        "Put the host's driver first.",
        "An image's compat driver comes first on a host with a GeForce, and cuInit returns 804.")
CP_CODE(CP_DRIVER_OFF_PATH, "driver-off-path",
        "The driver is in a directory where the loader does not look.",
        "Add the directory to LD_LIBRARY_PATH.",
        "A Kubernetes node mounts the driver in /usr/local/nvidia/lib64, and the image resets "
        "LD_LIBRARY_PATH.")
CP_CODE(CP_DRIVER_LINK, "driver-link",
        "The driver's file lacks the link by which programs open it.", "Make the link.",
        "libcuda.so.580.65.06 was mounted into a container without the link libcuda.so.1.")
CP_CODE(CP_NO_PTX_COMPILER, "no-ptx-compiler",
        "The driver lacks its own libnvidia-ptxjitcompiler, so it cannot compile PTX.",
        "Install or mount that library with the rest of the driver.",
        "Only libcuda.so.1 was copied into a container, and a program that has PTX alone fails "
        "with error 221.")
CP_CODE(CP_UNSUPPORTED_GPU, "unsupported-gpu",
        "The driver's branch dropped a GPU, or is older than the GPU.",
        "Install a branch that runs it.", "A machine with a V100 was upgraded to driver 590.")
CP_CODE(CP_NEW_DRIVER, "new-driver", "The driver is newer than any that this cupath knows.",
        "Upgrade cupath.", "The driver's branch came out after this release of cupath.")
CP_CODE(CP_GPU_ORDER, "gpu-order",
        "CUDA_VISIBLE_DEVICES picks by number among different GPUs, whose order is not fixed.",
        "Set CUDA_DEVICE_ORDER to PCI_BUS_ID.",
        "CUDA_VISIBLE_DEVICES is 0, and nvidia-smi lists a T4 before an A100, which CUDA numbers "
        "first.")
CP_CODE(CP_COMPAT_DRIVER, "compat-driver",
        "The image has a forward-compatibility (compat) driver that would work with the driver "
        "that you named.",
        "Put its directory on LD_LIBRARY_PATH, unless the container runtime enables it.",
        "An image with /usr/local/cuda/compat for CUDA 13 is judged for an A100 with driver 535.")
CP_CODE(CP_PROBE_FAILED, "probe-failed",
        "With --probe: the driver, a package's import or its use of the GPU gave an error.",
        "Go by the error's text, which the finding quotes or explains.",
        "cuInit returns 802 on an NVSwitch machine where nvidia-fabricmanager is not running.")
CP_CODE(CP_PROBE_CRASHED, "probe-crashed",
        "With --probe: the process that called the driver, or tried a package, died.",
        "Reinstall the driver or that package.",
        "Importing a package ends in a segmentation fault.")
CP_CODE(CP_PROBE_HUNG, "probe-hung",
        "With --probe: the driver or a package did not answer in time.",
        "Try a longer --timeout. Then look for Xid errors in the kernel's log, and reboot.",
        "A GPU has stopped answering, and cuInit never returns.")
CP_CODE(CP_PROBE_ON_CPU, "probe-on-cpu", "With --probe: a framework fell back to the CPU.",
        "Use it once in Python, and read what it logs about the GPU.",
        "JAX imports, but its CUDA plugin fails to start, so it computes on the CPU.")
CP_CODE(CP_NEW_HOST_COMPILER, "new-host-compiler",
        "The host compiler is newer than nvcc's headers allow.", "Point nvcc to an older one.",
        "nvcc 12.4 meets GCC 14: \"unsupported GNU version\".")
CP_CODE(CP_NEW_GLIBC, "new-glibc",
        "glibc's math.h contradicts nvcc's headers, so nothing compiles.",
        "Use a newer nvcc, or a host compiler that brings older headers.",
        "nvcc 12.8 on glibc 2.41 stops at the declarations of cospi and sinpi.")
CP_CODE(CP_NVCC_FRAMEWORK, "nvcc-framework",
        "PyTorch refuses to build extensions with an nvcc of another major.",
        "Select or install the nvcc of PyTorch's release.",
        "PyTorch is built for CUDA 12.8, and CUDA_HOME names CUDA 13.0.")
CP_CODE(CP_CONDA_HOME, "conda-home",
        "CUDA_HOME is a conda environment, whose headers are not in `include`.",
        "Build under `cupath run`.",
        "CUDA_HOME is $CONDA_PREFIX, and the headers are in targets/x86_64-linux/include.")
CP_CODE(CP_STALE_VIEW, "stale-view", "A view links to files that have since been removed.",
        "Make the view again.",
        "CUDA_HOME still names a view from before NVIDIA's wheels were upgraded.")
CP_CODE(CP_NO_PLAIN_DRIVER, "no-plain-driver",
        "The driver has no libcuda.so, which some programs link or open.",
        "Start them with `cupath run`.",
        "A container has libcuda.so.1 alone, and a build stops at \"cannot find -lcuda\".")
CP_CODE(CP_GPU_MISFIT, "gpu-misfit",
        "A compiler is too old for a GPU, or a library's release has dropped that GPU.",
        "Install a release that supports it.",
        "nvcc 12.4 is to compile for an RTX 5090, which needs 12.8.")
CP_CODE(
    CP_COMPILER_AFTER_DRIVER, "compiler-newer-than-driver",
    "nvcc or NVRTC writes PTX that the driver cannot compile.",
    "Compile to machine code for each GPU, or upgrade the driver.",
    "nvcc 12.9 writes PTX for a machine with driver 535, where loading it fails with error 222.")

/* ---- One file. Those up to CP_PROBLEM_MIXED_MAJORS leave a library of no use ---- */
CP_CODE(CP_PROBLEM_MISSING, "check-missing-library",
        "The loader would not find a library that a file needs.",
        "Start the program with cupath run, or install the library.",
        "A program links libcudart.so.12, and the only copy is in a wheel.")
CP_CODE(CP_PROBLEM_UNDECLARED, "check-undeclared-library",
        "A wheel or conda package needs a library that it neither brings nor declares.",
        "Add the library's package to its dependencies, or copy the library in.",
        "A wheel links libcublas.so.12, and does not require nvidia-cublas-cu12.")
CP_CODE(CP_PROBLEM_REFUSED, "check-broken-library",
        "The loader would take a file that is empty, cut short or no library.",
        "Remove or reinstall that file.",
        "A copy was interrupted, and libcufft.so.11 is half its size.")
CP_CODE(
    CP_PROBLEM_STUB, "check-stub-library",
    "The loader would take a stub, which is meant only for linking.",
    "Take the stubs' directory off the library path and the run path.",
    "A program's run path has /usr/local/cuda/lib64/stubs, so it gets the stub of libcuda.so.1.")
CP_CODE(CP_PROBLEM_SYMBOL, "check-missing-symbol",
        "The library that the loader would take lacks a symbol that is needed.",
        "Start the program with cupath run, or upgrade the library.",
        "A program built with CUDA 12.8 calls a function that the system's libcudart 12.0 lacks.")
CP_CODE(CP_PROBLEM_VERSION, "check-missing-version",
        "The library that the loader would take lacks a symbol version.",
        "Upgrade the library, or use a build for an older system.",
        "A program needs GLIBCXX_3.4.32, and the system's libstdc++ is older.")
CP_CODE(CP_PROBLEM_WRONG_DRIVER, "check-wrong-driver",
        "The loader would take a driver library that cannot work here.",
        "Start the program with cupath run, or remove that copy.",
        "An old libcuda.so.1 was shipped beside a program, and comes before the host's.")
CP_CODE(CP_PROBLEM_MIXED_RELEASES, "check-mixed-releases",
        "Two libraries of one product, such as cuBLAS and cuBLASLt, are of different releases.",
        "Put the directory that holds both first on the library path.",
        "A program gets libcublas.so.12 from a wheel, and libcublasLt.so.12 from an older toolkit.")
CP_CODE(CP_PROBLEM_MIXED_MAJORS, "check-mixed-majors",
        "A library of the right name is built for another CUDA major.",
        "Start the program with cupath run, or install the right build.",
        "A program for CUDA 12 gets the libcudnn.so.9 of nvidia-cudnn-cu13.")
CP_CODE(CP_PROBLEM_NO_DRIVER, "check-no-driver",
        "A file needs the NVIDIA driver, and this machine has none.",
        "None on a build machine. Elsewhere, install the driver.",
        "A program that links libcuda.so.1 is checked on a CI runner.")
CP_CODE(CP_PROBLEM_SUPPLIED, "check-left-to-package",
        "The loader would not find a library, but its package may load it.",
        "None if the package imports. Otherwise use cupath run.",
        "An extension links libcudart.so.12 with no run path, and counts on its package to load "
        "that first.")
CP_CODE(CP_PROBLEM_ALTERNATIVE, "check-alternatives",
        "A file can open several versions of a library, and one of them is here.", "None.",
        "A library tries libnvrtc.so.13 and then libnvrtc.so.12, and only the second is installed.")
CP_CODE(CP_PROBLEM_CANNOT_RUN, "check-cannot-run",
        "The driver or the GPUs are too old for a file's CUDA major.",
        "Upgrade the driver, or use a build for an older CUDA.",
        "A program built with CUDA 13 is to run on a V100.")
CP_CODE(CP_PROBLEM_NO_KERNELS, "check-no-kernels",
        "A file has no code for a GPU: \"no kernel image is available\".",
        "Build it with the -gencode that is named, or install such a build.",
        "A program has kernels for sm_80 and no PTX, and the GPU is an H100.")
CP_CODE(CP_PROBLEM_FEW_KERNELS, "check-few-kernels",
        "Most of a file's kernels have no code for a GPU.",
        "Build it with the -gencode that is named, or install such a build.",
        "One of a library's 600 modules was compiled for sm_90, and the others only for sm_80.")
CP_CODE(CP_PROBLEM_ZEROED_CODE, "check-zeroed-code",
        "The section that held a file's GPU code is all zeros.", "Reinstall or rebuild the file.",
        "A tool that shrinks images cleared a library's .nv_fatbin section.")
CP_CODE(CP_PROBLEM_NEW_CODE, "check-code-needs-driver",
        "The code that fits a GPU is PTX or compression newer than the driver.",
        "Upgrade the driver, or build the file with the option that is named.",
        "Only PTX from CUDA 12.9 fits the GPU, and the driver is 535.")
CP_CODE(
    CP_PROBLEM_NO_PTX_COMPILER, "check-no-ptx-compiler",
    "Only PTX fits a GPU, and the driver lacks the library that compiles it.",
    "Fix the driver as cupath doctor says, or build with the -gencode that is named.",
    "A program has only compute_80 for an H100, in a container without libnvidia-ptxjitcompiler.")
CP_CODE(CP_PROBLEM_DROPPED_GPU, "check-unsupported-gpu",
        "This release of one of NVIDIA's libraries does not support a GPU.",
        "Install a release that does.", "A program gets cuDNN 9.12 on a V100.")
CP_CODE(CP_PROBLEM_SLOW_START, "check-slow-start",
        "Only PTX fits a GPU, so the driver compiles it on the first start.",
        "None, or build the file with the -gencode that is named.",
        "A program has sm_80 and compute_80, and the GPU is an H100.")
CP_CODE(CP_PROBLEM_UNKNOWN_CODE, "check-unknown-code",
        "The file does not show whether its kernels run on a GPU.", "Try it on that GPU.",
        "A file's GPU code is in a form that cupath cannot read.")
CP_CODE(CP_PROBLEM_BAD_FILE, "check-bad-file",
        "A path to check is absent, unreadable, damaged or no binary.",
        "Name a program, a shared library or a directory of them.",
        "You name a shell script that starts the program, and not the program.")
CP_CODE(CP_PROBLEM_BAD_LIST, "check-bad-list",
        "A requirement list, or one of its lines, cannot be read.",
        "Correct the line. For a lock file, check what its tool exports.",
        "You give -r a uv.lock, in place of what uv export prints.")
CP_CODE(CP_PROBLEM_NO_CUDA, "check-no-cuda",
        "No file that was checked links or opens a CUDA library, or holds GPU code.",
        "None. cupath cannot see a library name that a program builds at run time.",
        "You check a build that was configured without CUDA.")
CP_CODE(CP_PROBLEM_BUILDERS_RUN_PATH, "check-builder-run-path",
        "A run path in a wheel or conda package leads into the machine that built it.",
        "Link it with a run path that starts at $ORIGIN.",
        "A wheel's extension has the run path /usr/local/cuda-12.4/lib64.")
CP_CODE(CP_PROBLEM_RUN_PATH_IN_CACHE, "check-run-path-in-cache",
        "A file's run path leads into a view in cupath's cache, which may be removed.",
        "Use cupath bundle to give the program its own copies.",
        "CMake, under cupath run, recorded the view's lib64 in the program.")

/* ---- An installed package. Of its problems, the first in this order gives the reason ---- */
CP_CODE(CP_PACKAGE_OVERWRITTEN, "package-overwritten",
        "Another package overwrote files that this one needs.",
        "Keep one of the two, or give each an environment.",
        "onnxruntime was installed after onnxruntime-gpu, and both write the same module.")
CP_CODE(CP_PACKAGE_DAMAGED, "package-damaged", "A file of the package is gone or cannot be loaded.",
        "Reinstall the package.", "An install was interrupted, and libtorch_cuda.so is cut short.")
CP_CODE(CP_PACKAGE_HOST, "package-no-framework",
        "An extension's framework is not installed, or cannot use the GPU.",
        "Install or fix the framework.", "torchvision is installed, and torch is not.")
CP_CODE(CP_PACKAGE_CPU_BUILD, "package-cpu-build", "The package was built without CUDA.",
        "Install its build for CUDA.",
        "torch came from PyTorch's index for the CPU: \"Torch not compiled with CUDA enabled\".")
CP_CODE(CP_PACKAGE_MISMATCH, "package-mismatch",
        "An extension or plugin was built for another release of its framework.",
        "Install the build that matches.",
        "torch was upgraded and torchvision was not: \"operator torchvision::nms does not exist\".")
CP_CODE(CP_PACKAGE_WRONG_GPU, "package-wrong-gpu", "The package's build does not support the GPU.",
        "Install a build that does.",
        "torch 2.5.1 has kernels up to sm_90, and an RTX 5090 is sm_120: \"no kernel image is "
        "available\".")
CP_CODE(CP_PACKAGE_OLD_DRIVER, "package-old-driver", "The package's build needs a newer driver.",
        "Install a build for an older CUDA, or update the driver.",
        "pip took a torch that is built for CUDA 13, and the driver is 550.")
CP_CODE(CP_PACKAGE_NO_PACKAGE, "package-no-package",
        "Another package that this one imports for the GPU is not installed.", "Install it.",
        "cuda-core was installed without its extra, which brings cuda-bindings.")
CP_CODE(CP_PACKAGE_NO_LIBRARY, "package-no-library",
        "The package does not find one of NVIDIA's libraries.",
        "Install the library, and put it where the package looks.",
        "tensorflow was installed without the extra and-cuda, so it finds no libcudart.so.12.")
CP_CODE(CP_PACKAGE_WRONG_LIBRARY, "package-wrong-library",
        "The package would load a copy of a library that does not work for it.",
        "Put a good copy first, or install the one that it requires.",
        "LD_LIBRARY_PATH gives torch an older cuDNN than it was built with.")
CP_CODE(CP_PACKAGE_NO_HEADERS, "package-no-headers",
        "The package compiles kernels, and finds no CUDA headers.",
        "Install the runtime's wheel of NVRTC's release.",
        "CuPy has NVRTC but not the runtime's wheel, so a kernel cannot include cuda_fp16.h.")
CP_CODE(
    CP_PACKAGE_NO_COMPILER, "package-no-compiler",
    "The package compiles at run time, and finds no compiler, or lacks a file such as Python.h.",
    "Install it, and put it where the package looks.",
    "A slim image has no gcc, so torch.compile stops at \"Failed to find C compiler\".")
CP_CODE(
    CP_PACKAGE_WRONG_COMPILER, "package-wrong-compiler",
    "The compiler that the package would start does not suit the GPU, the driver or its framework.",
    "Give it one that does.", "Triton 3.5.0 brings ptxas 12.8, which cannot compile for a B300.")
CP_CODE(CP_PACKAGE_NO_DRIVER, "package-no-driver",
        "The loader gives the package no working driver.",
        "Apply the fix of the finding about the driver.",
        "LD_LIBRARY_PATH gives torch the stub of libcuda.so.1.")
CP_CODE(CP_PACKAGE_REQUIREMENT, "package-requirement",
        "One of NVIDIA's wheels is not the version that a package requires.",
        "Install that version.",
        "torch requires nvidia-nccl-cu12==2.21.5, and a later install replaced that with 2.18.1.")
