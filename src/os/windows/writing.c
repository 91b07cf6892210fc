#include "os/writing.h"

#include "base/message.h"
#include "base/path.h"
#include "os/windows/wide.h"

#include <aclapi.h>

const char cp_os_default_path[] = "";

static bool is_this_user(PSID owner) {
    union {
        TOKEN_USER token;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    HANDLE token;
    DWORD size;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    bool is_known = GetTokenInformation(token, TokenUser, &user, sizeof user, &size);
    CloseHandle(token);
    return is_known && EqualSid(owner, user.token.User.Sid);
}

/* What an administrator makes belongs to the group, so that is as good as the user's own. FAT and
 * some shares keep no owners. */
cp_owner cp_os_owner(cp_arena *arena, const char *path) {
    HANDLE entry = cp_open_entry(arena, path, READ_CONTROL, FILE_FLAG_OPEN_REPARSE_POINT);
    if (entry == INVALID_HANDLE_VALUE)
        return cp_windows_absence(arena, "examine", path) == CP_FILE_FORBIDDEN ? CP_OWNER_OTHER
                                                                               : CP_OWNER_NONE;
    PSID sid = NULL;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    GetSecurityInfo(entry, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &sid, NULL, NULL, NULL,
                    &descriptor);
    cp_owner owner = !sid || is_this_user(sid) || IsWellKnownSid(sid, WinBuiltinAdministratorsSid)
                         ? CP_OWNER_USER
                     : IsWellKnownSid(sid, WinLocalSystemSid) ? CP_OWNER_SYSTEM
                                                              : CP_OWNER_OTHER;
    LocalFree(descriptor);
    CloseHandle(entry);
    return owner;
}

static DWORD temporary_dir(void *unused, wchar_t *buffer, DWORD size) {
    (void)unused;
    return GetTempPathW(size, buffer);
}

cp_vector cp_os_fallback_caches(cp_arena *arena) {
    const char *dir = cp_path_from(arena, temporary_dir, NULL);
    return CP_LIST(arena, dir ? cp_join(arena, dir, "cupath") : NULL);
}

bool cp_os_make_dir(cp_arena *arena, const char *path, bool is_private) {
    (void)is_private;
    if (CreateDirectoryW(cp_wide_path(arena, path), NULL))
        return true;
    if (GetLastError() != ERROR_ALREADY_EXISTS)
        cp_windows_fail(arena, "create", path);
    return false;
}

/* A new directory inherits its parent's rights, and a profile is closed to other users. */
void cp_os_make_private(cp_arena *arena, const char *path) {
    (void)arena;
    (void)path;
}

bool cp_os_allows_code(const char *dir) {
    (void)dir;
    return true;
}

/* A hard link needs no privilege, but the same volume and the right to change the file. */
bool cp_os_make_link(cp_arena *arena, const char *path, const char *target) {
    enum {
        ALLOW_UNPRIVILEGED = 2
    };
    const wchar_t *link = cp_wide_path(arena, path), *file = cp_wide_path(arena, target);
    if (CreateHardLinkW(link, file, NULL))
        return true;
    DWORD error = GetLastError();
    /* Wine reports success here without making anything, so the disk decides. */
    if (error != ERROR_ALREADY_EXISTS)
        CreateSymbolicLinkW(link, file, ALLOW_UNPRIVILEGED);
    if (GetFileAttributesW(link) == INVALID_FILE_ATTRIBUTES)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena,
                          "cannot link %s to %s: %s. A hard link needs both on one NTFS drive and "
                          "the right to change the file; a symbolic link needs Developer Mode or "
                          "an administrator",
                          path, target, cp_windows_words(arena, error)));
    return error != ERROR_ALREADY_EXISTS && !arena->fault;
}

static HANDLE open_to_write(cp_arena *arena, const char *path) {
    HANDLE file = CreateFileW(cp_wide_path(arena, path), GENERIC_READ | GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (file == INVALID_HANDLE_VALUE)
        cp_windows_fail(arena, "write", path);
    return file;
}

bool cp_os_create(cp_arena *arena, const char *path, cp_file *file) {
    HANDLE handle = CreateFileW(cp_wide_path(arena, path), GENERIC_WRITE,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (handle == INVALID_HANDLE_VALUE && GetLastError() != ERROR_FILE_EXISTS)
        cp_windows_fail(arena, "create", path);
    *file = (cp_file){.path = path, .handle = (intptr_t)handle};
    return handle != INVALID_HANDLE_VALUE;
}

void cp_os_append(cp_arena *arena, const cp_file *file, const void *bytes, size_t size) {
    DWORD done;
    if (!arena->fault && !WriteFile(cp_handle_of(file), bytes, (DWORD)size, &done, NULL))
        cp_windows_fail(arena, "write", file->path);
}

void cp_os_finish(cp_arena *arena, cp_file *file) {
    (void)arena;
    cp_os_close(file);
}

void cp_os_write_file(cp_arena *arena, const char *path, const void *bytes, size_t size) {
    cp_file file = {.path = path, .handle = (intptr_t)open_to_write(arena, path)};
    if (file.handle == -1)
        return;
    cp_os_append(arena, &file, bytes, size);
    if (!arena->fault && !SetEndOfFile(cp_handle_of(&file)))
        cp_windows_fail(arena, "write", path);
    cp_os_finish(arena, &file);
}

void cp_os_replace(cp_arena *arena, const char *from, const char *to) {
    if (!MoveFileExW(cp_wide_path(arena, from), cp_wide_path(arena, to), MOVEFILE_REPLACE_EXISTING))
        cp_windows_fail(arena, "replace", to);
}

bool cp_os_remove(const char *path) {
    cp_arena arena = {0};
    const wchar_t *wide = cp_wide_path(&arena, path);
    bool is_gone =
        DeleteFileW(wide) || GetLastError() == ERROR_FILE_NOT_FOUND || RemoveDirectoryW(wide);
    cp_arena_free(&arena);
    return is_gone;
}

bool cp_os_hold(cp_arena *arena, const char *path, cp_file *lock) {
    OVERLAPPED start = {0};
    *lock = (cp_file){.path = path, .handle = (intptr_t)open_to_write(arena, path)};
    if (lock->handle != -1 &&
        !LockFileEx(cp_handle_of(lock), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &start)) {
        cp_windows_fail(arena, "lock", path);
        cp_os_close(lock);
    }
    return lock->handle != -1;
}

void cp_os_release(cp_file *lock) {
    if (lock->handle != -1)
        UnlockFile(cp_handle_of(lock), 0, 0, 1, 0);
    cp_os_close(lock);
}

int64_t cp_os_now_ns(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return cp_windows_time(now);
}
