#include "base/text.h"
#include "os/host.h"
#include "os/windows/system.h"
#include "os/windows/wide.h"

#include <stdio.h>

/* An elevated program gets its environment from whoever approved it, never from a caller. */
bool cp_os_is_privileged(void) {
    return false;
}

const char *const *cp_os_environment(cp_arena *arena) {
    static const char *const nothing[] = {NULL};
    wchar_t *block = GetEnvironmentStringsW();
    if (!block) {
        cp_windows_fail(arena, "read", "the environment");
        return nothing;
    }
    cp_vector entries = {0};
    for (const wchar_t *entry = block; *entry; entry += wcslen(entry) + 1) {
        /* Entries that start with `=` hold each drive's working directory. */
        if (*entry != L'=')
            cp_push(arena, &entries, cp_from_wide(arena, entry));
    }
    FreeEnvironmentStringsW(block);
    const char **list = (const char **)cp_alloc(arena, (entries.count + 1) * sizeof *list);
    for (size_t index = 0; list && index < entries.count; index++)
        list[index] = entries.items[index];
    return list ? list : nothing;
}

static DWORD working_dir(void *unused, wchar_t *buffer, DWORD size) {
    (void)unused;
    return GetCurrentDirectoryW(size, buffer);
}

const char *cp_os_working_dir(cp_arena *arena) {
    return cp_path_from(arena, working_dir, NULL);
}

static DWORD system_dir(void *unused, wchar_t *buffer, DWORD size) {
    (void)unused;
    return GetSystemDirectoryW(buffer, size);
}

const char *cp_windows_system_dir(cp_arena *arena) {
    return cp_path_from(arena, system_dir, NULL);
}

const char *cp_windows_setting(cp_arena *arena, const char *key, const char *name) {
    wchar_t value[512];
    DWORD size = sizeof value;
    return RegGetValueW(HKEY_LOCAL_MACHINE, cp_widen(arena, key), cp_widen(arena, name),
                        RRF_RT_REG_SZ, NULL, value, &size) == ERROR_SUCCESS
               ? cp_from_wide(arena, value)
               : NULL;
}

const char *cp_os_host_name(cp_arena *arena) {
    wchar_t name[256];
    DWORD size = CP_COUNT(name);
    return GetComputerNameExW(ComputerNameDnsHostname, name, &size) && size
               ? cp_from_wide(arena, name)
               : "localhost";
}

int cp_os_processor_level(void) {
    return 0;
}

int64_t cp_os_ticks_ms(void) {
    return (int64_t)GetTickCount64();
}

void cp_os_write_debug(const char *line) {
    (void)fprintf(stderr, "cupath: %s\n", line);
}

static SRWLOCK shared_state = SRWLOCK_INIT;

void cp_os_lock(void) {
    AcquireSRWLockExclusive(&shared_state);
}

void cp_os_unlock(void) {
    ReleaseSRWLockExclusive(&shared_state);
}
