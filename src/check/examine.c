/* Turns each unit into a subject, and asks the judge. */
#include "check/check.h"
#include "judge/needs.h"
#include "judge/plugins.h"

typedef struct examining {
    cp_check *check;
    cp_map reached; /* The unit that first loaded each file, by cp_file_key(). */
    size_t done;
} examining;

/* A library that another loads inherits its RPATH and its loaded names, and may count on them. So
 * those that nothing asks for come first, and the rest are judged only if nothing reached them. */
static bool is_inner(const cp_map *needed, const cp_inspection *file) {
    const char *soname = file->binary.soname;
    return cp_map_get(needed, soname ? soname : cp_basename(file->path)) != NULL;
}

static cp_map names_needed(cp_check *check) {
    cp_map needed = {0};
    CP_EACH(const cp_unit, unit, &check->units) {
        CP_EACH(const cp_inspection, file, &unit->files) {
            CP_EACH(const char, name, &file->binary.needed) {
                cp_map_add(check->arena, &needed, name, name);
            }
        }
    }
    return needed;
}

static void note_reached(examining *all, const cp_unit *unit, const cp_attempt *attempt) {
    CP_EACH(const cp_object, object, &attempt->map.objects) {
        cp_map_add(all->check->arena, &all->reached,
                   cp_file_key(all->check->arena, object->file->info), unit);
    }
}

/* NVIDIA's directories hold plug-ins for each kind of network. cuDNN's parts are no such thing. */
static bool is_nvidias_plugin(cp_machine *machine, const cp_inspection *file) {
    const cp_candidate *library = cp_as_nvidia_library(machine, file);
    return library && !cp_is_listed(library->component) && !library->whole;
}

static void judge_file(examining *all, const cp_unit *unit, cp_inspection *gathered) {
    cp_check *check = all->check;
    cp_subject *subject = unit->subject;
    if (check->progress)
        check->progress(check->progress_data, all->done++, check->file_count);
    const cp_unit *reacher = cp_map_get(&all->reached, cp_file_key(check->arena, gathered->info));
    /* A package's line rests on its own files, whoever else loads them. */
    if (!subject->is_named_file && reacher && (reacher == unit || !unit->distribution))
        return;
    cp_inspection *file = subject->machine == check->machine
                              ? gathered
                              : cp_inspect(subject->machine, CUPATH_LIB, gathered->path);
    /* Beside a package's entry points, its other files serve features. */
    bool is_spare = subject->row->names || subject->contents.entry_points.count ||
                    is_nvidias_plugin(subject->machine, file);
    const cp_attempt *attempt = cp_judge_file(
        subject, file, is_spare && !subject->is_named_file ? CP_IN_A_FEATURE : CP_AT_START);
    if (attempt)
        note_reached(all, unit, attempt);
    if (attempt && unit->is_file)
        cp_need_plugins(subject, attempt);
}

cp_subject *cp_subject_of_file(cp_judge *judge, cp_distribution *distribution,
                               const cp_inspection *file) {
    const cp_framework *host = distribution ? cp_framework_linked_by(file) : NULL;
    if (host && cp_framework_of_module(judge->machine, host->module) == distribution)
        host = NULL;
    /* A file counts on what other packages have loaded, unless its framework has no host. */
    if (distribution && (host || !distribution->framework || distribution->framework->host))
        cp_judge_packages(judge);
    return cp_subject_new(judge, distribution, (cp_package_contents){.host = host});
}

/* An installed package's is the very one that doctor has. */
static cp_subject *subject_of_package(cp_unit *unit) {
    cp_judge *judge = unit->judge;
    cp_judge_packages(judge);
    cp_subject *subject = cp_map_get(&judge->by_name, unit->distribution->name);
    if (subject && subject->distribution == unit->distribution) {
        subject->is_asked_about = unit->is_named;
        return subject;
    }
    subject = cp_subject_new(judge, unit->distribution,
                             cp_package_contents_of(judge->machine, unit->distribution));
    if (subject) {
        cp_need_entry_points(subject);
        cp_judge_needs(subject);
    }
    return subject;
}

static cp_subject *subject_of_plugins(cp_unit *unit) {
    cp_subject *subject = cp_subject_new(unit->judge, NULL, (cp_package_contents){0});
    if (subject && cp_need_back_ends(subject, &unit->files))
        cp_judge_needs(subject);
    return subject;
}

static void begin(examining *all, cp_unit *unit) {
    unit->subject =
        unit->is_plugin_dir ? subject_of_plugins(unit)
        : unit->is_file || !unit->distribution
            ? cp_subject_of_file(unit->judge, unit->distribution, cp_at(&unit->files, 0))
            : subject_of_package(unit);
    if (!unit->subject)
        return;
    unit->subject->is_named_file = unit->is_file && unit->is_named;
    CP_EACH(const cp_attempt, attempt, &unit->subject->attempts) {
        note_reached(all, unit, attempt);
    }
}

static void finish(cp_unit *unit) {
    cp_subject *subject = unit->subject;
    if (subject->is_package)
        return;
    cp_judge_needs(subject);
    if (!subject->uses_cuda && !unit->is_file && unit->is_named && unit->distribution) {
        cp_need_engines(subject);
        subject->is_package = subject->uses_cuda;
    }
    if (subject->uses_cuda || unit->is_named || subject->problems.count)
        cp_give_verdict(subject);
    else
        unit->subject = NULL;
}

void cp_examine_units(cp_check *check) {
    examining all = {.check = check};
    cp_map needed = names_needed(check);
    cp_vector begun = {0};
    CP_EACH(cp_unit, unit, &check->units) {
        if (unit->files.count || !unit->is_file)
            begin(&all, unit);
        cp_push(check->arena, &begun, unit->subject ? unit : NULL);
    }
    for (int takes_inner = 0; takes_inner <= 1; takes_inner++) {
        CP_EACH(const cp_unit, unit, &begun) {
            CP_EACH(cp_inspection, file, &unit->files) {
                if (is_inner(&needed, file) == takes_inner)
                    judge_file(&all, unit, file);
            }
        }
    }
    CP_EACH(cp_unit, unit, &begun) {
        finish(unit);
    }
}
