#include "catalog/targets.h"

#include "catalog/gpus.h"

cp_version cp_first_release_for_gpu(int architecture) {
    cp_architecture row = cp_architecture_of(architecture);
    return row.first_major ? (cp_version){2, {row.first_major, row.first_minor}} : (cp_version){0};
}

bool cp_brings_a_gpu(cp_version after, cp_version until) {
    for (size_t index = 0; cp_architecture_at(index); index++) {
        cp_version first = cp_first_release_for_gpu(cp_architecture_at(index)->sm);
        if (cp_version_older(after, first) && !cp_version_older(until, first))
            return true;
    }
    return false;
}
