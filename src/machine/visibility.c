/* CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER, as the CUDA Programming Guide describes them. */
#include "catalog/hardware.h"
#include "machine/gpus.h"
#include "machine/nodes.h"

/* The GPUs in the order of CUDA's numbers. Of the first `uncertain`, any may have any place. */
typedef struct numbering {
    cp_vector gpus;
    size_t uncertain;
} numbering;

static bool is_display_card(const cp_gpu *gpu) {
    return gpu->model && cp_is_display_card(gpu->model);
}

/* By default CUDA puts the fastest GPU first, and no file gives a GPU's speed. A display card is
 * slower than the rest, whose order counts as known if no newer one comes later on the bus. */
static numbering number_gpus(cp_machine *machine, const cp_vector *present) {
    const char *order = cp_getenv(machine, "CUDA_DEVICE_ORDER");
    numbering numbered = {0};
    if (order && cp_equal(order, "PCI_BUS_ID")) {
        cp_extend(machine->arena, &numbered.gpus, *present);
        return numbered;
    }
    cp_vector display_cards = {0};
    bool is_newest_first = true;
    CP_EACH(const cp_gpu, gpu, present) {
        const cp_gpu *before = cp_at(&numbered.gpus, numbered.gpus.count - 1);
        if (!is_display_card(gpu) && before && before->architecture < gpu->architecture)
            is_newest_first = false;
        cp_push(machine->arena, is_display_card(gpu) ? &display_cards : &numbered.gpus, gpu);
    }
    numbered.uncertain = is_newest_first ? 0 : numbered.gpus.count;
    cp_extend(machine->arena, &numbered.gpus, display_cards);
    return numbered;
}

static void show(cp_arena *arena, cp_visibility *visibility, const cp_gpu *gpu) {
    CP_EACH(const cp_gpu, shown, &visibility->gpus) {
        if (shown == gpu)
            return;
    }
    cp_push(arena, &visibility->gpus, gpu);
}

/* Each of these two returns whether the entry may name a GPU. With no GPUs known, any may. */

static bool show_by_number(cp_arena *arena, cp_visibility *visibility, const numbering *numbered,
                           size_t number) {
    for (size_t index = 0; number < numbered->uncertain && index < numbered->uncertain; index++)
        show(arena, visibility, numbered->gpus.items[index]);
    show(arena, visibility, cp_at(&numbered->gpus, number));
    return number < numbered->gpus.count || !numbered->gpus.count;
}

/* The start of a UUID will do. A MIG instance's own UUID does not say which GPU it is a part of. */
static bool show_by_uuid(cp_arena *arena, cp_visibility *visibility, const numbering *numbered,
                         const char *entry) {
    bool is_instance = cp_after(entry, "MIG-") != NULL, may_match = !numbered->gpus.count;
    if (!is_instance && !cp_after(entry, "GPU-"))
        return false;
    CP_EACH(const cp_gpu, gpu, &numbered->gpus) {
        if (is_instance || !gpu->uuid || cp_after_any_case(gpu->uuid, entry)) {
            show(arena, visibility, gpu);
            may_match = true;
        }
    }
    return may_match;
}

/* The driver stops at the first entry that names no GPU, and refuses a list that repeats one. */
static void apply_list(cp_arena *arena, cp_visibility *visibility, const numbering *numbered) {
    cp_map taken = {0};
    size_t count = 0, uncertain_count = 0;
    for (const char *rest = visibility->value; *rest && !arena->fault; count++) {
        size_t length = strcspn(rest, ",");
        const char *entry = cp_trim(arena, cp_copy_n(arena, rest, length));
        rest += length + (rest[length] == ',');
        cp_version number = cp_version_parse(entry + (*entry == '+'));
        size_t index = (size_t)number.number[0];
        if (number.count ? !show_by_number(arena, visibility, numbered, index)
                         : !show_by_uuid(arena, visibility, numbered, entry)) {
            visibility->bad_entry = entry;
            break;
        }
        if (!cp_map_add(arena, &taken, entry, entry)) {
            *visibility =
                (cp_visibility){.value = visibility->value, .bad_entry = entry, .hides_all = true};
            return;
        }
        uncertain_count += number.count && index < numbered->uncertain;
    }
    visibility->hides_all = !count;
    visibility->is_order_unknown = uncertain_count && uncertain_count < numbered->uncertain;
}

static void work_out(cp_machine *machine, cp_vector *result) {
    const cp_config *config = machine->config;
    cp_vector present = {0};
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(machine)) {
        if (!gpu->is_withheld)
            cp_push(machine->arena, &present, gpu);
    }
    /* Stated GPUs are another machine's, and one may stand for several of its kind. */
    cp_visibility visibility = {
        .value = config->states_gpus ? NULL : cp_getenv_raw(machine, "CUDA_VISIBLE_DEVICES")};
    if (visibility.value) {
        numbering numbered = number_gpus(machine, &present);
        apply_list(machine->arena, &visibility, &numbered);
    } else {
        visibility.gpus = present;
    }
    cp_push(machine->arena, result, cp_duplicate(machine->arena, &visibility, sizeof visibility));
}

const cp_visibility *cp_visibility_of(cp_machine *machine) {
    static const cp_visibility none = {0};
    const cp_visibility *visibility =
        cp_at(cp_remembered_list(machine, cp_key_on_node(machine, "visible gpus"), work_out), 0);
    return visibility ? visibility : &none;
}
