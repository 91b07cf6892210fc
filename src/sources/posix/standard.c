/* Where installers and distributions usually put things. */
#include "sources/places.h"

static cp_vector matches_of(cp_machine *machine, const char *patterns) {
    cp_vector matches = {0}, unique = {0};
    CP_EACH_WORD(machine->arena, pattern, cp_for_processor(machine, patterns)) {
        cp_disk_glob(machine, NULL, pattern, &matches);
    }
    CP_EACH(const char, match, &matches) {
        cp_push_unique(machine->arena, &unique, match);
    }
    return unique;
}

void cp_standard_places(cp_stage *stage) {
    cp_machine *machine = stage->machine;
    cp_vector toolkits = matches_of(machine, cp_standard_toolkits);
    CP_EACH(const char, root, &toolkits) {
        cp_add_toolkit(stage, root);
    }
    cp_add_place(stage, CP_LAYOUT_PRODUCT_PACKAGES, NULL);
    cp_add_place(stage, CP_LAYOUT_DISTRIBUTION, cp_distribution_root);
    cp_add_place(stage, CP_LAYOUT_TOOLKIT, cp_local_root);

    cp_vector releases = {0}, installed = matches_of(machine, cp_standard_sdks);
    cp_homes_meant(machine, cp_getenv(machine, "NVHPC_ROOT"), &releases);
    CP_EACH(const char, release, &installed) {
        cp_push_unique(machine->arena, &releases, release);
    }
    CP_EACH(const char, release, &releases) {
        cp_add_sdk(stage, release);
    }
}
