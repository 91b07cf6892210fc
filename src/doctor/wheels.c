/* Wheels whose records no longer tell the truth about their files. */
#include "doctor/doctor.h"
#include "formats/records.h"
#include "sources/python.h"

enum {
    MOST_PATHS = 20
};

static void list_installed(cp_doctor *doctor, const cp_component *component, cp_vector *wheels) {
    const cp_stage *stage;
    unsigned sources = doctor->machine->config->sources & 1U << CUPATH_SOURCE_WHEEL;
    for (size_t index = 0; (stage = cp_stage_at(doctor->machine, index, sources, component));
         index++) {
        CP_EACH(const cp_place, site, &stage->places) {
            cp_wheels_in(doctor->machine, site->root, component->product->wheels, wheels);
        }
    }
}

static cp_vector files_of(cp_machine *machine, const cp_package *wheel, const char *text,
                          bool (*is_wanted)(const char *)) {
    const cp_distribution *distribution = cp_distribution_at(
        machine, cp_parent(machine->arena, wheel->record), cp_basename(wheel->record));
    return distribution ? cp_files_named(machine, distribution, text, is_wanted) : (cp_vector){0};
}

static const char *label_of(cp_doctor *doctor, const cp_package *wheel) {
    return cp_concat(doctor->arena, wheel->name, " ", wheel->version);
}

/* Each wheel that lists this file in its record. */
static cp_vector claimants_of(cp_doctor *doctor, const cp_candidate *file, const char *site) {
    cp_arena *arena = doctor->arena;
    cp_vector wheels = {0}, claimants = {0};
    cp_wheels_in(doctor->machine, site, file->component->product->wheels, &wheels);
    if (wheels.count < 2)
        return claimants;
    CP_EACH(const cp_package, wheel, &wheels) {
        cp_vector rows = files_of(doctor->machine, wheel, cp_basename(file->file), NULL);
        CP_EACH(const cp_record_row, row, &rows) {
            cp_push(arena, &claimants, cp_equal(row->path, file->file) ? wheel : NULL);
        }
    }
    return claimants;
}

static void check_twins(cp_doctor *doctor, const cp_candidate *library) {
    cp_arena *arena = doctor->arena;
    const char *site = cp_site_of(doctor->machine, library);
    cp_vector twins = site ? claimants_of(doctor, library, site) : (cp_vector){0};
    if (twins.count < 2)
        return;
    const cp_package *owner = cp_wheel_of(doctor->machine, library), *wanted = NULL;
    cp_vector labels = {0}, names = {0};
    int best = -1;
    CP_EACH(const cp_package, twin, &twins) {
        cp_push(arena, &labels, label_of(doctor, twin));
        cp_push_unique(arena, &names, twin->name);
        bool is_required = cp_demands_on(doctor->machine, twin->name, false).count > 0;
        int merit = 4 * is_required + 2 * (twin->number == doctor->major) +
                    (owner && cp_equal(owner->record, twin->record));
        if (merit > best) {
            best = merit;
            wanted = twin;
        }
    }
    if (names.count < 2 || !wanted)
        return;
    /* Uninstalling either one takes the other's files. */
    cp_vector unwanted = {0};
    CP_EACH(const char, name, &names) {
        cp_push(arena, &unwanted, cp_equal(name, wanted->name) ? NULL : name);
    }
    const cp_fix *fix =
        cp_fix_then(arena, cp_fix_pip(doctor->machine, site, CP_REMOVE, NULL, unwanted),
                    cp_fix_reinstall_wheel(doctor->machine, wanted));
    /* A package that needs the other build has a finding of its own. */
    bool is_in_use =
        owner && doctor->packages.count && cp_demands_on(doctor->machine, owner->name, false).count;
    bool is_wrong = !is_in_use && owner && doctor->major && owner->number != doctor->major;
    CP_FLAG(doctor, CP_TWIN_WHEELS,
            is_wrong    ? CUPATH_ERROR
            : is_in_use ? CUPATH_NOTE
                        : CUPATH_WARNING,
            cp_format(arena, "%s write the same files.", cp_list_in_words(arena, &labels, "and")),
            {library->path}, fix,
            .note = cp_format(
                arena, "%s on disk is %s%s.", library->path,
                owner ? cp_concat(arena, "that of ", owner->name, "") : "that of either",
                is_wrong ? cp_format(arena, ", but the rest is CUDA %d", doctor->major) : ""));
    CP_EACH(const char, name, &names) {
        cp_map_add(arena, &doctor->repairs, name, fix);
    }
}

/* Every wheel of CUDA 12 owns nvidia/__init__.py, and nothing needs it. Deep trees of headers
 * would cost more to list than all the rest, and go missing together with their tops. */
static bool is_worth_checking(const char *path) {
    const char *include = strstr(path, "/include/");
    const char *below = include ? strchr(include + strlen("/include/"), '/') : NULL;
    return !(below && strchr(below + 1, '/')) && path[0] != '.' && !cp_is_absolute(path) &&
           !strstr(path, ".py") && !strstr(path, ".dist-info/");
}

static cp_vector missing_files_of(cp_doctor *doctor, const cp_package *wheel) {
    cp_arena *arena = doctor->arena;
    cp_map *known = cp_memory(doctor->machine, "missing files of wheels");
    const cp_vector *earlier = cp_map_get(known, wheel->record);
    if (earlier)
        return *earlier;
    cp_vector rows = files_of(doctor->machine, wheel, "", is_worth_checking), missing = {0};
    CP_EACH(const cp_record_row, row, &rows) {
        const char *path = row->path;
        if (!cp_contains(cp_disk_list(doctor->machine, cp_parent(arena, path)),
                         cp_basename(path)) &&
            cp_disk_info(doctor->machine, path).type == CP_FILE_ABSENT)
            cp_push(arena, &missing, path);
    }
    cp_map_add(arena, known, wheel->record, cp_duplicate(arena, &missing, sizeof missing));
    return missing;
}

static void check_record(cp_doctor *doctor, const cp_package *wheel) {
    cp_arena *arena = doctor->arena;
    cp_vector missing = missing_files_of(doctor, wheel);
    const cp_fix *fix = missing.count ? cp_fix_reinstall_wheel(doctor->machine, wheel) : NULL;
    if (!fix || !cp_map_add(arena, &doctor->repairs, wheel->name, fix))
        return;
    const char *shown = cp_at(&missing, 0);
    bool is_fatal = false;
    CP_EACH(const char, path, &missing) {
        const cp_component *library = cp_library_of_file(cp_basename(path));
        if (library && !is_fatal) {
            shown = path;
            is_fatal = !cp_member_of_set(doctor, CUPATH_LIB, library->name);
        }
    }
    cp_problem *finding =
        CP_FLAG(doctor, CP_MISSING_FILES, is_fatal ? CUPATH_ERROR : CUPATH_WARNING,
                cp_format(arena, "%s is recorded as installed, but %s is missing%s.",
                          label_of(doctor, wheel), shown,
                          missing.count > 1
                              ? cp_format(arena, ", with %zu more of its files", missing.count - 1)
                              : ""),
                {shown}, fix);
    for (size_t index = 0; index < MOST_PATHS; index++)
        cp_add_path(doctor->arena, finding, cp_at(&missing, index));
}

void cp_check_wheels(cp_doctor *doctor) {
    CP_EACH(const cp_search, search, &doctor->searches) {
        const cp_component *component = search->component;
        bool can_have_twins = component->kind == CUPATH_LIB &&
                              !(component->product->flags & CP_TOOLKIT) && !cp_lead_of(component);
        CP_EACH(const cp_candidate, library, &search->candidates) {
            if (can_have_twins)
                check_twins(doctor, library);
        }
    }
    cp_map products = {0}, records = {0};
    CP_EACH(const cp_search, search, &doctor->searches) {
        const cp_product *product = search->component->product;
        cp_vector wheels = {0};
        if (product->wheels && cp_map_add(doctor->arena, &products, product->wheels, product))
            list_installed(doctor, search->component, &wheels);
        CP_EACH(const cp_package, wheel, &wheels) {
            if (cp_map_add(doctor->arena, &records, wheel->record, wheel))
                check_record(doctor, wheel);
        }
    }
}
