/* Decides the one CUDA major that the set should have. */
#include "catalog/hardware.h"
#include "resolve/choice.h"
#include "sources/python.h"

enum {
    MAJOR_LIMIT = 64,
    LAST_SPREAD_WHEELS = 12
};

/* For each major that a stage holds, the first usable toolkit component that shows it. */
typedef struct majors_held {
    cp_candidate *witness[MAJOR_LIMIT];
    int count;
} majors_held;

/* Headers that every usable copy of their library would reject prove nothing. */
static bool can_be_chosen(cp_survey *survey, cp_candidate *candidate) {
    if (candidate->component->kind != CUPATH_HEADER)
        return true;
    cp_search *libraries = cp_search_for(survey, cp_lead_of(candidate->component));
    cp_candidate *library;
    bool any = false;
    for (size_t index = 0; (library = cp_next_eligible(survey, libraries, &index)) != NULL;
         any = true) {
        if (!cp_header_mismatch(survey->machine, candidate, library))
            return true;
    }
    return !any;
}

static bool has_unexplained_wheels(cp_survey *survey, const cp_place *site,
                                   const majors_held *held) {
    CP_EACH(const char, name, cp_toolkit_wheels_in(survey->machine, site->root)) {
        if (cp_match("cu#", name)) {
            int major = cp_version_parse(name + 2).part[0];
            if (major < MAJOR_LIMIT && !held->witness[major])
                return true;
        } else if (!held->witness[LAST_SPREAD_WHEELS] &&
                   cp_is_toolkit_wheel_dir(survey->arena, name)) {
            return true;
        }
    }
    return false;
}

static bool note_majors(cp_survey *survey, const cp_place *place, const cp_component *component,
                        majors_held *held) {
    cp_vector copies = cp_scan(survey->machine, (cp_query){.component = component}, place);
    bool has_any = false;
    CP_EACH(cp_candidate, candidate, &copies) {
        /* Most files repeat a known major in their names, and need not be opened. */
        int major = component->kind == CUPATH_LIB && component->product->flags & CP_NUMBERED_AS_CUDA
                        ? cp_file_name_version(cp_basename(candidate->path)).part[0]
                        : 0;
        if (major < MAJOR_LIMIT && held->witness[major] && place->layout >= CP_LAYOUT_LIBRARIES)
            continue;
        major = cp_major_of(survey->machine, candidate);
        if (!major || major >= MAJOR_LIMIT)
            continue;
        if (!held->witness[major] && cp_is_usable(survey, candidate) &&
            can_be_chosen(survey, candidate)) {
            held->witness[major] = candidate;
            held->count++;
        }
        has_any |= held->witness[major] == candidate;
    }
    return has_any;
}

/* Most processes and most of the loader's directories hold nothing of NVIDIA's, which one pass
 * over their names shows. */
static bool is_plainly_bare(cp_machine *machine, const cp_place *place) {
    if (place->layout == CP_LAYOUT_PROCESS) {
        CP_EACH(const cp_module, module, cp_modules(machine)) {
            if (cp_looks_like_nvidia(module->soname))
                return false;
        }
        return true;
    }
    if (place->layout != CP_LAYOUT_LIBRARIES)
        return false;
    CP_EACH(const char, name, cp_disk_list(machine, place->root)) {
        if (cp_looks_like_nvidia(name))
            return false;
    }
    return true;
}

/* A toolkit or conda prefix has one major, which its first usable component shows. Wheels and the
 * loader's places can mix them. */
static void note_place(cp_survey *survey, const cp_place *place, majors_held *held) {
    bool is_wheels = place->layout == CP_LAYOUT_WHEEL;
    bool is_prefix = !is_wheels && place->layout < CP_LAYOUT_LIBRARIES;
    if (is_wheels ? !has_unexplained_wheels(survey, place, held)
                  : is_plainly_bare(survey->machine, place))
        return;
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *component = &cp_components[index];
        if ((component->product->flags & (CP_TOOLKIT | CP_ANY_MAJOR)) != CP_TOOLKIT)
            continue;
        if (is_prefix) {
            majors_held own = {0};
            if (!note_majors(survey, place, component, &own))
                continue;
            for (int major = 0; major < MAJOR_LIMIT; major++) {
                if (own.witness[major] && !held->witness[major]) {
                    held->witness[major] = own.witness[major];
                    held->count++;
                }
            }
            return;
        }
        if (note_majors(survey, place, component, held) && is_wheels &&
            !has_unexplained_wheels(survey, place, held))
            return;
    }
}

void cp_client_packages_of(cp_survey *survey, cp_vector *packages) {
    CP_EACH_WORD(survey->arena, name, cp_client_packages) {
        CP_EACH(const char, site, &cp_python_of(survey->machine)->path) {
            cp_wheels_in(survey->machine, site, name, packages);
        }
    }
    CP_EACH(cp_package, package, packages) {
        if (!package->number)
            package->number = cp_version_parse(package->version).part[0];
    }
}

/* The major of a client package, or else the newest. */
static cp_evidence pick(cp_survey *survey, const majors_held *held) {
    cp_evidence evidence = {.had_rivals = held->count > 1};
    cp_vector clients = {0};
    if (evidence.had_rivals)
        cp_client_packages_of(survey, &clients);
    CP_EACH(const cp_package, client, &clients) {
        if (!evidence.major && client->number < MAJOR_LIMIT && held->witness[client->number]) {
            evidence.major = client->number;
            evidence.client = client->name;
        }
    }
    for (int major = MAJOR_LIMIT - 1; major && !evidence.major; major--)
        evidence.major = held->witness[major] ? major : 0;
    evidence.witness = held->witness[evidence.major];
    return evidence;
}

/* Why this major should give way to one from a later source, or NULL. */
static const char *obstacle_to(cp_survey *survey, int major) {
    /* Programs for a newer CUDA have never looked for these, so they work beside leftovers. */
    enum {
        LAST_LEFTOVER = 11
    };
    cp_vector clients = {0};
    if (major <= LAST_LEFTOVER)
        cp_client_packages_of(survey, &clients);
    const cp_package *client = cp_at(&clients, 0);
    if (client && client->number > major)
        return cp_phrase(survey->arena, "%s cannot use CUDA %d", client->name, major);
    return cp_cannot_run(survey, major);
}

static majors_held majors_in(cp_survey *survey, const cp_stage *stage) {
    majors_held held = {0};
    CP_EACH(const cp_place, place, &stage->places) {
        /* Of a list in CUDA_HOME, the first toolkit is the one meant. */
        if (!held.count || stage->source != CUPATH_SOURCE_CUDA_HOME)
            note_place(survey, place, &held);
    }
    return held;
}

static cp_evidence weigh(cp_survey *survey) {
    cp_evidence unrunnable = {0};
    int passed_over = 0;
    const cp_stage *stage;
    for (size_t index = 0;
         (stage = cp_stage_at(survey->machine, index, survey->config->sources, NULL)); index++) {
        majors_held held = majors_in(survey, stage);
        if (held.count == 1 && stage->source == CUPATH_SOURCE_LOADED)
            return pick(survey, &held);
        if (!held.count || stage->source == CUPATH_SOURCE_LOADED)
            continue;
        majors_held runnable = held;
        for (int major = MAJOR_LIMIT - 1; major; major--) {
            if (held.witness[major] && obstacle_to(survey, major)) {
                passed_over = passed_over ? passed_over : major;
                runnable.witness[major] = NULL;
                runnable.count--;
            }
        }
        if (runnable.count) {
            cp_evidence evidence = pick(survey, &runnable);
            evidence.passed_over = passed_over;
            return evidence;
        }
        if (!unrunnable.major)
            unrunnable = pick(survey, &held);
    }
    /* Nothing can run here, but compiling needs no driver. */
    return unrunnable;
}

const cp_evidence *cp_evidence_of(cp_survey *survey) {
    static const cp_evidence none = {0};
    if (!survey->evidence) {
        int asked = survey->config->cuda ? survey->config->cuda : survey->config->preferred_cuda;
        cp_evidence evidence = asked ? (cp_evidence){.major = asked} : weigh(survey);
        survey->evidence = cp_duplicate(survey->arena, &evidence, sizeof evidence);
    }
    return survey->evidence ? survey->evidence : &none;
}

int cp_major_to_install(cp_survey *survey) {
    int major = cp_evidence_of(survey)->major;
    if (major)
        return major;
    for (major = cp_newest_major(); cp_requirements_of(major).major; major--) {
        if (!cp_cannot_run(survey, major))
            return major;
    }
    return cp_newest_major();
}

const char *cp_evidence_text(cp_survey *survey) {
    const cp_evidence *evidence = cp_evidence_of(survey);
    const cp_candidate *witness = evidence->witness;
    cp_arena *arena = survey->arena;
    if (!witness)
        return evidence->major ? cp_phrase(arena, "%s asks for it", survey->config->cuda_origin)
                               : "no source holds a toolkit component";
    if (witness->source == CUPATH_SOURCE_LOADED)
        return cp_phrase(arena, "%s is already loaded", witness->path);
    const char *text = cp_phrase(arena, "%s is the first source with a toolkit component%s (%s)",
                                 cupath_source_name(witness->source),
                                 evidence->passed_over ? " that can run here" : "", witness->path);
    if (evidence->client)
        text = cp_phrase(arena, "%s, and of its majors %s is built for this one", text,
                         evidence->client);
    else if (evidence->had_rivals)
        text = cp_phrase(arena, "%s, and this is the newest of its majors", text);
    const char *obstacle =
        obstacle_to(survey, evidence->passed_over ? evidence->passed_over : evidence->major);
    return obstacle ? cp_phrase(arena, "%s; %s", text, obstacle) : text;
}
