/* A growing sequence of pointers in an arena. All zeros is empty. */
#ifndef CP_VECTOR_H
#define CP_VECTOR_H

#include "base/arena.h"

typedef struct cp_vector {
    void **items;
    size_t count, capacity;
} cp_vector;

void cp_reserve(cp_arena *arena, cp_vector *vector, size_t capacity);

/* Ignores NULL, so a failed allocation can be passed straight in. */
void cp_push(cp_arena *arena, cp_vector *vector, const void *item);

bool cp_contains(const cp_vector *strings, const char *text);

/* Appends `text` unless an equal string is there already. */
void cp_push_unique(cp_arena *arena, cp_vector *vector, const char *text);

/* Appends all of `more`. */
void cp_extend(cp_arena *arena, cp_vector *vector, cp_vector more);
/* A vector of these strings, less any that are NULL. */
#define CP_LIST(arena, ...)                                                                        \
    cp_list_of((arena), (const char *[]){__VA_ARGS__},                                             \
               sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))
cp_vector cp_list_of(cp_arena *arena, const char *const *strings, size_t count);

/* NULL past the end. */
static inline void *cp_at(const cp_vector *vector, size_t index) {
    return index < vector->count ? vector->items[index] : NULL;
}

/* Sorts the items. `compare` gets pointers to two items, as from qsort(). */
void cp_sort(cp_vector *vector, int (*compare)(const void *, const void *));

/* By their bytes. */
void cp_sort_strings(cp_vector *strings);
/* By cp_compare_naturally(), backwards. */
void cp_sort_highest_first(cp_vector *strings);

/* Runs the next statement with `item` set to each item, including any that it appends. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `type` and `item` form a declaration. */
#define CP_EACH(type, item, vector)                                                                \
    for (const cp_vector *item##_all = (vector); item##_all; item##_all = NULL)                    \
        for (size_t item##_index = 0; item##_all; item##_all = NULL)                               \
            for (type * item; (item = cp_at(item##_all, item##_index)) != NULL; item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
