#include "catalog/releases.h"

/* Each ISA is what that release's ptxas accepts, or is from the PTX manual's release history. A
 * row reaches up to the next: Windows numbers its drivers a little past the branch. */
static const struct release {
    int major, minor, ptx_isa, driver;
} releases[] = {
    {11, 0, 700, 450}, {11, 1, 701, 455}, {11, 2, 702, 460}, {11, 3, 703, 465}, {11, 4, 704, 470},
    {11, 5, 705, 495}, {11, 6, 706, 510}, {11, 7, 707, 515}, {11, 8, 708, 520}, {12, 0, 800, 525},
    {12, 1, 801, 530}, {12, 2, 802, 535}, {12, 3, 803, 545}, {12, 4, 804, 550}, {12, 5, 805, 555},
    {12, 6, 805, 560}, {12, 7, 806, 565}, {12, 8, 807, 570}, {12, 9, 808, 575}, {13, 0, 900, 580},
    {13, 1, 901, 590}, {13, 2, 902, 595}, {13, 3, 903, 610}, {13, 4, 904, 615}, {13, 5, 905, 620},
};

enum {
    BRANCH_STEP = 5,
    LAST_ISA_OF_CUDA_10 = 605,
    JETPACK_6_BRANCH = 540, /* Only Jetson has it, with releases up to that of the next. */
    JETPACK_6_LIKE = 560
};

static const struct release *const newest = &releases[CP_COUNT(releases) - 1];

static const struct release *of_driver(int branch) {
    const struct release *found = NULL;
    branch = branch == JETPACK_6_BRANCH ? JETPACK_6_LIKE : branch;
    for (const struct release *row = releases; row <= newest && row->driver <= branch; row++)
        found = row;
    return found;
}

cp_version cp_release_of_driver(int branch) {
    const struct release *row = of_driver(branch);
    return row ? (cp_version){2, {row->major, row->minor}} : (cp_version){0};
}

int cp_driver_of_release(cp_version release) {
    for (const struct release *row = releases; row <= newest; row++) {
        if (row->major == release.number[0] && row->minor == release.number[1])
            return row->driver;
    }
    return 0;
}

int cp_newest_ptx_of_driver(int branch) {
    const struct release *row = of_driver(branch);
    return row ? row->ptx_isa : LAST_ISA_OF_CUDA_10;
}

bool cp_driver_compiles_ptx(int branch, int ptx_isa) {
    return ptx_isa <= cp_newest_ptx_of_driver(branch) || branch >= newest->driver + BRANCH_STEP;
}

int cp_oldest_driver_for_ptx(int ptx_isa) {
    for (const struct release *row = releases; row <= newest; row++) {
        if (row->ptx_isa >= ptx_isa)
            return row->driver;
    }
    return 0;
}
