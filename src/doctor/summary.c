/* The facts that doctor shows above its findings. */
#include "catalog/hardware.h"
#include "catalog/releases.h"
#include "doctor/diagnosis.h"
#include "judge/gate.h"
#include "sources/python.h"

static cupath_hit *hit_of(cp_doctor *doctor, cupath_diagnosis *diagnosis, cp_candidate *candidate) {
    cupath_hit *hit = cp_hit_new(diagnosis->owner, candidate);
    cp_hit_describe(doctor->resolver, hit, candidate);
    return hit;
}

static void add_hardware(cp_doctor *doctor, cupath_diagnosis *diagnosis) {
    cp_arena *keep = &diagnosis->owner->arena;
    const char *stated = doctor->machine->config->driver;
    cp_candidate *driver = stated ? NULL : cp_doctor_search(doctor, CUPATH_LIB, "cuda")->choice;
    diagnosis->kernel_module = cp_copy(keep, cp_kernel_driver(doctor->machine));
    diagnosis->driver = driver ? hit_of(doctor, diagnosis, driver) : NULL;
    diagnosis->driver_version =
        cp_copy(keep, driver ? cp_version_of(doctor->machine, driver) : stated);
    cp_version runs = cp_driver_release(doctor->resolver);
    int branch = cp_version_parse(diagnosis->driver_version).number[0];
    cp_version release = cp_is_past_drivers(branch) ? runs : cp_release_of_driver(branch);
    diagnosis->driver_cuda = driver || stated ? runs.number[0] : 0;
    diagnosis->driver_release = release.count ? cp_version_text(keep, release) : NULL;
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(doctor->machine)) {
        cp_push(keep, &diagnosis->gpus,
                CP_MAKE(keep, cp_gpu, .bus = cp_copy(keep, gpu->bus),
                        .model = cp_copy(keep, gpu->model), .architecture = gpu->architecture));
    }
}

cupath_package *cp_add_package_line(cupath_diagnosis *diagnosis, const cp_subject *package) {
    cp_arena *keep = &diagnosis->owner->arena;
    const char *remark = cp_remark_on(package);
    cupath_package *line =
        CP_MAKE(keep, cupath_package, cp_copy(keep, package->distribution->name),
                cp_copy(keep, package->distribution->version),
                package->release.count ? cp_version_text(keep, package->release) : NULL,
                cp_phrase(keep, "%s", package->reason ? package->reason : ""), package->readiness,
                cp_phrase(keep, "%s", remark ? remark : ""));
    cp_push(keep, &diagnosis->packages, line);
    return line;
}

/* A component stands for its product, unless another of the same source does. One toolkit is
 * reached through several of the later sources. */
static bool stands_for_product(const cupath_diagnosis *diagnosis, const cupath_hit *hit) {
    CP_EACH(const cupath_hit, earlier, &diagnosis->products) {
        if (earlier->listed->product == hit->listed->product &&
            (earlier->source == hit->source ||
             (earlier->source > CUPATH_SOURCE_CONDA && hit->source > CUPATH_SOURCE_CONDA &&
              earlier->cuda == hit->cuda)))
            return false;
    }
    return !(hit->listed->product->flags & CP_DRIVER);
}

static void add_components(cp_doctor *doctor, cupath_diagnosis *diagnosis) {
    static const cupath_kind most_telling_first[] = {CUPATH_LIB, CUPATH_TOOL, CUPATH_HEADER,
                                                     CUPATH_STATIC_LIB, CUPATH_BITCODE};
    cp_arena *keep = &diagnosis->owner->arena;
    CP_EACH(const cp_search, search, &doctor->searches) {
        if (search->choice)
            cp_push(keep, &diagnosis->components, hit_of(doctor, diagnosis, search->choice));
    }
    for (size_t index = 0; index < CP_COUNT(most_telling_first); index++) {
        CP_EACH(const cupath_hit, hit, &diagnosis->components) {
            if (hit->kind == most_telling_first[index] && stands_for_product(diagnosis, hit))
                cp_push(keep, &diagnosis->products, hit);
        }
    }
}

typedef struct place_found {
    const char *path;
    cupath_source source;
    cp_vector releases;
} place_found;

static const char *place_of(cp_doctor *doctor, const cp_candidate *copy) {
    const char *place = cp_site_of(doctor->machine, copy);
    place = place ? place : cp_root_of(doctor->machine, copy);
    return place ? place : cp_parent(doctor->arena, copy->file);
}

static place_found *place_holding(cp_doctor *doctor, cp_vector *places, const cp_candidate *copy) {
    const char *place = place_of(doctor, copy);
    CP_EACH(place_found, earlier, places) {
        if (cp_disk_is_same(doctor->machine, earlier->path, place))
            return earlier;
    }
    place_found *fresh = CP_MAKE(doctor->arena, place_found, .path = place, .source = copy->source);
    cp_push(doctor->arena, places, fresh);
    return fresh;
}

/* The runtime and the compilers date an installation. The rest only do where it has none. */
static void note_release(cp_doctor *doctor, place_found *held, cp_candidate *copy) {
    unsigned flags = copy->component->product->flags;
    if ((flags & (CP_RELEASED_AS_CUDA | CP_ANY_MAJOR)) != CP_RELEASED_AS_CUDA ||
        (held->releases.count && copy->component >= &cp_components[CP_BASIC_COUNT]))
        return;
    cp_version release = cp_release_of(doctor->machine, copy);
    if (release.count)
        cp_push_unique(doctor->arena, &held->releases, cp_version_text(doctor->arena, release));
}

/* An installation that is only links into another is not worth a line. */
static bool is_installed_copy(cp_doctor *doctor, const cp_search *search,
                              const cp_candidate *copy) {
    if ((copy->flaw && copy->flaw != CP_FLAW_EXCLUDED) ||
        copy->component->product->flags & CP_DRIVER)
        return false;
    CP_EACH(const cp_candidate, earlier, &search->candidates) {
        if (cp_disk_is_same(doctor->machine, earlier->file, copy->file))
            return earlier == copy;
    }
    return true;
}

static void add_installations(cp_doctor *doctor, cupath_diagnosis *diagnosis) {
    cp_arena *keep = &diagnosis->owner->arena;
    cp_vector places = {0};
    CP_EACH(const cp_search, search, &doctor->searches) {
        CP_EACH(cp_candidate, copy, &search->candidates) {
            place_found *held = is_installed_copy(doctor, search, copy)
                                    ? place_holding(doctor, &places, copy)
                                    : NULL;
            if (held)
                note_release(doctor, held, copy);
        }
    }
    for (cupath_source source = 0; cupath_source_name(source); source++) {
        CP_EACH(const place_found, held, &places) {
            if (held->source == source)
                cp_push(keep, &diagnosis->installations,
                        CP_MAKE(keep, cp_installation,
                                cp_native_path(keep, cp_copy(keep, held->path)), source,
                                held->releases.count ? cp_join_all(keep, &held->releases, ", ")
                                                     : NULL));
        }
    }
}

/* The options' variables were read before this call, and so were not noted. */
static void add_variables(cp_machine *machine, cupath_diagnosis *diagnosis) {
    cp_arena *keep = &diagnosis->owner->arena;
    cp_getenv(machine, "CUPATH_CUDA");
    cp_getenv(machine, "CUPATH_SOURCES");
    cp_sort_strings(&machine->variables_read);
    CP_EACH(const char, name, &machine->variables_read) {
        const char *value = cp_shown_variable(machine, name);
        cp_push(keep, &diagnosis->variable_names, value ? cp_copy(keep, name) : NULL);
        cp_push(keep, &diagnosis->variable_values, cp_copy(keep, value));
    }
}

void cp_summarize(cp_doctor *doctor, cupath_diagnosis *diagnosis) {
    cp_arena *keep = &diagnosis->owner->arena;
    diagnosis->python =
        cp_native_path(keep, cp_copy(keep, cp_python_of(doctor->machine)->executable));
    diagnosis->cuda = doctor->major;
    diagnosis->evidence = cp_copy(keep, cp_evidence_text(doctor->resolver));
    cp_compile_state compile = doctor->compile;
    diagnosis->can_compile = compile.is_ready;
    diagnosis->compile_reason = cp_phrase(keep, "%s", compile.reason);
    diagnosis->compile_fix = cp_report_fix_text(&diagnosis->report, cp_fix_copy(keep, compile.fix));
    add_hardware(doctor, diagnosis);
    CP_EACH(const cp_subject, package, &doctor->packages) {
        cp_add_package_line(diagnosis, package);
    }
    add_installations(doctor, diagnosis);
    add_components(doctor, diagnosis);
    diagnosis->processor = cp_processor_of(doctor->machine)->name;
    diagnosis->glibc = cp_copy(keep, cp_glibc_version(doctor->machine));
    add_variables(doctor->machine, diagnosis);
}
