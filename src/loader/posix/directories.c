/* The places that glibc's loader knows by itself. */
#include "catalog/layouts.h"
#include "loader/loader.h"

const char cp_loader_cache_path[] = "/etc/ld.so.cache";

/* It is fixed when glibc is built, from the directory that glibc goes into. */
const char *cp_lib_token(cp_machine *machine) {
    const char *dir = cp_glibc_dir(machine);
    if (dir && cp_ends_with(dir, "-linux-gnu"))
        return cp_for_processor(machine, "lib/" CP_MULTIARCH);
    return dir ? cp_basename(cp_disk_real_path(machine, dir)) : "lib";
}

/* Debian's loader does not look in lib64, nor Red Hat's in lib. */
static void list_default_dirs(cp_machine *machine, cp_vector *dirs) {
    cp_arena *arena = machine->arena;
    const char *lib = cp_lib_token(machine);
    const char *names = strchr(lib, '/') ? cp_concat(arena, lib, " lib", "") : lib;
    CP_EACH_WORD(arena, name, names) {
        cp_push_new_dir(machine, dirs, cp_concat(arena, "/", name, ""));
        cp_push_new_dir(machine, dirs, cp_concat(arena, "/usr/", name, ""));
    }
    /* A loader that was built for another prefix, as on NixOS, looks beside its own libc. */
    const cp_module *libc = cp_module_named(machine, "libc.so.6");
    if (libc && cp_is_absolute(libc->path))
        cp_push_new_dir(machine, dirs, cp_parent(arena, libc->path));
}

const cp_vector *cp_default_dirs(cp_machine *machine) {
    return cp_remembered_list(machine, "default directories", list_default_dirs);
}

static void list_hwcaps(cp_machine *machine, cp_vector *names) {
    static const cp_version first_with_hwcaps = {2, {2, 33}};
    if (cp_version_older(cp_version_parse(cp_glibc_version(machine)), first_with_hwcaps))
        return;
    for (int level = cp_processor_level(machine); level >= 2; level--)
        cp_push(machine->arena, names, cp_format(machine->arena, "glibc-hwcaps/x86-64-v%d", level));
}

/* Best first. */
static const cp_vector *hwcaps_of(cp_machine *machine) {
    return cp_remembered_list(machine, "hwcaps", list_hwcaps);
}

cp_vector cp_with_hwcaps(cp_machine *machine, const cp_vector *dirs) {
    cp_arena *arena = machine->arena;
    cp_vector all = {0};
    CP_EACH(const char, dir, dirs) {
        if (cp_disk_is_dir(machine, cp_join(arena, dir, "glibc-hwcaps"))) {
            CP_EACH(const char, name, hwcaps_of(machine)) {
                cp_push(arena, &all, cp_join(arena, dir, name));
            }
        }
        cp_push(arena, &all, dir);
    }
    return all;
}

cp_vector cp_cached_libraries(cp_machine *machine, const char *prefix) {
    cp_arena *arena = machine->arena;
    cp_mapping mapped = cp_disk_map(machine, cp_loader_cache_path);
    cp_ldcache cache = cp_ldcache_read(mapped.bytes, (size_t)mapped.file.size,
                                       cp_processor_of(machine)->cache_flags);
    cp_vector all = {0}, plain = {0}, ranked = {0};
    cp_ldcache_find(arena, &cache, prefix, &all);
    CP_EACH(const cp_ldcache_entry, entry, &all) {
        if (!strstr(entry->path, "/glibc-hwcaps/"))
            cp_push(arena, &plain, entry);
    }
    if (plain.count == all.count)
        return plain;
    CP_EACH(const char, name, hwcaps_of(machine)) {
        CP_EACH(const cp_ldcache_entry, entry, &all) {
            if (cp_ends_with(cp_parent(arena, entry->path), name))
                cp_push(arena, &ranked, entry);
        }
    }
    CP_EACH(const cp_ldcache_entry, entry, &plain) {
        cp_push(arena, &ranked, entry);
    }
    return ranked;
}
