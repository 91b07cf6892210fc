#include "sources/declared.h"

#include "catalog/suppliers.h"
#include "formats/conda_match.h"
#include "sources/installed.h"
#include "sources/overlay.h"

/* Those of an extra count too, since many packages leave NVIDIA's wheels to one such as [cuda]. */
static cp_vector demands_of(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    cp_distribution *own = cp_overlaid_record(machine) ? NULL : cp_overlaid_distribution(machine);
    if (!own)
        return (cp_vector){0};
    cp_vector extras = {0};
    CP_EACH(const char, extra, &cp_metadata_of(machine, own)->extras) {
        if (!cp_matches_any("*test* dev* doc* bench* lint*", extra))
            cp_push(arena, &extras, extra);
    }
    return cp_demands_with(machine, own, cp_join_all(arena, &extras, " "));
}

static void list_requirements(cp_machine *machine, cp_vector *lacking) {
    cp_vector demands = demands_of(machine);
    CP_EACH(const cp_demand, demand, &demands) {
        if (!cp_distribution_named(machine, demand->requirement->name))
            cp_push(machine->arena, lacking, demand->requirement);
    }
}

/* The names that a conda package depends on. */
static void list_dependencies(cp_machine *machine, cp_vector *lacking) {
    const cp_conda_record *record = cp_overlaid_record(machine);
    const char *prefix = machine->config->overlay->dir;
    for (size_t index = 0; record && index < record->depends.count; index++) {
        const char *name = cp_conda_match_parse(machine->arena, record->depends.items[index]).name;
        if (!cp_after(name, "__") && !cp_conda_package(machine, prefix, name))
            cp_push(machine->arena, lacking, name);
    }
}

static const cp_vector *requirements_of(cp_machine *machine) {
    return cp_remembered_list(machine, "declared requirements", list_requirements);
}

static const cp_vector *dependencies_of(cp_machine *machine) {
    return cp_remembered_list(machine, "declared dependencies", list_dependencies);
}

/* What a framework preloads it also requires, and its extensions count on that. */
static bool framework_brings(const cp_framework *framework, const char *soname,
                             const cp_component *library) {
    return framework && framework->libraries &&
           (cp_matches_any(framework->libraries, soname) ||
            (library && cp_is_among(library->name, framework->preloads)));
}

static bool extra_brings(const char *extra, const cp_component *library) {
    for (size_t index = 0; index < cp_component_count; index++) {
        if (cp_equal_any_case(cp_components[index].name, extra) &&
            cp_product_brings(cp_components[index].product, library->product))
            return true;
    }
    return cp_equal(extra, "all") && library->product->flags & CP_TOOLKIT;
}

static bool wheel_brings(cp_machine *machine, const cp_requirement *requirement,
                         const cp_component *library, int major) {
    const char *name = requirement->name;
    const cp_product *product = cp_product_of_wheel(machine, name);
    int named = cp_named_release(name, "").number[0];
    bool is_for_major = !major || (named ? named == major
                                         : major >= CP_FIRST_MERGED_WHEELS ||
                                               !(library->product->flags & CP_TOOLKIT));
    CP_EACH(const char, extra, &requirement->extras) {
        if (cp_equal(name, cp_toolkit_wheel) && extra_brings(extra, library))
            return true;
    }
    return product && is_for_major && cp_product_brings(product, library->product);
}

/* librmm-cu12 has librmm.so, and mkl has libmkl_rt.so.2. */
static bool is_named_for(cp_arena *arena, const char *package, const char *soname) {
    const char *stem = cp_after(soname, "lib") ? soname + strlen("lib") : soname;
    stem = cp_canonical_name(arena, cp_copy_n(arena, stem, strcspn(stem, "._-")));
    CP_EACH_FIELD(arena, word, package, "-") {
        if (cp_equal(word, stem) || cp_equal(word, cp_concat(arena, "lib", stem, "")))
            return true;
    }
    return false;
}

static bool conda_package_brings(const char *name, const cp_component *library) {
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_product *product = cp_components[index].product;
        if (cp_is_among(name, product->conda) && cp_product_brings(product, library->product))
            return true;
    }
    return library->product->flags & CP_TOOLKIT && cp_is_among(name, cp_conda_toolkits);
}

bool cp_declares_library(cp_machine *machine, const char *soname, int major) {
    const cp_component *library = cp_library_of_file(soname);
    CP_EACH(const cp_requirement, requirement, requirements_of(machine)) {
        if (framework_brings(cp_framework_named(requirement->name), soname, library) ||
            (library ? wheel_brings(machine, requirement, library, major)
                     : is_named_for(machine->arena, requirement->name, soname)))
            return true;
    }
    /* Other makers' conda packages are not named for their libraries, and conda's build tools
     * check those themselves. */
    CP_EACH(const char, name, dependencies_of(machine)) {
        if (!library || conda_package_brings(name, library))
            return true;
    }
    return false;
}

const char *cp_opaque_requirement(cp_machine *machine) {
    CP_EACH(const cp_requirement, requirement, requirements_of(machine)) {
        const char *name = requirement->name;
        if (cp_named_release(name, "").count && !cp_product_of_wheel(machine, name) &&
            !cp_framework_named(name))
            return name;
    }
    return NULL;
}

static int major_of_conda(cp_arena *arena, const cp_conda_record *record) {
    CP_EACH(const char, spec, &record->depends) {
        cp_conda_match match = cp_conda_match_parse(arena, spec);
        int major = cp_version_parse(strpbrk(match.versions, "0123456789")).number[0];
        if (cp_is_among(match.name, "cuda-version cudatoolkit") && *match.versions != '<' &&
            !cp_conda_versions_allow(arena, match.versions, cp_format(arena, "%d.0", major + 1)))
            return major;
    }
    return 0;
}

int cp_declared_major(cp_machine *machine) {
    const cp_conda_record *record = cp_overlaid_record(machine);
    int major = record ? major_of_conda(machine->arena, record) : 0;
    cp_vector demands = demands_of(machine);
    CP_EACH(const cp_demand, demand, &demands) {
        const char *name = demand->requirement->name;
        const cp_product *product = cp_product_of_wheel(machine, name);
        int named = cp_named_release(name, "").number[0];
        if (demand->by != cp_overlaid_distribution(machine) || !product ||
            !(product->flags & CP_TOOLKIT))
            continue;
        if (!named || (major && named != major))
            return 0;
        major = named;
    }
    return major;
}

bool cp_declares_framework(cp_machine *machine, const cp_framework *framework) {
    CP_EACH(const cp_requirement, requirement, requirements_of(machine)) {
        if (cp_matches_any(framework->names, requirement->name))
            return true;
    }
    return framework->conda && cp_contains(dependencies_of(machine), framework->conda);
}
