#include "facts/compat.h"

#include "formats/elf_notes.h"

bool cp_is_named_for_compat(cp_arena *arena, const char *dir) {
    CP_EACH_FIELD(arena, word, cp_basename(dir), "-_.0123456789") {
        if (cp_equal(word, "compat"))
            return true;
    }
    return false;
}

bool cp_is_in_compat_dir(cp_machine *machine, const cp_candidate *driver) {
    cp_arena *arena = machine->arena;
    const char *dir = cp_parent(arena, cp_disk_real_path(machine, driver->path));
    return cp_is_named_for_compat(arena, dir) ||
           cp_is_named_for_compat(arena, cp_parent(arena, dir));
}

cp_vector cp_served_branches(cp_machine *machine, const cp_candidate *driver) {
    const cp_binary *binary = cp_binary_of(machine, driver);
    cp_vector branches = {0};
    cp_input input;
    if (binary->elf && cp_disk_open(machine, driver->file, &input)) {
        branches = cp_elf_served_branches(&input, binary);
        cp_input_close(&input);
    }
    return branches;
}

cp_version cp_noted_release(cp_machine *machine, const cp_candidate *driver) {
    const cp_binary *binary = cp_binary_of(machine, driver);
    cp_version release = {0};
    cp_input input;
    if (binary->elf && cp_disk_open(machine, driver->file, &input)) {
        release = cp_elf_driver_release(&input, binary);
        cp_input_close(&input);
    }
    return release;
}
