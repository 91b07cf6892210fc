/* Puts a damaged package back as it was. */
#include "fix/toolchain.h"
#include "formats/records.h"

const cp_fix *cp_fix_reinstall_wheel(cp_machine *machine, const cp_package *wheel) {
    cp_arena *arena = machine->arena;
    const char *pin = cp_concat(arena, wheel->name, "==", wheel->version);
    return cp_fix_pip(machine, cp_parent(arena, wheel->record), CP_INSTALL,
                      "--force-reinstall --no-deps", CP_LIST(arena, pin));
}

/* The name, less `suffix`, of the record in `dir` of an NVIDIA package that has `text` in it. */
static const char *record_with(cp_machine *machine, const char *dir, const char *suffix,
                               const char *text) {
    cp_arena *arena = machine->arena;
    CP_EACH(const char, name, cp_disk_list(machine, dir)) {
        const char *stem = cp_after(name, "lib") ? name + 3 : name;
        if (!cp_ends_with(name, suffix) || (!cp_after(stem, "cu") && *stem != 'n'))
            continue;
        const char *record = cp_disk_text(machine, cp_join(arena, dir, name), CP_LARGEST_RECORD);
        if (record && strstr(record, text))
            return cp_copy_n(arena, name, strlen(name) - strlen(suffix));
    }
    return NULL;
}

static const cp_fix *reinstall_conda_package(cp_machine *machine, const char *prefix,
                                             const char *file) {
    cp_arena *arena = machine->arena;
    const char *relative = cp_after(file, cp_concat(arena, prefix, "/", ""));
    char *spec = relative ? (char *)record_with(machine, cp_join(arena, prefix, "conda-meta"),
                                                ".json", cp_concat(arena, "\"", relative, "\""))
                          : NULL;
    /* NAME-VERSION-BUILD becomes NAME=VERSION=BUILD. */
    for (int field = 0; spec && field < 2; field++) {
        char *dash = strrchr(spec, '-');
        if (dash)
            *dash = '=';
    }
    return spec ? cp_fix_conda(machine, prefix, "--force-reinstall", CP_LIST(arena, spec)) : NULL;
}

static const cp_fix *reinstall_deb(cp_machine *machine, const char *file) {
    cp_arena *arena = machine->arena;
    const char *real = cp_disk_real_path(machine, cp_parent(arena, file));
    const char *line = cp_concat(arena, "\n", cp_join(arena, real, cp_basename(file)), "\n");
    const char *name = record_with(machine, "/var/lib/dpkg/info", ".list", line);
    return name ? cp_fix_system_package(machine, "--reinstall", name, NULL) : NULL;
}

const cp_fix *cp_fix_reinstall(cp_machine *machine, const cp_candidate *candidate) {
    /* The package is whole, and the view is from before its upgrade. */
    const cp_fix *remake = cp_disk_is_file(machine, candidate->file)
                               ? NULL
                               : cp_fix_remake_view(machine, candidate->file);
    if (remake)
        return remake;
    const cp_candidate *whole = candidate->whole ? candidate->whole : candidate;
    const cp_package *wheel = cp_wheel_of(machine, whole);
    if (wheel)
        return cp_fix_reinstall_wheel(machine, wheel);
    const char *file = cp_disk_link_target(machine, candidate->file);
    const char *prefix = cp_conda_prefix_of(machine, whole);
    return prefix ? reinstall_conda_package(machine, prefix, file) : reinstall_deb(machine, file);
}
