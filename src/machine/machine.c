#include "machine/machine.h"

void cp_machine_end(cp_machine *machine) {
    if (machine->mapping.bytes)
        cp_os_unmap(machine->mapping.bytes, machine->mapping.file.size);
    machine->mapping = (cp_mapping){0};
}

void cp_poll_interrupt(cp_machine *machine) {
    enum {
        INTERVAL_MS = 20
    };
    const cp_config *config = machine->config;
    if (!config->should_stop || machine->arena->fault)
        return;
    int64_t now = cp_os_ticks_ms();
    if (now <= machine->next_poll_ms)
        return;
    if (machine->next_poll_ms && config->should_stop(config->should_stop_data))
        cp_fail(machine->arena, CUPATH_INTERRUPTED, "interrupted");
    machine->next_poll_ms = now + INTERVAL_MS;
}

static void *remembered(cp_machine *machine, const char *topic) {
    size_t index = (uintptr_t)topic * 0x9E3779B9U >> 16 & (CP_COUNT(machine->recent) - 1);
    if (machine->recent[index].topic != topic || !machine->recent[index].value) {
        machine->recent[index].topic = topic;
        machine->recent[index].value = cp_map_get(&machine->memory, topic);
    }
    return machine->recent[index].value;
}

static cp_map *add_table(cp_machine *machine, cp_map *memory, const char *topic) {
    cp_map *table = CP_NEW(machine->arena, cp_map);
    if (table && cp_map_add(machine->arena, memory, topic, table))
        return table;
    /* Out of memory: every topic finds an empty table. */
    machine->spare = (cp_map){0};
    return &machine->spare;
}

cp_map *cp_memory(cp_machine *machine, const char *topic) {
    cp_map *table = remembered(machine, topic);
    return table ? table : add_table(machine, &machine->memory, topic);
}

cp_map *cp_lasting_memory(cp_machine *machine, const char *topic) {
    cp_map *memory = machine->lasting ? &machine->lasting->memory : &machine->memory;
    cp_map *table = cp_map_get(memory, topic);
    return table ? table : add_table(machine, memory, topic);
}

const cp_vector *cp_remembered_list(cp_machine *machine, const char *topic,
                                    void (*fill)(cp_machine *, cp_vector *)) {
    static const cp_vector none = {0};
    cp_vector *list = remembered(machine, topic);
    if (!list && (list = CP_NEW(machine->arena, cp_vector)) != NULL) {
        fill(machine, list);
        cp_map_add(machine->arena, &machine->memory, topic, list);
    }
    return list ? list : &none;
}

const cp_map *cp_remembered_map(cp_machine *machine, const char *topic,
                                void (*fill)(cp_machine *, cp_map *)) {
    if (!remembered(machine, topic)) {
        cp_map table = {0};
        fill(machine, &table);
        *cp_memory(machine, topic) = table;
    }
    return cp_memory(machine, topic);
}

const char *cp_cuda_asked_for(cp_arena *arena, const cp_config *config) {
    return config->cuda && !config->cuda_range.least.count ? cp_format(arena, "%d", config->cuda)
                                                           : config->cuda_range.text;
}

const char *cp_sources_text(cp_arena *arena, unsigned sources) {
    cp_vector names = {0};
    for (cupath_source source = 0; cupath_source_name(source); source++)
        cp_push(arena, &names, sources & 1U << source ? cupath_source_name(source) : NULL);
    return cp_join_all(arena, &names, ",");
}
