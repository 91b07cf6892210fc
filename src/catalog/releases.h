/* CUDA's majors and releases, and the driver branches that run them. */
#ifndef CP_RELEASES_H
#define CP_RELEASES_H

#include "base/version.h"

typedef struct cp_requirements {
    int major;
    int oldest_driver;
    int oldest_gpu;           /* As in sm_75. */
    bool has_suffixed_wheels; /* As in nvidia-cublas-cu12. */
} cp_requirements;

/* Zeroed for a major that the table lacks, older or newer. */
cp_requirements cp_requirements_of(int major);
int cp_newest_major(void);

/* Whether a driver branch is newer than the table. It runs all that the table's last does. */
bool cp_is_past_drivers(int branch);

/* Whether a kernel module's first number is a branch of the driver. A Jetson's is not. */
bool cp_is_driver_branch(int number);

/* The last branch that runs a GPU, or 0 if none has dropped it. */
int cp_last_branch_for_gpu(int architecture);

/* Older ones cannot unpack a fatbin that zstd compressed. */
extern const int cp_oldest_zstd_driver;
#define CP_OLDEST_ZSTD_DRIVER cp_oldest_zstd_driver

/* The newest release whose features a driver branch has. Unknown before CUDA 11. A branch that is
 * newer than the table has at least the table's last. */
cp_version cp_release_of_driver(int branch);

/* The branch that came with a release, given as X.Y. 0 if the table lacks it. */
int cp_driver_of_release(cp_version release);

/* Whether a driver branch can compile PTX of this ISA, where 807 is 8.7. True where both are newer
 * than the table. */
bool cp_driver_compiles_ptx(int branch, int ptx_isa);

/* The newest ISA that it is known to compile. */
int cp_newest_ptx_of_driver(int branch);

/* The oldest branch that can. 0 if the ISA is newer than the table. */
int cp_oldest_driver_for_ptx(int ptx_isa);

/* The major that writes an ISA. Each has raised the ISA's first number by one, which also places an
 * ISA that is newer than the table. */
int cp_major_of_ptx(int ptx_isa);

#endif
