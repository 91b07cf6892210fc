#include "facts/compat.h"

#include "formats/elf_notes.h"

bool cp_is_in_compat_dir(cp_machine *machine, const cp_candidate *driver) {
    return strstr(cp_parent(machine->arena, cp_disk_real_path(machine, driver->path)), "compat");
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
