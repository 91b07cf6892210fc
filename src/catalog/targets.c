#include "catalog/targets.h"

/* The first release whose ptxas lists each or, before 11.8, that LLVM's NVPTX.td requires. */
static const struct {
    int architecture, major, minor;
} first_releases[] = {
    {80, 11, 0},  {86, 11, 1},  {87, 11, 4},  {88, 13, 0},  {89, 11, 8},
    {90, 11, 8},  {100, 12, 8}, {101, 12, 8}, {103, 12, 9}, {107, 13, 4},
    {110, 13, 0}, {120, 12, 8}, {121, 12, 9},
};

cp_version cp_first_release_for_gpu(int architecture) {
    for (size_t index = 0; index < CP_COUNT(first_releases); index++) {
        if (first_releases[index].architecture == architecture)
            return (cp_version){2, {first_releases[index].major, first_releases[index].minor}};
    }
    return (cp_version){0};
}

bool cp_brings_a_gpu(cp_version after, cp_version until) {
    for (size_t index = 0; index < CP_COUNT(first_releases); index++) {
        cp_version first = cp_first_release_for_gpu(first_releases[index].architecture);
        if (cp_version_older(after, first) && !cp_version_older(until, first))
            return true;
    }
    return false;
}
