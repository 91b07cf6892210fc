#include "resolve/resolver.h"

void cp_resolver_begin(cp_resolver *resolver, const cp_config *config) {
    *resolver = (cp_resolver){
        .arena = &resolver->own_arena,
        .machine = &resolver->own_machine,
        .config = config,
        .own_machine = {.arena = &resolver->own_arena, .config = config},
    };
}

cupath_status cp_resolver_end(cp_resolver *resolver, char **error) {
    cupath_status status = resolver->arena->fault;
    if (error)
        *error = status ? cp_export_string(resolver->arena->fault_message) : NULL;
    cp_machine_end(resolver->machine);
    cp_arena_free(resolver->arena);
    return status;
}

static cp_search *search_in(cp_resolver *resolver, const cp_component *component,
                            unsigned sources) {
    if (!component)
        return NULL;
    const char *key = cp_concat(resolver->arena, cupath_kind_name(component->kind),
                                sources == CP_ALL_SOURCES ? " " : " some ", component->name);
    cp_search *search = cp_map_get(&resolver->searches, key);
    if (!search && (search = CP_MAKE(resolver->arena, cp_search, .component = component,
                                     .sources = sources)) != NULL)
        cp_map_add(resolver->arena, &resolver->searches, key, search);
    return search;
}

cp_search *cp_search_for(cp_resolver *resolver, const cp_component *component) {
    return search_in(resolver, component, resolver->config->sources);
}

cp_search *cp_search_everywhere(cp_resolver *resolver, const cp_component *component) {
    return search_in(resolver, component, CP_ALL_SOURCES);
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

static void search_place(cp_resolver *resolver, cp_search *search, const cp_place *place) {
    cp_query query = {search->component, search->file_name, search->arch, &search->other_arches};
    cp_vector copies = cp_scan(resolver->machine, query, place);
    if (place->root && cp_place_can_hold(place, search->component))
        cp_push(resolver->arena, &search->places, place);
    if (place->is_unreachable && !search->unreachable &&
        cp_place_can_hold(place, search->component)) {
        search->unreachable = place;
        search->found_before_unreachable = search->candidates.count;
    }
    CP_EACH(cp_candidate, copy, &copies) {
        if (!is_repeat(resolver->machine, search, copy))
            cp_push_copy(resolver->arena, &search->candidates, copy);
    }
}

static cp_candidate *advance(cp_resolver *resolver, cp_search *search, size_t index,
                             bool past_pinned) {
    while (search && index >= search->candidates.count && !resolver->arena->fault) {
        /* Stages 0 and 1 are the loaded libraries and the override. */
        if (!past_pinned && search->next_stage > CUPATH_SOURCE_OVERRIDE)
            break;
        if (!search->next_place)
            search->stage = cp_stage_at(resolver->machine, search->next_stage, search->sources,
                                        search->component);
        if (!search->stage)
            break;
        const cp_place *place = cp_at(&search->stage->places, search->next_place++);
        if (place) {
            search_place(resolver, search, place);
        } else {
            search->next_stage++;
            search->next_place = 0;
        }
    }
    return search ? cp_at(&search->candidates, index) : NULL;
}

cp_candidate *cp_candidate_at(cp_resolver *resolver, cp_search *search, size_t index) {
    return advance(resolver, search, index, true);
}

cp_candidate *cp_pinned_at(cp_resolver *resolver, cp_search *search, size_t index) {
    cp_candidate *candidate = advance(resolver, search, index, false);
    return candidate && candidate->source <= CUPATH_SOURCE_OVERRIDE ? candidate : NULL;
}

cp_candidate *cp_override_of(cp_resolver *resolver, cp_search *search) {
    cp_candidate *candidate;
    for (size_t index = 0; (candidate = cp_pinned_at(resolver, search, index)) != NULL; index++) {
        if (candidate->source == CUPATH_SOURCE_OVERRIDE)
            break;
    }
    return candidate;
}

cp_resolver *cp_resolver_within(cp_resolver *outer, const cp_config *config) {
    cp_resolver *inner = CP_NEW(outer->arena, cp_resolver);
    if (inner) {
        cp_resolver_begin(inner, config);
        inner->arena = inner->machine->arena = outer->arena;
    }
    return inner;
}
