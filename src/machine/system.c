/* The processor and the C library. */
#include "catalog/layouts.h"
#include "formats/elf.h"
#include "machine/disk.h"

const cp_processor *cp_processor_of(const cp_machine *machine) {
    return machine->config->processor ? machine->config->processor : cp_native_processor();
}

static const cp_processor *processor_of_file(cp_machine *machine, const char *path) {
    const cp_processor *processor = NULL;
    const char *name;
    cp_input input;
    if (!cp_disk_open(machine, path, &input))
        return NULL;
    for (size_t index = 0; (processor = cp_processor_at(index)) != NULL; index++) {
        if (cp_elf_identify(&input, 0, processor->elf_machine, &name) == CP_FORM_SOUND)
            break;
    }
    cp_input_close(&input);
    return processor;
}

/* The shell comes first, since an image for cross-building has two loaders. */
const cp_processor *cp_processor_of_root(cp_machine *machine) {
    const cp_processor *found = processor_of_file(machine, "/bin/sh"), *processor;
    for (size_t index = 0; !found && (processor = cp_processor_at(index)) != NULL; index++) {
        found = processor_of_file(machine, processor->loader);
        if (!found)
            found = processor_of_file(machine, cp_concat(machine->arena, "/usr/lib/",
                                                         processor->name, "-linux-gnu/libc.so.6"));
    }
    return found;
}

int cp_processor_level(const cp_machine *machine) {
    enum {
        USUAL_LEVEL = 3
    }; /* An image does not say, and nearly every GPU's host has it. */
    if (!machine->config->root)
        return cp_os_processor_level();
    return cp_equal(cp_processor_of(machine)->name, "x86_64") ? USUAL_LEVEL : 0;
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
    if (CP_IS_WINDOWS)
        return NULL;
    CP_EACH_WORD(machine->arena, dir, cp_for_processor(machine, usual)) {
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
    const char *running = machine->config->root ? NULL : cp_os_glibc_version();
    return running ? running : cp_at(cp_remembered_list(machine, "glibc", read_glibc_version), 0);
}
