#include "base/map.h"

#include "base/text.h"

#include <stdint.h>

struct cp_map_slot {
    const char *key;
    void *value;
    uint32_t hash;
};

static uint64_t mix(uint64_t hash, uint64_t word) {
    /* Letters that differ only in case differ only in this bit. */
    word |= CP_PER_OS(0U, 0x2020202020202020U);
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static uint32_t hash_of(const char *key, size_t length) {
    uint64_t hash = length, word = 0;
    for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
        memcpy(&word, key + at, sizeof word);
        hash = mix(hash, word);
    }
    if (length >= sizeof word)
        memcpy(&word, key + length - sizeof word, sizeof word);
    for (size_t at = 0; length < sizeof word && at < length; at++)
        word = word << 8 | (unsigned char)key[at];
    return (uint32_t)mix(hash, word);
}

/* The table is never more than half full, so the probe ends. */
static struct cp_map_slot *slot_for(const cp_map *map, const char *key, size_t length,
                                    uint32_t hash) {
    for (size_t index = hash;; index++) {
        struct cp_map_slot *slot = &map->slots[index & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && cp_equal_n(slot->key, key, length)))
            return slot;
    }
}

void *cp_map_get_n(const cp_map *map, const char *key, size_t length) {
    return map->count ? slot_for(map, key, length, hash_of(key, length))->value : NULL;
}

void *cp_map_get(const cp_map *map, const char *key) {
    return cp_map_get_n(map, key, strlen(key));
}

void cp_map_reserve(cp_arena *arena, cp_map *map, size_t count) {
    if (count * 2 <= map->capacity)
        return;
    cp_map grown = {.count = map->count, .capacity = 8};
    while (grown.capacity < count * 2)
        grown.capacity *= 2;
    grown.slots = cp_alloc(arena, grown.capacity * sizeof *grown.slots);
    if (!grown.slots)
        return;
    for (size_t index = 0; index < map->capacity; index++) {
        const struct cp_map_slot *slot = &map->slots[index];
        size_t place = slot->hash & (grown.capacity - 1);
        while (slot->key && grown.slots[place].key)
            place = (place + 1) & (grown.capacity - 1);
        if (slot->key)
            grown.slots[place] = *slot;
    }
    *map = grown;
}

bool cp_map_add(cp_arena *arena, cp_map *map, const char *key, const void *value) {
    cp_map_reserve(arena, map, map->count + 1);
    if ((map->count + 1) * 2 > map->capacity)
        return false;
    size_t length = strlen(key);
    uint32_t hash = hash_of(key, length);
    struct cp_map_slot *slot = slot_for(map, key, length, hash);
    if (slot->key)
        return false;
    *slot = (struct cp_map_slot){key, (void *)value, hash};
    map->count++;
    return true;
}

void cp_map_append(cp_arena *arena, cp_map *map, const char *key, const void *item) {
    cp_vector *list = cp_map_get(map, key);
    if (!list && (list = CP_NEW(arena, cp_vector)) != NULL)
        cp_map_add(arena, map, key, list);
    if (list)
        cp_push(arena, list, item);
}

cp_vector cp_map_list(const cp_map *map, const char *key) {
    const cp_vector *list = cp_map_get(map, key);
    return list ? (cp_vector){list->items, list->count, list->count} : (cp_vector){0};
}
