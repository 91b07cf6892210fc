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

const char *cp_module_kind_for(int architecture) {
    return architecture >= 100 ? "open" : architecture && architecture < 75 ? "proprietary" : NULL;
}

const char cp_image_compat_dir[] = "/usr/local/cuda/compat";

/* JetPack 5's module has the number of its Linux release, such as 35. JetPack 6's has 540,
 * whichever CUDA its libraries are for. */
bool cp_is_driver_branch(int number) {
    return number >= 100 && number != 540;
}

bool cp_is_jetson(int architecture) {
    static const unsigned char jetsons[] = {32, 53, 62, 72, 87, 88, 101, 110};
    for (size_t index = 0; index < CP_COUNT(jetsons); index++) {
        if (jetsons[index] == architecture)
            return true;
    }
    return false;
}

/* Orin is the last with the nvgpu module. Thor has the same open module as other GPUs. */
const char *cp_jetpack_driver_for(int architecture) {
    return !architecture ? "nvgpu openrm" : architecture == 87 ? "nvgpu" : "openrm";
}

const char *cp_tegra_chip(int id) {
    static const struct {
        char id, name[9];
    } chips[] = {
        {0x18, "Tegra X2"}, {0x19, "Xavier"}, {0x21, "Tegra X1"}, {0x23, "Orin"}, {0x26, "Thor"}};
    for (size_t index = 0; index < CP_COUNT(chips); index++) {
        if (chips[index].id == id)
            return chips[index].name;
    }
    return NULL;
}

bool cp_is_display_card(const char *model) {
    static const char patterns[][10] = {
        "* GT #*", "*NVS #*", "* MX#*",  "* K420",  "* K620",   "* K1200", "* P400",  "* P600",
        "* P620",  "* P1000", "* T400*", "* T600*", "* T1000*", "* A400",  "* A1000", "* Display"};
    for (size_t index = 0; index < CP_COUNT(patterns); index++) {
        if (cp_match(patterns[index], model))
            return true;
    }
    return false;
}

/* GeForce's numbers, as in 1660 or 4090, end in a multiple of ten from 30 up. */
static bool starts_geforce_number(const char *text) {
    return strspn(text, "0123456789") == 4 && (text[1] == '0' || text[1] == '6') &&
           text[2] >= '3' && text[3] == '0';
}

/* A forward-compatible driver lists the brands that it serves, by NVML's numbers. GeForce, TITAN
 * and NVS are not among them. */
bool cp_refuses_compat_driver(const char *model) {
    for (const char *at = model; *at; at++) {
        if (cp_after_any_case(at, "GeForce") || cp_after_any_case(model, "GTX") ||
            cp_after_any_case(at, "TITAN") || cp_after_any_case(at, "NVS") ||
            starts_geforce_number(at))
            return true;
    }
    return false;
}
