#include "resolve/survey.h"

void cp_survey_begin(cp_survey *survey, const cp_config *config) {
    *survey = (cp_survey){
        .arena = &survey->own_arena,
        .machine = &survey->own_machine,
        .config = config,
        .own_machine = {.arena = &survey->own_arena, .config = config},
    };
}

cupath_status cp_survey_end(cp_survey *survey, char **error) {
    cupath_status status = survey->arena->fault;
    if (error)
        *error = status ? cp_export_string(survey->arena->fault_message) : NULL;
    cp_machine_end(survey->machine);
    cp_arena_free(survey->arena);
    return status;
}

static cp_search *search_in(cp_survey *survey, const cp_component *component, unsigned sources) {
    if (!component)
        return NULL;
    const char *key = cp_concat(survey->arena, cupath_kind_name(component->kind),
                                sources == CP_ALL_SOURCES ? " " : " some ", component->name);
    cp_search *search = cp_map_get(&survey->searches, key);
    if (!search && (search = CP_MAKE(survey->arena, cp_search, .component = component,
                                     .sources = sources)) != NULL)
        cp_map_add(survey->arena, &survey->searches, key, search);
    return search;
}

cp_search *cp_search_for(cp_survey *survey, const cp_component *component) {
    return search_in(survey, component, survey->config->sources);
}

cp_search *cp_search_everywhere(cp_survey *survey, const cp_component *component) {
    return search_in(survey, component, CP_ALL_SOURCES);
}

/* The sources that cupath guesses at often reach one directory by several paths. */
static bool is_repeat(cp_machine *machine, const cp_search *search, const cp_candidate *copy) {
    CP_EACH(const cp_candidate, earlier, &search->candidates) {
        if (earlier->source <= CUPATH_SOURCE_OVERRIDE ||
            !cp_disk_is_same(machine, earlier->file, copy->file))
            continue;
        const char *dir = cp_parent(machine->arena, copy->file);
        const char *earlier_dir = cp_parent(machine->arena, earlier->file);
        if (cp_equal(dir, earlier_dir) ||
            (copy->source >= CUPATH_SOURCE_SYSTEM && cp_disk_is_same(machine, dir, earlier_dir)))
            return true;
    }
    return false;
}

static void search_place(cp_survey *survey, cp_search *search, const cp_place *place) {
    cp_query query = {search->component, search->file_name, search->arch, &search->other_arches};
    cp_vector copies = cp_scan(survey->machine, query, place);
    if (place->root && cp_place_can_hold(place, search->component))
        cp_push(survey->arena, &search->places, place);
    CP_EACH(cp_candidate, copy, &copies) {
        if (!is_repeat(survey->machine, search, copy))
            cp_push_copy(survey->arena, &search->candidates, copy);
    }
}

static cp_candidate *advance(cp_survey *survey, cp_search *search, size_t index, bool past_pinned) {
    while (search && index >= search->candidates.count && !survey->arena->fault) {
        /* Stages 0 and 1 are the loaded libraries and the override. */
        if (!past_pinned && search->next_stage > CUPATH_SOURCE_OVERRIDE)
            break;
        const cp_stage *stage =
            cp_stage_at(survey->machine, search->next_stage, search->sources, search->component);
        if (!stage)
            break;
        const cp_place *place = cp_at(&stage->places, search->next_place++);
        if (place) {
            search_place(survey, search, place);
        } else {
            search->next_stage++;
            search->next_place = 0;
        }
    }
    return search ? cp_at(&search->candidates, index) : NULL;
}

cp_candidate *cp_candidate_at(cp_survey *survey, cp_search *search, size_t index) {
    return advance(survey, search, index, true);
}

cp_candidate *cp_pinned_at(cp_survey *survey, cp_search *search, size_t index) {
    cp_candidate *candidate = advance(survey, search, index, false);
    return candidate && candidate->source <= CUPATH_SOURCE_OVERRIDE ? candidate : NULL;
}

cp_survey *cp_survey_within(cp_survey *outer, const cp_config *config) {
    cp_survey *inner = CP_NEW(outer->arena, cp_survey);
    if (inner) {
        cp_survey_begin(inner, config);
        inner->arena = inner->machine->arena = outer->arena;
    }
    return inner;
}

void cp_survey_leave(cp_survey *inner) {
    inner->arena = inner->machine->arena = &inner->own_arena;
    cp_survey_end(inner, NULL);
}
