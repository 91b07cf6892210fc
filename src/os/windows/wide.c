#include "os/windows/wide.h"

#include "base/message.h"
#include "base/path.h"

const wchar_t *cp_widen(cp_arena *arena, const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = cp_alloc(arena, (size_t)count * sizeof *wide);
    return wide && MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count) ? wide : L"";
}

const char *cp_from_wide(cp_arena *arena, const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = cp_alloc_bytes(arena, (size_t)size);
    return narrow && WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL) ? narrow
                                                                                         : "";
}

const char *cp_path_from(cp_arena *arena, cp_path_call *call, void *subject) {
    enum {
        LONGEST_PATH = 1 << 15
    };
    wchar_t usual[MAX_PATH], *buffer = usual;
    DWORD size = MAX_PATH, length = call(subject, buffer, size);
    if (length >= size && (buffer = cp_alloc(arena, LONGEST_PATH * sizeof *buffer)) != NULL)
        length = call(subject, buffer, size = LONGEST_PATH);
    return length && length < size ? cp_normalize(arena, cp_from_wide(arena, buffer)) : NULL;
}

static DWORD full_path(void *path, wchar_t *buffer, DWORD size) {
    return GetFullPathNameW(path, size, buffer, NULL);
}

const wchar_t *cp_wide_path(cp_arena *arena, const char *path) {
    enum {
        LONGEST_PLAIN = MAX_PATH - 13 /* CreateDirectoryW() leaves room for an 8.3 name. */
    };
    if (arena->fault || !cp_is_absolute(path))
        return L"";
    path = cp_portable_path(arena, path);
    const wchar_t *plain = cp_widen(arena, cp_native_path(arena, path));
    if (wcslen(plain) <= LONGEST_PLAIN)
        return plain;
    /* Behind the prefix, Windows no longer resolves `.` and `..`. */
    path = cp_path_from(arena, full_path, (void *)plain);
    if (!path)
        return L"";
    path = *path == '/' ? cp_concat(arena, "//?/UNC", path + 1, "")
                        : cp_concat(arena, "//?/", path, "");
    return cp_widen(arena, cp_native_path(arena, path));
}

HANDLE cp_open_entry(cp_arena *arena, const char *path, DWORD access, DWORD flags) {
    return CreateFileW(cp_wide_path(arena, path), access,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

const char *cp_windows_words(cp_arena *arena, DWORD error) {
    wchar_t words[512];
    if (!FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                            FORMAT_MESSAGE_MAX_WIDTH_MASK,
                        NULL, error, 0, words, CP_COUNT(words), NULL))
        return cp_format(arena, "error %lu", error);
    const char *text = cp_trim(arena, cp_from_wide(arena, words));
    return cp_format(arena, "%.*s (error %lu)", (int)strlen(text) - cp_ends_with(text, "."), text,
                     error);
}

void cp_windows_fail(cp_arena *arena, const char *action, const char *path) {
    DWORD error = GetLastError();
    bool lacks_memory = error == ERROR_NOT_ENOUGH_MEMORY || error == ERROR_OUTOFMEMORY;
    cp_fail(arena, lacks_memory ? CUPATH_NO_MEMORY : CUPATH_IO_ERROR,
            cp_phrase(arena, "cannot %s %s: %s", action, path, cp_windows_words(arena, error)));
}

/* An entry of PATH can lead nowhere in dozens of ways (an empty drive, a server that is gone, a
 * character that no name may hold), so it is the faults that are listed. */
cp_file_type cp_windows_absence(cp_arena *arena, const char *action, const char *path) {
    switch (GetLastError()) {
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED:
    case ERROR_LOGON_FAILURE:
    case ERROR_SHARING_VIOLATION:
        return CP_FILE_FORBIDDEN;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_NOT_ENOUGH_QUOTA:
    case ERROR_NO_SYSTEM_RESOURCES:
    case ERROR_TOO_MANY_OPEN_FILES:
    case ERROR_CRC:
    case ERROR_READ_FAULT:
    case ERROR_IO_DEVICE:
    case ERROR_FILE_CORRUPT:
    case ERROR_DISK_CORRUPT:
    case ERROR_UNEXP_NET_ERR:
        cp_windows_fail(arena, action, path);
        return CP_FILE_ABSENT;
    default:
        return CP_FILE_ABSENT;
    }
}

int64_t cp_windows_time(FILETIME time) {
    const uint64_t ticks_to_1970 = 116444736000000000U;
    return (int64_t)((((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) - ticks_to_1970) *
                     100);
}
