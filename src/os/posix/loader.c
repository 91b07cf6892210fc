#include "base/path.h"
#include "os/os.h"
#include "os/posix/locks.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#endif

static void walk_modules(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data) {
    cp_posix_hold_fork();
    dl_iterate_phdr(visit, data);
    cp_posix_release_fork();
}

static int read_generation(struct dl_phdr_info *module, size_t size, void *generation) {
    (void)size;
    *(uint64_t *)generation = module->dlpi_adds + module->dlpi_subs;
    return 1;
}

uint64_t cp_os_loader_generation(void) {
    uint64_t generation = 0;
    walk_modules(read_generation, &generation);
    return generation;
}

/* The string that a mapped module's dynamic section holds under `tag`, or NULL. */
static const char *dynamic_string(const struct dl_phdr_info *module, ElfW(Sxword) tag) {
    for (size_t index = 0; index < module->dlpi_phnum; index++) {
        if (module->dlpi_phdr[index].p_type != PT_DYNAMIC)
            continue;
        ElfW(Addr) strings = 0;
        const ElfW(Dyn) *wanted = NULL;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers. */
        const ElfW(Dyn) *entry = (void *)(module->dlpi_addr + module->dlpi_phdr[index].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag == DT_STRTAB)
                strings = entry->d_un.d_ptr;
            if (entry->d_tag == tag)
                wanted = entry;
        }
        if (!strings || !wanted)
            return NULL;
        /* glibc relocates this entry only where the section is writable; musl never does. */
        if (strings < module->dlpi_addr)
            strings += module->dlpi_addr;
        return (const char *)(strings + wanted->d_un.d_val); /* NOLINT(performance-no-int-to-ptr) */
    }
    return NULL;
}

typedef struct module_walk {
    cp_arena *arena;
    cp_vector *modules;
} module_walk;

static int copy_module(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    module_walk *walk = data;
    cp_module *module = CP_NEW(walk->arena, cp_module);
    if (!module)
        return 1;
    const char *soname = dynamic_string(info, DT_SONAME);
    if (walk->modules->count == 0) {
        module->path = "";
        module->rpath = cp_copy(walk->arena, dynamic_string(info, DT_RPATH));
        module->runpath = cp_copy(walk->arena, dynamic_string(info, DT_RUNPATH));
    } else {
        module->path = cp_copy(walk->arena, info->dlpi_name);
    }
    module->soname = soname ? cp_copy(walk->arena, soname) : cp_basename(module->path);
    module->address = (uintptr_t)info->dlpi_phdr;
    cp_push(walk->arena, walk->modules, module);
    return 0;
}

void cp_os_modules(cp_arena *arena, cp_vector *modules) {
    walk_modules(copy_module, &(module_walk){arena, modules});
}

/* See proc_pid_maps(5). Without /proc there is no telling. */
bool cp_os_is_replaced(cp_arena *arena, const cp_module *module) {
    FILE *maps = arena->fault ? NULL : fopen("/proc/self/maps", "re");
    char line[PATH_MAX + 128], *rest = line;
    bool is_replaced = false;
    while (maps && fgets(line, sizeof line, maps)) {
        if (strtoull(line, &rest, 16) <= module->address && *rest == '-' &&
            module->address < strtoull(rest + 1, NULL, 16)) {
            /* NFS renames a file that is still in use, where others delete it. */
            is_replaced = cp_ends_with(line, " (deleted)\n") || cp_after(cp_basename(line), ".nfs");
            break;
        }
    }
    if (maps)
        fclose(maps);
    return is_replaced;
}

const char *cp_os_glibc_version(void) {
#ifdef __GLIBC__
    /* A static program has no loader, and its glibc is that of the machine that built it. */
    return getauxval(AT_BASE) ? gnu_get_libc_version() : NULL;
#else
    return NULL;
#endif
}

void *cp_os_load(cp_arena *arena, const char *path, unsigned flags, const char **reason) {
    /* Pinning leaves the scope and binding that the library's owner chose as they are. */
    int mode = flags & CP_LOAD_ONLY_PIN  ? RTLD_LAZY | RTLD_NOLOAD
               : flags & CP_LOAD_PRIVATE ? RTLD_NOW | RTLD_LOCAL
                                         : RTLD_NOW | RTLD_GLOBAL;
#ifdef RTLD_DEEPBIND
    if (flags & CP_LOAD_DEEPBIND)
        mode |= RTLD_DEEPBIND;
#endif
    void *handle = dlopen(path, mode | RTLD_NODELETE);
    if (!handle) {
        const char *error = dlerror(); /* NOLINT(concurrency-mt-unsafe): it is per thread. */
        *reason = error ? cp_copy(arena, error) : "it was unloaded meanwhile";
    }
    return handle;
}
