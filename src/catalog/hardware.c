#include "catalog/hardware.h"

#include "base/text.h"

/* From NVIDIA's CUDA Compatibility guide and its toolkit, driver and architecture matrix. */
static const cp_requirements requirements[] = {{11, 450, 35}, {12, 525, 50}, {13, 580, 75}};

/* The driver branches that run each architecture up to `newest`, from the driver's release notes.
 * A bound that is 0 is not known, or older than any driver that CUDA 11 accepts. */
static const struct {
    short newest, first_branch, last_branch;
} generations[] = {{21, 0, 390}, {37, 0, 470},  {72, 0, 580},  {80, 0, 0},    {88, 455, 0},
                   {90, 520, 0}, {103, 570, 0}, {110, 580, 0}, {120, 570, 0}, {121, 580, 0}};

cp_requirements cp_requirements_of(int major) {
    cp_requirements found = {0};
    for (size_t index = 0; index < CP_COUNT(requirements); index++) {
        if (requirements[index].major <= major)
            found = requirements[index];
    }
    return found;
}

int cp_newest_major(void) {
    return requirements[CP_COUNT(requirements) - 1].major;
}

int cp_major_of_driver(int branch) {
    int major = 0;
    for (size_t index = 0; index < CP_COUNT(requirements); index++) {
        if (requirements[index].oldest_driver <= branch)
            major = requirements[index].major;
    }
    return major;
}

cp_branches cp_branches_for_gpu(int architecture) {
    for (size_t index = 0; architecture && index < CP_COUNT(generations); index++) {
        if (architecture <= generations[index].newest)
            return (cp_branches){generations[index].first_branch, generations[index].last_branch};
    }
    return (cp_branches){0};
}

/* A forward-compatible driver lists the brands that it serves, by NVML's numbers. These three are
 * not among them. */
bool cp_refuses_compat_driver(const char *model) {
    return strstr(model, "GeForce") || strstr(model, "TITAN") || strstr(model, "NVS ");
}
