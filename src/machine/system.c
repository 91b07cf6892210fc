/* The processor and the C library. */
#include "catalog/layouts.h"
#include "formats/elf.h"
#include "machine/disk.h"

const cp_processor *cp_processor_of(const cp_machine *machine) {
    return machine->config->processor ? machine->config->processor : cp_native_processor();
}

int cp_processor_level(const cp_machine *machine) {
    (void)machine;
    return cp_os_processor_level();
}

const char *cp_for_processor(cp_machine *machine, const char *patterns) {
    const cp_processor *processor = cp_processor_of(machine);
    for (const char *mark; patterns && (mark = strpbrk(patterns, "@%")) != NULL;)
        patterns = cp_concat(machine->arena,
                             cp_copy_n(machine->arena, patterns, (size_t)(mark - patterns)),
                             *mark == '@' ? processor->name : processor->target, mark + 1);
    return patterns;
}

const char *cp_glibc_dir(cp_machine *machine) {
    static const char usual[] =
        "/lib/" CP_MULTIARCH " /usr/lib/" CP_MULTIARCH " /lib64 /usr/lib64 /lib /usr/lib";
    CP_EACH_WORD(machine->arena, dir, CP_IS_WINDOWS ? NULL : cp_for_processor(machine, usual)) {
        if (cp_disk_is_file(machine, cp_join(machine->arena, dir, "libc.so.6")))
            return dir;
    }
    return NULL;
}

/* A glibc that is not running shows its release by the newest symbol version that it defines. */
static void read_glibc_version(cp_machine *machine, cp_vector *found) {
    const char *dir = cp_glibc_dir(machine), *newest = NULL;
    cp_input input;
    if (!dir || !cp_disk_open(machine, cp_join(machine->arena, dir, "libc.so.6"), &input))
        return;
    cp_binary libc;
    cp_vector versions = {0};
    cp_elf_read(&input, cp_processor_of(machine)->elf_machine, &libc);
    if (libc.form == CP_FORM_SOUND)
        cp_elf_read_versions(&input, &libc, &versions);
    cp_input_close(&input);
    CP_EACH(const char, name, &versions) {
        const char *number = cp_after(name, "GLIBC_");
        if (cp_version_compare(cp_version_parse(number), cp_version_parse(newest)) > 0)
            newest = number;
    }
    cp_push(machine->arena, found, newest);
}

const char *cp_glibc_version(cp_machine *machine) {
    const char *running = cp_os_glibc_version();
    return running ? running : cp_at(cp_remembered_list(machine, "glibc", read_glibc_version), 0);
}
