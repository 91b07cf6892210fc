#include "catalog/lookup.h"

#include "base/nearest.h"
#include "base/path.h"
#include "catalog/hardware.h"

static const cp_product unlisted = {
    .flags = CP_UNLISTED,
    .wheel_roots = "nvidia/* nvidia/*/cu# cutensor cuquantum nvpl tensorrt_libs",
};
static const cp_product unlisted_driver = {.flags = CP_UNLISTED | CP_DRIVER};

const cp_component *cp_component_named(cupath_kind kind, const char *name) {
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *component = &cp_components[index];
        if (component->kind == kind && cp_equal_any_case(component->name, name))
            return component;
    }
    return NULL;
}

const cp_component *cp_component_nearest(cupath_kind kind, const char *name) {
    cp_nearest nearest = {.word = name, .most_edits = 1 + (int)(strnlen(name, 24) / 3)};
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *component = &cp_components[index];
        if (component->kind == kind)
            cp_nearest_offer(&nearest, component->name);
    }
    return nearest.best ? cp_component_named(kind, nearest.best) : NULL;
}

const cp_component *cp_library_of_file(const char *file_name) {
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *component = &cp_components[index];
        if (component->kind == CUPATH_LIB && cp_library_goes_by(component, file_name))
            return component;
    }
    return NULL;
}

const cp_component *cp_unlisted_library(cp_arena *arena, const char *file_name) {
    cp_component *component = CP_NEW(arena, cp_component);
    if (!component)
        return NULL;
    bool is_driver = cp_is_driver_file_name(file_name);
    component->file = is_driver ? NULL : cp_library_stem(arena, file_name);
    if (!component->file) {
        component->file = file_name;
        component->flags = CP_EXACT_FILE;
    }
    component->kind = CUPATH_LIB;
    component->name = file_name;
    component->product = is_driver ? &unlisted_driver : &unlisted;
    component->dirs = is_driver ? NULL : ".";
    return component;
}

const cp_component *cp_lead_of(const cp_component *component) {
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *row = &cp_components[index];
        if (row->product == component->product && row->kind == CUPATH_LIB)
            return row == component ? NULL : row;
    }
    return NULL;
}

int cp_major_of_version(cp_arena *arena, const cp_product *product, cp_version version) {
    enum {
        OLDEST_MAJOR = 4, /* Some programs try a name such as libnvrtc.so.1. */
        NOT_A_MAJOR = 100 /* CUPTI's files are also numbered by year. */
    };
    if (!version.count)
        return 0;
    if (product->flags & CP_NUMBERED_AS_CUDA)
        return version.number[0] >= OLDEST_MAJOR && version.number[0] < NOT_A_MAJOR
                   ? version.number[0]
                   : 0;
    int major = 0;
    cp_version since = {0};
    CP_EACH_WORD(arena, row, product->first_versions) {
        cp_version first = cp_version_parse(strchr(row, ':') + 1);
        int order = cp_version_compare(version, first);
        if (order < 0)
            return major;
        /* 12 alone may lie on either side of 12.6, but not of 12.0. */
        for (int index = version.count; order == 0 && index < first.count; index++) {
            if (first.number[index] && major)
                return 0;
        }
        major = cp_version_parse(row).number[0];
        since = first;
    }
    /* A later major of the product may belong to a CUDA that is newer than this table. */
    return version.number[0] == since.number[0] ? major : 0;
}

bool cp_is_toolkit_wheel_dir(cp_arena *arena, const char *name) {
    const char *element = cp_concat(arena, "/", name, "");
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_product *product = cp_components[index].product;
        const char *found = product->flags & CP_TOOLKIT && product->wheel_roots
                                ? strstr(product->wheel_roots, element)
                                : NULL;
        if (found && (found[strlen(element)] == ' ' || !found[strlen(element)]))
            return true;
    }
    return false;
}

const char *cp_override_variable(cp_arena *arena, const cp_component *component) {
    static const char *const prefixes[] = {"CUPATH_LIB_", "CUPATH_HEADER_", "CUPATH_TOOL_",
                                           "CUPATH_STATIC_", "CUPATH_BITCODE_"};
    char *name = (char *)cp_concat(arena, prefixes[component->kind], component->name, "");
    for (char *at = name; *at; at++) {
        char letter = cp_lower(*at);
        if (cp_is_letter(letter))
            *at = (char)(letter - 'a' + 'A');
        else if (!cp_is_digit(letter))
            *at = '_';
    }
    return name;
}

const char *cp_wheel_root_in(cp_arena *arena, const char *site, const cp_product *product,
                             int major) {
    bool is_merged = major >= CP_FIRST_MERGED_WHEELS && product->flags & CP_TOOLKIT;
    CP_EACH_WORD(arena, pattern, product->wheel_roots) {
        if ((strchr(pattern, '#') != NULL) == is_merged)
            return cp_join(arena, site, cp_fill_number(arena, pattern, major));
    }
    return NULL;
}

const char *cp_wheel_to_install(cp_arena *arena, const cp_component *component, int major) {
    major = major ? major : cp_newest_major();
    bool is_recent = major >= CP_FIRST_MERGED_WHEELS;
    if (component->flags & CP_NO_WHEEL || major < component->product->first_wheel_cuda ||
        (component->flags & CP_WHEEL_SINCE_13 && !is_recent) ||
        (component->flags & CP_WHEEL_SINCE_12 && major < 12))
        return NULL;
    const char *plain = NULL, *suffixed = NULL;
    CP_EACH_WORD(arena, wheel, component->product->wheels) {
        const char *number = strchr(wheel, '#');
        if (number && !suffixed)
            suffixed = cp_fill_number(arena, wheel, major);
        if (!number && !plain)
            plain = wheel;
    }
    unsigned flags = component->product->flags;
    bool is_plain = is_recent && !cp_requirements_of(major).has_suffixed_wheels;
    if (flags & CP_TOOLKIT && !(flags & CP_ANY_MAJOR))
        return is_plain && plain ? plain : suffixed;
    return plain && (is_plain || !suffixed || flags & CP_ANY_MAJOR) ? plain : suffixed;
}

/* The one package of old holds the libraries, libdevice and a single archive. */
static bool is_in_cudatoolkit(const cp_component *component, int major) {
    return major >= component->product->first_wheel_cuda &&
           (component->kind == CUPATH_LIB || component->kind == CUPATH_BITCODE ||
            cp_equal(component->name, "cudadevrt"));
}

const char *cp_conda_package_to_install(cp_arena *arena, const cp_component *component, int major) {
    const char *rest = component->product->conda;
    if (major && major < CP_FIRST_SPLIT_CONDA && component->product->flags & CP_TOOLKIT)
        return is_in_cudatoolkit(component, major) ? "cudatoolkit" : NULL;
    CP_EACH_WORD(arena, package, rest) {
        if (component->kind == CUPATH_STATIC_LIB && cp_ends_with(package, "-static"))
            return package;
    }
    const char *first = cp_next_field(arena, &rest, " ");
    const char *second = cp_next_field(arena, &rest, " ");
    return component->kind == CUPATH_HEADER && second ? second : first;
}

const cp_component *cp_row_for(cp_arena *arena, const char *name) {
    name = cp_basename(name);
    const cp_component *listed = cp_library_of_file(name);
    return listed ? listed : cp_unlisted_library(arena, name);
}
