/* Decides the one CUDA major that the set should have. */
#include "catalog/hardware.h"
#include "machine/nodes.h"
#include "resolve/choice.h"
#include "sources/installed.h"
#include "sources/python.h"

/* For each major that a stage holds, the first usable toolkit component that shows it. */
typedef struct majors_held {
    cp_candidate *sample[CP_MAJOR_LIMIT];
    int count;
} majors_held;

/* Headers that every usable copy of their library would reject prove nothing. */
static bool can_be_chosen(cp_resolver *resolver, cp_candidate *candidate) {
    if (candidate->component->kind != CUPATH_HEADER)
        return true;
    cp_search *libraries = cp_search_for(resolver, cp_lead_of(candidate->component));
    cp_candidate *library;
    bool any = false;
    for (size_t index = 0; (library = cp_next_eligible(resolver, libraries, &index)) != NULL;
         any = true) {
        if (!cp_header_mismatch(resolver->machine, candidate, library))
            return true;
    }
    return !any;
}

static bool has_unexplained_wheels(cp_resolver *resolver, const cp_place *site,
                                   const majors_held *held) {
    const char *dir = cp_join(resolver->arena, site->root, cp_toolkit_wheels_dir);
    if (cp_disk_listing(resolver->machine, dir)->type == CP_FILE_FORBIDDEN)
        return true;
    const cp_vector *names = cp_toolkit_wheels_in(resolver->machine, site->root);
    CP_EACH(const char, name, names) {
        int major = cp_match("cu#", name) ? cp_version_parse(name + 2).number[0] : CP_MAJOR_LIMIT;
        if (major < CP_MAJOR_LIMIT && !held->sample[major])
            return true;
    }
    if (held->sample[CP_FIRST_MERGED_WHEELS - 1])
        return false;
    CP_EACH(const char, name, names) {
        if (!cp_match("cu#", name) && cp_is_toolkit_wheel_dir(resolver->arena, name))
            return true;
    }
    return false;
}

static bool note_majors(cp_resolver *resolver, const cp_place *place, const cp_component *component,
                        majors_held *held) {
    cp_vector copies = cp_scan(resolver->machine, (cp_query){.component = component}, place);
    bool has_any = false;
    CP_EACH(cp_candidate, candidate, &copies) {
        /* A toolkit has dozens of libraries, and one that is named for a known major adds nothing.
         */
        int named = held->count && component->kind == CUPATH_LIB
                        ? cp_major_of_name(resolver->arena, cp_basename(candidate->path))
                        : 0;
        if (named && named < CP_MAJOR_LIMIT && held->sample[named])
            continue;
        int major = cp_major_of(resolver->machine, candidate);
        if (!major || major >= CP_MAJOR_LIMIT)
            continue;
        if (!held->sample[major] && cp_is_usable(resolver, candidate) &&
            can_be_chosen(resolver, candidate)) {
            held->sample[major] = candidate;
            held->count++;
        }
        has_any |= held->sample[major] == candidate;
    }
    return has_any;
}

/* Most of the loader's directories hold nothing of NVIDIA's, which one pass over their names shows.
 */
static bool is_plainly_bare(cp_machine *machine, const char *dir) {
    CP_EACH(const char, name, cp_disk_list(machine, dir)) {
        if (cp_looks_like_nvidia(name))
            return false;
    }
    return cp_disk_listing(machine, dir)->type != CP_FILE_FORBIDDEN;
}

/* A toolkit or conda prefix has one major, which its first usable component shows. Wheels and the
 * loader's places can mix them. */
static void note_place(cp_resolver *resolver, const cp_place *place, majors_held *held) {
    bool is_wheels = place->layout == CP_LAYOUT_WHEEL;
    bool is_prefix = !is_wheels && place->layout < CP_LAYOUT_LIBRARIES;
    if (is_wheels ? !has_unexplained_wheels(resolver, place, held)
                  : place->layout == CP_LAYOUT_LIBRARIES &&
                        is_plainly_bare(resolver->machine, place->root))
        return;
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *component = &cp_components[index];
        if ((component->product->flags & (CP_TOOLKIT | CP_ANY_MAJOR)) != CP_TOOLKIT)
            continue;
        if (is_prefix) {
            majors_held own = {0};
            if (!note_majors(resolver, place, component, &own))
                continue;
            for (int major = 0; major < CP_MAJOR_LIMIT; major++) {
                if (own.sample[major] && !held->sample[major]) {
                    held->sample[major] = own.sample[major];
                    held->count++;
                }
            }
            return;
        }
        if (note_majors(resolver, place, component, held) && is_wheels &&
            !has_unexplained_wheels(resolver, place, held))
            return;
    }
}

void cp_client_packages_of(cp_resolver *resolver, cp_vector *packages) {
    CP_EACH_WORD(resolver->arena, name, cp_client_packages) {
        CP_EACH(const char, site, &cp_python_of(resolver->machine)->path) {
            cp_wheels_in(resolver->machine, site, name, packages);
        }
    }
    CP_EACH(cp_package, package, packages) {
        if (!package->number)
            package->number = cp_version_parse(package->version).number[0];
    }
}

/* The client packages, which ask cupath itself, or else the frameworks. */
static cp_vector packages_with_a_major(cp_resolver *resolver) {
    cp_machine *machine = resolver->machine;
    cp_vector packages = {0};
    cp_client_packages_of(resolver, &packages);
    if (packages.count)
        return packages;
    CP_EACH(const cp_distribution, found, cp_cuda_frameworks(machine)) {
        cp_push(resolver->arena, &packages,
                CP_MAKE(resolver->arena, cp_package, found->name, found->version, found->info,
                        cp_stated_release(machine, found).number[0]));
    }
    return packages;
}

/* The major of a client package, or else the newest. */
static cp_evidence pick(cp_resolver *resolver, const majors_held *held) {
    cp_evidence evidence = {.had_rivals = held->count > 1};
    cp_vector clients = evidence.had_rivals ? packages_with_a_major(resolver) : (cp_vector){0};
    CP_EACH(const cp_package, client, &clients) {
        if (!evidence.major && client->number < CP_MAJOR_LIMIT && held->sample[client->number]) {
            evidence.major = client->number;
            evidence.client = client->name;
        }
    }
    for (int major = CP_MAJOR_LIMIT - 1; major && !evidence.major; major--)
        evidence.major = held->sample[major] ? major : 0;
    evidence.sample = held->sample[evidence.major];
    return evidence;
}

/* A process keeps its driver and GPUs, so a context asks once, and again when libcuda is loaded. */
static const char *hardware_cannot_run(cp_resolver *resolver, int major) {
    cp_machine *machine = resolver->machine;
    const char *topic = cp_module_named(machine, cp_component_named(CUPATH_LIB, "cuda")->file)
                            ? "majors of the loaded driver"
                            : "majors of the hardware";
    const char *key = cp_key_on_node(machine, cp_fill_number(resolver->arena, "#", major));
    const char *reason = cp_map_get(cp_lasting_memory(machine, topic), key);
    if (!reason && (reason = cp_may_not_run(resolver, major)) == NULL)
        reason = "";
    cp_map_add(resolver->arena, cp_lasting_memory(machine, topic), key, reason);
    return *reason ? reason : NULL;
}

/* Why this major should give way to one from a later source, or NULL. */
static const char *why_passed_over(cp_resolver *resolver, int major) {
    /* Programs for a newer CUDA have never looked for these, so they work beside leftovers. */
    enum {
        LAST_LEFTOVER = 11
    };
    cp_vector clients = major <= LAST_LEFTOVER ? packages_with_a_major(resolver) : (cp_vector){0};
    const cp_package *client = cp_at(&clients, 0);
    if (client && client->number > major)
        return cp_phrase(resolver->arena, "%s cannot use CUDA %d", client->name, major);
    return hardware_cannot_run(resolver, major);
}

static majors_held majors_in(cp_resolver *resolver, const cp_stage *stage) {
    majors_held held = {0};
    CP_EACH(const cp_place, place, &stage->places) {
        /* Of a list in CUDA_HOME, the first toolkit is the one meant. */
        if (!held.count || stage->source != CUPATH_SOURCE_CUDA_HOME)
            note_place(resolver, place, &held);
    }
    return held;
}

static cp_evidence weigh(cp_resolver *resolver) {
    cp_evidence unrunnable = {0};
    int passed_over = 0;
    const cp_stage *stage;
    for (size_t index = 0;
         (stage = cp_stage_at(resolver->machine, index, resolver->config->sources, NULL));
         index++) {
        majors_held held = majors_in(resolver, stage);
        if (held.count == 1 && stage->source == CUPATH_SOURCE_LOADED)
            return pick(resolver, &held);
        if (!held.count || stage->source == CUPATH_SOURCE_LOADED)
            continue;
        majors_held runnable = held;
        for (int major = CP_MAJOR_LIMIT - 1; major; major--) {
            if (held.sample[major] && why_passed_over(resolver, major)) {
                passed_over = passed_over ? passed_over : major;
                runnable.sample[major] = NULL;
                runnable.count--;
            }
        }
        if (runnable.count) {
            cp_evidence evidence = pick(resolver, &runnable);
            evidence.passed_over = passed_over;
            return evidence;
        }
        if (!unrunnable.major)
            unrunnable = pick(resolver, &held);
    }
    /* Nothing can run here, but compiling needs no driver. */
    return unrunnable;
}

const cp_evidence *cp_evidence_of(cp_resolver *resolver) {
    static const cp_evidence none = {0};
    if (!resolver->evidence) {
        const cp_config *config = resolver->config;
        int asked = config->cuda ? config->cuda : config->preferred_cuda;
        if (!cp_range_has_major(&config->cuda_range, asked))
            asked = 0;
        cp_evidence evidence = asked ? (cp_evidence){.major = asked} : weigh(resolver);
        resolver->evidence = cp_duplicate(resolver->arena, &evidence, sizeof evidence);
    }
    return resolver->evidence ? resolver->evidence : &none;
}

int cp_major_to_install(cp_resolver *resolver) {
    int major = cp_evidence_of(resolver)->major;
    if (major)
        return major;
    const cp_cuda_range *range = &resolver->config->cuda_range;
    cp_vector clients = packages_with_a_major(resolver);
    CP_EACH(const cp_package, client, &clients) {
        if (cp_range_has_major(range, client->number) && !cp_cannot_run(resolver, client->number))
            return client->number;
    }
    int newest = 0;
    for (major = cp_newest_major(); cp_requirements_of(major).major; major--) {
        if (!cp_range_has_major(range, major))
            continue;
        if (!cp_cannot_run(resolver, major))
            return major;
        newest = newest ? newest : major;
    }
    return newest ? newest : cp_newest_major();
}

const char *cp_evidence_text(cp_resolver *resolver) {
    const cp_evidence *evidence = cp_evidence_of(resolver);
    const cp_candidate *sample = evidence->sample;
    cp_arena *arena = resolver->arena;
    if (!sample)
        return evidence->major ? cp_phrase(arena, "%s asks for it", resolver->config->cuda_origin)
                               : "no part of a CUDA toolkit was found";
    if (sample->source == CUPATH_SOURCE_LOADED)
        return cp_phrase(arena, "%s is already loaded", sample->path);
    const char *holder = sample->source == CUPATH_SOURCE_WHEEL   ? "this environment's wheels have"
                         : sample->source == CUPATH_SOURCE_CONDA ? "the conda environment has"
                         : sample->variable ? cp_concat(arena, sample->variable, " leads to", "")
                                            : "the first toolkit that was found is";
    const char *text = cp_phrase(arena, "%s CUDA %d (%s)", holder, evidence->major, sample->path);
    if (evidence->client)
        text = cp_phrase(arena, "%s, which %s is built for", text, evidence->client);
    else if (evidence->had_rivals)
        text = cp_phrase(arena, "%s, the newest of several majors there", text);
    const char *reason =
        why_passed_over(resolver, evidence->passed_over ? evidence->passed_over : evidence->major);
    return reason ? cp_phrase(arena, "%s; %s", text, reason) : text;
}
