/* A hash table from strings to pointers in an arena. All zeros is empty. */
#ifndef CP_MAP_H
#define CP_MAP_H

#include "base/vector.h"

typedef struct cp_map {
    struct cp_map_slot *slots;
    size_t count, capacity;
} cp_map;

/* The value stored under the first `length` bytes of `key`, or NULL. */
void *cp_map_get_n(const cp_map *map, const char *key, size_t length);
void *cp_map_get(const cp_map *map, const char *key);

/* Keeps `key` itself, not a copy. Returns false if the key was there; its value then stays. */
bool cp_map_add(cp_arena *arena, cp_map *map, const char *key, const void *value);

/* For a map whose values are lists: appends to the list under `key`, and gives that list. Pushing
 * onto what was given leaves the map's own list as it is. */
void cp_map_append(cp_arena *arena, cp_map *map, const char *key, const void *item);
cp_vector cp_map_list(const cp_map *map, const char *key);

/* Makes room for `count` keys at once. */
void cp_map_reserve(cp_arena *arena, cp_map *map, size_t count);

#endif
