/* cupath_find_all(). */
#include "api/context.h"
#include "report/miss.h"

static void add_choice(cp_resolver *resolver, cupath_list *list, const cp_component *component) {
    cp_candidate *choice = cp_choose_for_set(resolver, cp_search_for(resolver, component));
    if (choice) {
        cupath_hit *hit = cp_hit_new(list->owner, choice);
        cp_hit_describe(resolver, hit, choice);
        cp_push(&list->owner->arena, &list->hits, hit);
    }
}

cupath_status cupath_find_all(cupath_context *context, cupath_list **list, char **error) {
    cp_resolver resolver;
    cp_call_begin(&resolver, context, list);
    cupath_list *found = cp_call_result(&resolver, sizeof *found);
    for (size_t index = 0; found && index < cp_component_count; index++)
        add_choice(&resolver, found, &cp_components[index]);
    return cp_call_end(&resolver, found, (void *)list, error);
}

const cupath_hit *cupath_list_at(const cupath_list *list, size_t index) {
    return cp_at(&list->hits, index);
}

void cupath_list_free(cupath_list *list) {
    if (list)
        cp_result_release(list->owner);
}
