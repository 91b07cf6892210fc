#include "base/path.h"
#include "os/symbols.h"
#include "os/windows/system.h"
#include "os/windows/wide.h"

#include <psapi.h>

cp_function cp_os_function(void *library, const char *name) {
    return (cp_function)GetProcAddress(library, name);
}

static volatile LONG64 generation;
static volatile LONG is_asked, is_notified;

static void CALLBACK count_change(ULONG reason, const void *module, void *context) {
    (void)reason;
    (void)module;
    (void)context;
    InterlockedIncrement64(&generation);
}

/* LdrRegisterDllNotification() is in no import library. The module that holds this code is pinned
 * first, since the loader keeps calling it. */
static bool ask_for_notice(void) {
    typedef LONG NTAPI registrar(ULONG, void(CALLBACK *)(ULONG, const void *, void *), void *,
                                 void **);
    registrar *ask =
        (registrar *)cp_os_function(GetModuleHandleW(L"ntdll.dll"), "LdrRegisterDllNotification");
    HMODULE own;
    void *cookie;
    return ask &&
           GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN |
                                  GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                              (const wchar_t *)&generation, &own) &&
           ask(0, count_change, NULL, &cookie) == 0;
}

/* Until notice is given, every call counts as a change. So no thread waits for another here. */
uint64_t cp_os_loader_generation(void) {
    if (InterlockedOr(&is_notified, 0))
        return (uint64_t)InterlockedOr64(&generation, 0);
    uint64_t current = (uint64_t)InterlockedIncrement64(&generation);
    if (!InterlockedExchange(&is_asked, 1) && ask_for_notice()) {
        InterlockedIncrement64(&generation);
        InterlockedExchange(&is_notified, 1);
    }
    return current;
}

static DWORD module_path(void *module, wchar_t *buffer, DWORD size) {
    return GetModuleFileNameW(module, buffer, size);
}

const char *cp_os_program_path(cp_arena *arena) {
    return cp_path_from(arena, module_path, NULL);
}

/* The list can grow between two calls, and a call can fail while another thread changes it. */
static HMODULE *module_handles(cp_arena *arena, size_t *count) {
    enum {
        ATTEMPTS = 16,
        SPARE = 256 * sizeof(HMODULE)
    };
    DWORD size = SPARE, needed = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++, size = needed + SPARE) {
        HMODULE *handles = (HMODULE *)cp_alloc(arena, size);
        if (!handles)
            return NULL;
        if (K32EnumProcessModules(GetCurrentProcess(), handles, size, &needed) && needed <= size) {
            *count = needed / sizeof(HMODULE);
            return handles;
        }
    }
    cp_windows_fail(arena, "list", "the loaded libraries");
    return NULL;
}

void cp_os_modules(cp_arena *arena, cp_vector *modules) {
    size_t count = 0;
    HMODULE *handles = module_handles(arena, &count);
    for (size_t index = 0; index < count; index++) {
        const char *path = index ? cp_path_from(arena, module_path, handles[index]) : "";
        if (path)
            cp_push(arena, modules,
                    CP_MAKE(arena, cp_module, .path = path, .soname = cp_basename(path)));
    }
}

/* Windows lets nobody delete a file that is loaded. */
bool cp_os_is_replaced(cp_arena *arena, const cp_module *module) {
    (void)arena;
    (void)module;
    return false;
}

const char *cp_os_glibc_version(void) {
    return NULL;
}

/* No documented call lists them. ntdll has had this pair since Windows 8. */
const char *cp_windows_added_dirs(cp_arena *arena) {
    typedef LONG NTAPI getter(const wchar_t *, ULONG, wchar_t **, wchar_t **);
    typedef void NTAPI releaser(wchar_t *);
    HMODULE ntdll = GetModuleHandleW(L"ntdll.dll");
    getter *get = (getter *)cp_os_function(ntdll, "LdrGetDllPath");
    releaser *release = (releaser *)cp_os_function(ntdll, "RtlReleasePath");
    wchar_t *path = NULL, *unused = NULL;
    if (!get || !release || get(NULL, LOAD_LIBRARY_SEARCH_USER_DIRS, &path, &unused) != 0 || !path)
        return NULL;
    const char *list = cp_from_wide(arena, path);
    release(path);
    return list;
}

void *cp_os_load(cp_arena *arena, const char *path, unsigned flags, const char **reason) {
    HMODULE module = NULL;
    if (flags & CP_LOAD_ONLY_PIN) {
        if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, cp_widen(arena, path), &module))
            *reason = "it was unloaded meanwhile";
        return module;
    }
    /* Otherwise a bad file opens a dialog box and waits for a click. */
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    /* These flags keep the working directory, and PATH with it, away from its imports. */
    module = LoadLibraryExW(cp_wide_path(arena, path), NULL,
                            LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    DWORD error = GetLastError();
    SetThreadErrorMode(mode, NULL);
    if (module)
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                           (const wchar_t *)module, &module);
    else
        *reason = cp_windows_words(arena, error);
    return module;
}
