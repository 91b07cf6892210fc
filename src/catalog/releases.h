/* CUDA's releases, and the driver branch that came with each. */
#ifndef CP_RELEASES_H
#define CP_RELEASES_H

#include "base/version.h"

enum {
    CP_OLDEST_ZSTD_DRIVER = 550 /* Older ones cannot unpack a fatbin that zstd compressed. */
};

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

#endif
