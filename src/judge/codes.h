/* Every kind of problem, as CP_CODE(constant, code, cause, remedy). A code never changes. Define
 * that macro, and then include this. */

/* ---- The machine, and the copies of CUDA on it ---- */
CP_CODE(CP_BAD_OVERRIDE, "bad-override",
        "A CUPATH_<KIND>_<NAME> variable names a file that cannot be used.",
        "Correct the variable or unset it.")
CP_CODE(CP_UNKNOWN_VARIABLE, "unknown-variable",
        "A variable's name is misspelt, so nothing reads it.", "Set the variable that was meant.")
CP_CODE(CP_MISTYPED_PATH, "mistyped-path",
        "A variable holds a list, quotes, spaces or the wrong level of an installation.",
        "Set it to the corrected value.")
CP_CODE(CP_STALE_HOME, "stale-home",
        "CUDA_HOME or its like names a directory that is gone or holds no CUDA.",
        "Point it at an installation or unset it.")
CP_CODE(CP_TOOLKIT_CONFLICT, "toolkit-conflict",
        "CUDA_HOME, CUDA_PATH and LD_LIBRARY_PATH name different toolkits.",
        "Point them all at one toolkit.")
CP_CODE(CP_HIDDEN_GPUS, "hidden-gpus",
        "CUDA_VISIBLE_DEVICES hides every GPU, or names one that is not here.",
        "Unset it, unless you meant to hide them.")
CP_CODE(CP_PYTHON_SHIM, "python-shim",
        "python3 is a script, so its wheels cannot be found without running it.",
        "Give the real interpreter with --python.")
CP_CODE(CP_PROJECT_ENVIRONMENT, "project-environment",
        "No environment is active, and the working directory is in a project.",
        "Nothing, unless you meant another environment: name that with --python.")
CP_CODE(CP_UNREACHABLE_PLACE, "unreachable-place",
        "A directory that is searched does not answer, as on a dead network mount.",
        "Mount it again, or take it off the search path.")
CP_CODE(CP_BROKEN_FILE, "broken-file",
        "A file is empty, cut short, a link to nothing or not what its name says.",
        "Reinstall its package, or put a good copy ahead of it.")
CP_CODE(CP_STUB_LIBRARY, "stub-library",
        "A stub that is meant only for linking is where programs load libraries from.",
        "Take its directory off the loader's path.")
CP_CODE(CP_WRONG_PROCESSOR, "wrong-processor",
        "A file is built for another processor or word size.",
        "Install the build for this machine.")
CP_CODE(CP_OLD_GLIBC, "old-glibc", "A file needs a newer glibc than this system has.",
        "Use an older release of it, or a newer system.")
CP_CODE(CP_NO_PERMISSION, "no-permission", "This user may not read a file or run a tool.",
        "Change the file's mode.")
CP_CODE(CP_MISSING_PART, "missing-part", "A library lacks a file that it opens at run time.",
        "Reinstall its package.")
CP_CODE(CP_MISSING_DEPENDENCY, "missing-dependency",
        "A library needs another that is absent, broken or too old.",
        "Install or upgrade the one that it needs.")
CP_CODE(CP_STALE_CACHE, "stale-cache", "The loader's cache lists files that are gone.",
        "Run ldconfig.")
CP_CODE(CP_TWIN_WHEELS, "twin-wheels", "Two installed wheels write the same files.",
        "Uninstall both and install one.")
CP_CODE(CP_MISSING_FILES, "missing-files",
        "A wheel is recorded as installed, but some of its files are gone.",
        "Force its reinstallation.")
CP_CODE(CP_NO_CUDA, "no-cuda",
        "No toolkit component was found, or none of the major that was asked for.", "Install one.")
CP_CODE(CP_CANNOT_RUN, "cannot-run", "An installed CUDA major needs a newer driver or GPU.",
        "Use an older major, or upgrade the driver.")
CP_CODE(CP_MIXED_MAJORS, "mixed-majors",
        "A component is installed only for a different CUDA major than the others.",
        "Install it for the chosen major.")
CP_CODE(CP_CLIENT_MAJOR, "client-major",
        "CuPy or cuda-bindings is built for another CUDA major than the chosen one.",
        "Install its build for the chosen major.")
CP_CODE(CP_VERSION_MISFIT, "version-misfit",
        "nvJitLink is older than the compiler or library that uses it, or "
        "headers do not match their library or NVRTC.",
        "Install the release that fits.")
CP_CODE(CP_MIXED_PARTS, "mixed-parts",
        "The parts of one library, such as cuDNN, are of different versions.",
        "Install one version throughout.")
CP_CODE(CP_SHADOWED_LIBRARY, "shadowed-library",
        "LD_LIBRARY_PATH puts another version ahead of the environment's own.",
        "Put the environment's copy first.")
CP_CODE(CP_LOADED_CONFLICT, "loaded-conflict",
        "A library that is loaded in this process is the wrong version for one that needs it.",
        "Load through cupath before anything else does, or remove the wrong copy.")
CP_CODE(CP_PTXAS_MISFIT, "ptxas-misfit",
        "ptxas is too new for the driver or GPU, or too old for the GPU or the compilers' PTX.",
        "Select or install a copy that fits.")
CP_CODE(CP_NVCC_MISFIT, "nvcc-misfit",
        "nvcc and the headers or NVVM installed with it are of different releases.",
        "Pin them to one release.")
CP_CODE(CP_NVCC_INCOMPLETE, "nvcc-incomplete", "nvcc lacks headers that it cannot compile without.",
        "Install them.")
CP_CODE(CP_NO_HOST_COMPILER, "no-host-compiler", "nvcc finds no C++ compiler on PATH.",
        "Install one.")
CP_CODE(CP_CONTAINER_REFUSED, "container-refused",
        "An image's NVIDIA_REQUIRE_CUDA rules out the driver or GPU, so it does not start.",
        "Build on a base image for an older CUDA, or update the driver.")
CP_CODE(CP_NO_INTERPRETER, "no-interpreter",
        "An image has Python packages or starts Python, and lacks the interpreter.",
        "Install or copy the Python that the packages were installed with.")
CP_CODE(CP_NO_DRIVER, "no-driver",
        "No NVIDIA driver was found. That is an error only where there are device nodes.",
        "Install the driver, or give the container access to the GPU.")
CP_CODE(CP_NO_KERNEL_MODULE, "no-kernel-module",
        "The driver's libraries are installed, but its kernel module is not running.",
        "Load the module.")
CP_CODE(CP_NO_UVM, "no-uvm-node",
        "/dev/nvidia-uvm is missing, and nothing here can make it, so CUDA does not start.",
        "Install nvidia-modprobe, or give the container that device.")
CP_CODE(CP_DENIED_GPUS, "denied-gpus",
        "A cgroup or the mode of their nodes keeps this process from every GPU.",
        "Ask the scheduler for a GPU, or join the nodes' group.")
CP_CODE(CP_DRIVER_MISMATCH, "driver-mismatch",
        "The driver was upgraded while its old kernel module kept running.", "Reboot.")
CP_CODE(CP_WRONG_DRIVER, "wrong-driver",
        "The loader takes a driver library that cannot work with this kernel module or GPU.",
        "Put the host's driver first.")
CP_CODE(CP_DRIVER_OFF_PATH, "driver-off-path",
        "The driver is in a directory where the loader does not look.",
        "Add the directory to LD_LIBRARY_PATH.")
CP_CODE(CP_DRIVER_LINK, "driver-link",
        "The driver's file lacks the link by which programs open it.", "Make the link.")
CP_CODE(CP_NO_PTX_COMPILER, "no-ptx-compiler",
        "The driver lacks its own libnvidia-ptxjitcompiler, so it cannot compile PTX.",
        "Install or mount that library with the rest of the driver.")
CP_CODE(CP_UNSUPPORTED_GPU, "unsupported-gpu",
        "The driver's branch dropped a GPU, or is older than the GPU.",
        "Install a branch that runs it.")
CP_CODE(CP_NEW_DRIVER, "new-driver", "The driver is newer than any that this cupath knows.",
        "Upgrade cupath.")
CP_CODE(CP_GPU_ORDER, "gpu-order",
        "CUDA_VISIBLE_DEVICES picks by number among different GPUs, whose order is not fixed.",
        "Set CUDA_DEVICE_ORDER to PCI_BUS_ID.")
CP_CODE(CP_COMPAT_DRIVER, "compat-driver",
        "The image has a forward-compatibility (compat) driver that would work with the driver "
        "that you named.",
        "Put its directory on LD_LIBRARY_PATH, unless the container runtime enables it.")
CP_CODE(CP_PROBE_FAILED, "probe-failed",
        "With --probe: the driver, a package's import or its use of the GPU gave an error.",
        "Go by the error's text, which the finding quotes or explains.")
CP_CODE(CP_PROBE_CRASHED, "probe-crashed",
        "With --probe: the process that called the driver, or tried a package, died.",
        "Reinstall the driver or that package.")
CP_CODE(CP_PROBE_HUNG, "probe-hung",
        "With --probe: the driver or a package did not answer in time.",
        "Try a longer --timeout. Then look for Xid errors in the kernel's log, and reboot.")
CP_CODE(CP_PROBE_ON_CPU, "probe-on-cpu", "With --probe: a framework fell back to the CPU.",
        "Use it once in Python, and read what it logs about the GPU.")
CP_CODE(CP_NEW_HOST_COMPILER, "new-host-compiler",
        "The host compiler is newer than nvcc's headers allow.", "Point nvcc to an older one.")
CP_CODE(CP_NEW_GLIBC, "new-glibc",
        "glibc's math.h contradicts nvcc's headers, so nothing compiles.",
        "Use a newer nvcc, or a host compiler that brings older headers.")
CP_CODE(CP_NVCC_FRAMEWORK, "nvcc-framework",
        "PyTorch refuses to build extensions with an nvcc of another major.",
        "Select or install the nvcc of PyTorch's release.")
CP_CODE(CP_CONDA_HOME, "conda-home",
        "CUDA_HOME is a conda environment, whose headers are not in `include`.",
        "Build under `cupath run`.")
CP_CODE(CP_STALE_VIEW, "stale-view", "A view links to files that have since been removed.",
        "Make the view again.")
CP_CODE(CP_NO_PLAIN_DRIVER, "no-plain-driver",
        "The driver has no libcuda.so, which some programs link or open.",
        "Start them with `cupath run`.")
CP_CODE(CP_GPU_MISFIT, "gpu-misfit",
        "A compiler is too old for a GPU, or a library's release has dropped that GPU.",
        "Install a release that supports it.")
CP_CODE(CP_COMPILER_AFTER_DRIVER, "compiler-newer-than-driver",
        "nvcc or NVRTC writes PTX that the driver cannot compile.",
        "Compile to machine code for each GPU, or upgrade the driver.")

/* ---- One file. Those up to CP_PROBLEM_MIXED_MAJORS leave a library of no use ---- */
CP_CODE(CP_PROBLEM_MISSING, "check-missing-library",
        "The loader would not find a library that a file needs.",
        "Start the program with cupath run, or install the library.")
CP_CODE(CP_PROBLEM_UNDECLARED, "check-undeclared-library",
        "A wheel or conda package needs a library that it neither brings nor declares.",
        "Add the library's package to its dependencies, or copy the library in.")
CP_CODE(CP_PROBLEM_REFUSED, "check-broken-library",
        "The loader would take a file that is empty, cut short or no library.",
        "Remove or reinstall that file.")
CP_CODE(CP_PROBLEM_STUB, "check-stub-library",
        "The loader would take a stub, which is meant only for linking.",
        "Take the stubs' directory off the library path and the run path.")
CP_CODE(CP_PROBLEM_SYMBOL, "check-missing-symbol",
        "The library that the loader would take lacks a symbol that is needed.",
        "Start the program with cupath run, or upgrade the library.")
CP_CODE(CP_PROBLEM_VERSION, "check-missing-version",
        "The library that the loader would take lacks a symbol version.",
        "Upgrade the library, or use a build for an older system.")
CP_CODE(CP_PROBLEM_WRONG_DRIVER, "check-wrong-driver",
        "The loader would take a driver library that cannot work here.",
        "Start the program with cupath run, or remove that copy.")
CP_CODE(CP_PROBLEM_MIXED_RELEASES, "check-mixed-releases",
        "Two libraries of one product, such as cuBLAS and cuBLASLt, are of different releases.",
        "Put the directory that holds both first on the library path.")
CP_CODE(CP_PROBLEM_MIXED_MAJORS, "check-mixed-majors",
        "A library of the right name is built for another CUDA major.",
        "Start the program with cupath run, or install the right build.")
CP_CODE(CP_PROBLEM_NO_DRIVER, "check-no-driver",
        "A file needs the NVIDIA driver, and this machine has none.",
        "None on a build machine. Elsewhere, install the driver.")
CP_CODE(CP_PROBLEM_SUPPLIED, "check-left-to-package",
        "The loader would not find a library, but its package may load it.",
        "None if the package imports. Otherwise use cupath run.")
CP_CODE(CP_PROBLEM_ALTERNATIVE, "check-alternatives",
        "A file can open several versions of a library, and one of them is here.", "None.")
CP_CODE(CP_PROBLEM_CANNOT_RUN, "check-cannot-run",
        "The driver or the GPUs are too old for a file's CUDA major.",
        "Upgrade the driver, or use a build for an older CUDA.")
CP_CODE(CP_PROBLEM_NO_KERNELS, "check-no-kernels",
        "A file has no code for a GPU: \"no kernel image is available\".",
        "Build it with the -gencode that is named, or install such a build.")
CP_CODE(CP_PROBLEM_FEW_KERNELS, "check-few-kernels",
        "Most of a file's kernels have no code for a GPU.",
        "Build it with the -gencode that is named, or install such a build.")
CP_CODE(CP_PROBLEM_ZEROED_CODE, "check-zeroed-code",
        "The section that held a file's GPU code is all zeros.", "Reinstall or rebuild the file.")
CP_CODE(CP_PROBLEM_NEW_CODE, "check-code-needs-driver",
        "The code that fits a GPU is PTX or compression newer than the driver.",
        "Upgrade the driver, or build the file with the option that is named.")
CP_CODE(CP_PROBLEM_NO_PTX_COMPILER, "check-no-ptx-compiler",
        "Only PTX fits a GPU, and the driver lacks the library that compiles it.",
        "Fix the driver as cupath doctor says, or build with the -gencode that is named.")
CP_CODE(CP_PROBLEM_DROPPED_GPU, "check-unsupported-gpu",
        "This release of one of NVIDIA's libraries does not support a GPU.",
        "Install a release that does.")
CP_CODE(CP_PROBLEM_SLOW_START, "check-slow-start",
        "Only PTX fits a GPU, so the driver compiles it on the first start.",
        "None, or build the file with the -gencode that is named.")
CP_CODE(CP_PROBLEM_UNKNOWN_CODE, "check-unknown-code",
        "The file does not show whether its kernels run on a GPU.", "Try it on that GPU.")
CP_CODE(CP_PROBLEM_BAD_FILE, "check-bad-file",
        "A path to check is absent, unreadable, damaged or no binary.",
        "Name a program, a shared library or a directory of them.")
CP_CODE(CP_PROBLEM_BAD_LIST, "check-bad-list",
        "A requirement list, or one of its lines, cannot be read.",
        "Correct the line. For a lock file, check what its tool exports.")
CP_CODE(CP_PROBLEM_NO_CUDA, "check-no-cuda",
        "No file that was checked links or opens a CUDA library, or holds GPU code.",
        "None. cupath cannot see a library name that a program builds at run time.")
CP_CODE(CP_PROBLEM_BUILDERS_RUN_PATH, "check-builder-run-path",
        "A run path in a wheel or conda package leads into the machine that built it.",
        "Link it with a run path that starts at $ORIGIN.")
CP_CODE(CP_PROBLEM_RUN_PATH_IN_CACHE, "check-run-path-in-cache",
        "A file's run path leads into a view in cupath's cache, which may be removed.",
        "Use cupath bundle to give the program its own copies.")

/* ---- An installed package. Of its problems, the first in this order gives the reason ---- */
CP_CODE(CP_PACKAGE_OVERWRITTEN, "package-overwritten",
        "Another package overwrote files that this one needs.",
        "Keep one of the two, or give each an environment.")
CP_CODE(CP_PACKAGE_DAMAGED, "package-damaged", "A file of the package is gone or cannot be loaded.",
        "Reinstall the package.")
CP_CODE(CP_PACKAGE_HOST, "package-no-framework",
        "An extension's framework is not installed, or cannot use the GPU.",
        "Install or fix the framework.")
CP_CODE(CP_PACKAGE_CPU_BUILD, "package-cpu-build", "The package was built without CUDA.",
        "Install its build for CUDA.")
CP_CODE(CP_PACKAGE_MISMATCH, "package-mismatch",
        "An extension or plugin was built for another release of its framework.",
        "Install the build that matches.")
CP_CODE(CP_PACKAGE_WRONG_GPU, "package-wrong-gpu", "The package's build does not support the GPU.",
        "Install a build that does.")
CP_CODE(CP_PACKAGE_OLD_DRIVER, "package-old-driver", "The package's build needs a newer driver.",
        "Install a build for an older CUDA, or update the driver.")
CP_CODE(CP_PACKAGE_NO_PACKAGE, "package-no-package",
        "Another package that this one imports for the GPU is not installed.", "Install it.")
CP_CODE(CP_PACKAGE_NO_LIBRARY, "package-no-library",
        "The package does not find one of NVIDIA's libraries.",
        "Install the library, and put it where the package looks.")
CP_CODE(CP_PACKAGE_WRONG_LIBRARY, "package-wrong-library",
        "The package would load a copy of a library that does not work for it.",
        "Put a good copy first, or install the one that it requires.")
CP_CODE(CP_PACKAGE_NO_HEADERS, "package-no-headers",
        "The package compiles kernels, and finds no CUDA headers.",
        "Install the runtime's wheel of NVRTC's release.")
CP_CODE(
    CP_PACKAGE_NO_COMPILER, "package-no-compiler",
    "The package compiles at run time, and finds no compiler, or lacks a file such as Python.h.",
    "Install it, and put it where the package looks.")
CP_CODE(
    CP_PACKAGE_WRONG_COMPILER, "package-wrong-compiler",
    "The compiler that the package would start does not suit the GPU, the driver or its framework.",
    "Give it one that does.")
CP_CODE(CP_PACKAGE_NO_DRIVER, "package-no-driver",
        "The loader gives the package no working driver.",
        "Apply the fix of the finding about the driver.")
CP_CODE(CP_PACKAGE_REQUIREMENT, "package-requirement",
        "One of NVIDIA's wheels is not the version that a package requires.",
        "Install that version.")
