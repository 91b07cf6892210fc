#include "catalog/releases.h"

/* A row reaches up to the next: Windows numbers its drivers a little past the branch. */
struct release {
    short major, minor, ptx_isa, driver;
};

struct branch {
    short number, is_last_for, jetpack_like;
};

#include "../../generated/releases.h"

enum {
    BRANCH_STEP = 5,
    LAST_ISA_OF_CUDA_10 = 605
};

static const struct release *const newest = &releases[CP_COUNT(releases) - 1];

cp_requirements cp_requirements_of(int major) {
    for (size_t index = 0; index < CP_COUNT(majors); index++) {
        if (majors[index].major == major)
            return majors[index];
    }
    return (cp_requirements){0};
}

bool cp_is_past_drivers(int branch) {
    return branch >= newest->driver + BRANCH_STEP;
}

int cp_newest_major(void) {
    return newest->major;
}

/* The branch that a Jetson's module is like, or 0 for any other number. */
static int jetpack_like(int number) {
    for (size_t index = 0; index < CP_COUNT(branches); index++) {
        if (branches[index].number == number)
            return branches[index].jetpack_like;
    }
    return 0;
}

/* JetPack 5's module has the number of its Linux release, such as 35. */
bool cp_is_driver_branch(int number) {
    return number >= 100 && !jetpack_like(number);
}

int cp_last_branch_for_gpu(int architecture) {
    for (size_t index = 0; architecture && index < CP_COUNT(branches); index++) {
        if (architecture <= branches[index].is_last_for)
            return branches[index].number;
    }
    return 0;
}

static const struct release *of_driver(int branch) {
    const struct release *found = NULL;
    branch = jetpack_like(branch) ? jetpack_like(branch) : branch;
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
    return ptx_isa <= cp_newest_ptx_of_driver(branch) || cp_is_past_drivers(branch);
}

int cp_oldest_driver_for_ptx(int ptx_isa) {
    for (const struct release *row = releases; row <= newest; row++) {
        if (row->ptx_isa >= ptx_isa)
            return row->driver;
    }
    return 0;
}

int cp_major_of_ptx(int ptx_isa) {
    return newest->major + ptx_isa / 100 - newest->ptx_isa / 100;
}
