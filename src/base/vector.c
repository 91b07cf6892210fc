#include "base/vector.h"

#include "base/text.h"

#include <stdlib.h>

void cp_reserve(cp_arena *arena, cp_vector *vector, size_t capacity) {
    void **items = capacity > vector->capacity
                       ? (void **)cp_alloc_bytes(arena, capacity * sizeof *items)
                       : NULL;
    if (!items)
        return;
    if (vector->count)
        memcpy(items, vector->items, vector->count * sizeof *items);
    vector->items = items;
    vector->capacity = capacity;
}

void cp_push(cp_arena *arena, cp_vector *vector, const void *item) {
    if (item && vector->count == vector->capacity)
        cp_reserve(arena, vector, vector->capacity ? vector->capacity * 2 : 4);
    if (item && vector->count < vector->capacity)
        vector->items[vector->count++] = (void *)item;
}

bool cp_contains(const cp_vector *strings, const char *text) {
    CP_EACH(const char, item, strings) {
        if (strcmp(item, text) == 0)
            return true;
    }
    return false;
}

void cp_push_unique(cp_arena *arena, cp_vector *vector, const char *text) {
    if (text && !cp_contains(vector, text))
        cp_push(arena, vector, text);
}

void cp_sort(cp_vector *vector, int (*compare)(const void *, const void *)) {
    if (vector->count > 1)
        qsort(vector->items, vector->count, sizeof *vector->items, compare);
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void cp_sort_strings(cp_vector *strings) {
    cp_sort(strings, by_bytes);
}

static int highest_first(const void *a, const void *b) {
    return cp_compare_naturally(*(const char *const *)b, *(const char *const *)a);
}

void cp_sort_highest_first(cp_vector *strings) {
    cp_sort(strings, highest_first);
}

void cp_extend(cp_arena *arena, cp_vector *vector, cp_vector more) {
    if (!vector->count)
        cp_reserve(arena, vector, more.count);
    for (size_t index = 0; index < more.count; index++)
        cp_push(arena, vector, more.items[index]);
}

cp_vector cp_list_of(cp_arena *arena, const char *const *strings, size_t count) {
    cp_vector list = {0};
    for (size_t index = 0; index < count; index++)
        cp_push(arena, &list, strings[index]);
    return list;
}
