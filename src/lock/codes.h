/* How a machine can differ from a lock, in the form of judge/codes.h. */
CP_CODE(CP_LOCK_MISSING, "lock-missing",
        "The lock has a component or package of which this machine has no usable copy.",
        "Install it, or delete its line from the lock.",
        "The lock has cuDNN, and one node's image lacks it.")
CP_CODE(CP_LOCK_OTHER_VERSION, "lock-other-version",
        "The chosen copy is of another version or CUDA major than the lock's.",
        "Install the lock's version, or give verify the options that freeze had.",
        "The lock has NCCL 2.27.3, and one node has 2.26.2.")
CP_CODE(CP_LOCK_OTHER_BUILD, "lock-other-build",
        "The chosen copy's version agrees with the lock's, but it is another file.",
        "Install it from where the frozen machine had it.",
        "One node has NCCL from a wheel, and another has the same version built from source.")
CP_CODE(CP_LOCK_EXTRA, "lock-extra", "This machine has a component that the lock does not.",
        "None unless the job uses it. Then freeze again.",
        "cuTENSOR was installed on a node after the lock was made.")
CP_CODE(CP_LOCK_UNKNOWN, "lock-unknown-name",
        "The lock has a component that this cupath does not know.",
        "Use the release of cupath that made the lock, or correct the name.",
        "A newer cupath made the lock, and lists a library that this one has never heard of.")
CP_CODE(CP_LOCK_OTHER_GPU, "lock-other-gpu", "The GPUs are of another model than the lock's.",
        "Use a node with the lock's GPUs, or delete the lock's gpu lines.",
        "The lock was made on H100s, and the job landed on A100s.")
