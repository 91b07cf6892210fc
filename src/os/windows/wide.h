/* The boundary to Windows' wide-character calls, and what their failures mean. */
#ifndef CP_WINDOWS_WIDE_H
#define CP_WINDOWS_WIDE_H

#include "os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Both give an empty string after a fault. */
const wchar_t *cp_widen(cp_arena *arena, const char *text);
const char *cp_from_wide(cp_arena *arena, const wchar_t *text);

/* A path of any length as Windows takes it. Empty, so that the call fails, unless it is absolute.
 */
const wchar_t *cp_wide_path(cp_arena *arena, const char *path);

/* The path that a call such as GetCurrentDirectoryW() gives, or NULL. */
typedef DWORD cp_path_call(void *subject, wchar_t *buffer, DWORD size);
const char *cp_path_from(cp_arena *arena, cp_path_call *call, void *subject);

/* Opens any sort of entry without keeping others from it. `flags` are CreateFileW()'s. */
HANDLE cp_open_entry(cp_arena *arena, const char *path, DWORD access, DWORD flags);

const char *cp_windows_words(cp_arena *arena, DWORD error);

/* Records the last error as the arena's fault: "cannot ACTION PATH: REASON". */
void cp_windows_fail(cp_arena *arena, const char *action, const char *path);

/* Reads the last error as a statement about the file. Where it is about the system, that is a
 * fault. */
cp_file_type cp_windows_absence(cp_arena *arena, const char *action, const char *path);

static inline HANDLE cp_handle_of(const cp_file *file) {
    return (HANDLE)file->handle; /* NOLINT(performance-no-int-to-ptr) */
}

/* A FILETIME as nanoseconds since 1970. */
int64_t cp_windows_time(FILETIME time);

#endif
