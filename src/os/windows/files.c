#include "base/path.h"
#include "os/windows/wide.h"

#include <winioctl.h>

static cp_file_info info_of(cp_arena *arena, HANDLE entry, const char *path) {
    BY_HANDLE_FILE_INFORMATION status;
    if (GetFileType(entry) != FILE_TYPE_DISK)
        return (cp_file_info){.type = CP_FILE_OTHER};
    if (!GetFileInformationByHandle(entry, &status))
        return (cp_file_info){.type = cp_windows_absence(arena, "examine", path)};
    return (cp_file_info){
        .type = status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? CP_FILE_DIRECTORY
                                                                   : CP_FILE_REGULAR,
        .size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow,
        .device = status.dwVolumeSerialNumber,
        .inode = (uint64_t)status.nFileIndexHigh << 32 | status.nFileIndexLow,
        .modified_ns = cp_windows_time(status.ftLastWriteTime),
    };
}

cp_file_info cp_os_stat(cp_arena *arena, const char *path) {
    HANDLE entry = cp_open_entry(arena, path, FILE_READ_ATTRIBUTES, 0);
    if (entry == INVALID_HANDLE_VALUE)
        return (cp_file_info){.type = cp_windows_absence(arena, "examine", path)};
    cp_file_info info = info_of(arena, entry, path);
    CloseHandle(entry);
    return info;
}

bool cp_os_open(cp_arena *arena, const char *path, const cp_file_info *known, cp_file *file) {
    *file = (cp_file){.path = path, .handle = -1, .info = known ? *known : cp_os_stat(arena, path)};
    if (file->info.type != CP_FILE_REGULAR || arena->fault)
        return false;
    file->handle = (intptr_t)cp_open_entry(arena, path, GENERIC_READ, 0);
    if (file->handle == -1)
        file->info.type = cp_windows_absence(arena, "open", path);
    return file->handle != -1;
}

size_t cp_os_read(cp_arena *arena, const cp_file *file, uint64_t offset, void *buffer,
                  size_t size) {
    enum {
        LARGEST_READ = 1 << 24
    };
    size_t done = 0;
    for (DWORD count = 1; done < size && count && !arena->fault; done += count) {
        OVERLAPPED position = {0};
        position.Offset = (DWORD)(offset + done);
        position.OffsetHigh = (DWORD)((offset + done) >> 32);
        DWORD wanted = size - done < LARGEST_READ ? (DWORD)(size - done) : LARGEST_READ;
        if (!ReadFile(cp_handle_of(file), (char *)buffer + done, wanted, &count, &position) &&
            GetLastError() != ERROR_HANDLE_EOF)
            cp_windows_fail(arena, "read", file->path);
    }
    return done;
}

void cp_os_close(cp_file *file) {
    if (file->handle != -1)
        CloseHandle(cp_handle_of(file));
    file->handle = -1;
}

/* Only the loader's cache is ever mapped, and Windows has none. */
const void *cp_os_map(cp_arena *arena, cp_file *file) {
    (void)arena;
    (void)file;
    return NULL;
}

void cp_os_unmap(const void *bytes, uint64_t size) {
    (void)bytes;
    (void)size;
}

cp_file_type cp_os_list(cp_arena *arena, const char *path, cp_vector *names) {
    WIN32_FIND_DATAW entry;
    if (!cp_is_absolute(path) || strpbrk(path, "*?"))
        return CP_FILE_ABSENT;
    HANDLE listing = FindFirstFileExW(cp_wide_path(arena, cp_join(arena, path, "*")),
                                      FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    if (listing == INVALID_HANDLE_VALUE) {
        /* Only a root can be so empty that it has no `.` either. */
        bool is_empty_root = GetLastError() == ERROR_FILE_NOT_FOUND && !path[cp_root_length(path)];
        return is_empty_root ? CP_FILE_DIRECTORY : cp_windows_absence(arena, "list", path);
    }
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            cp_push(arena, names, cp_from_wide(arena, entry.cFileName));
    } while (FindNextFileW(listing, &entry));
    if (GetLastError() != ERROR_NO_MORE_FILES)
        cp_windows_fail(arena, "list", path);
    FindClose(listing);
    return CP_FILE_DIRECTORY;
}

cp_file_info cp_os_lstat(cp_arena *arena, const char *path) {
    return cp_os_read_link(arena, path) ? (cp_file_info){.type = CP_FILE_LINK}
                                        : cp_os_stat(arena, path);
}

/* The start of REPARSE_DATA_BUFFER, which only the driver kit declares. */
typedef struct reparse_data {
    DWORD tag;
    WORD length, reserved, target_offset, target_length, shown_offset, shown_length;
    wchar_t names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
} reparse_data;

static const char *target_in(cp_arena *arena, reparse_data *data) {
    if (data->tag != IO_REPARSE_TAG_SYMLINK && data->tag != IO_REPARSE_TAG_MOUNT_POINT)
        return NULL;
    /* A symbolic link has a word of flags before its names; a junction has not. */
    size_t start = (data->tag == IO_REPARSE_TAG_SYMLINK ? 2U : 0U) + data->target_offset / 2U;
    size_t end = start + data->target_length / 2U;
    if (end >= CP_COUNT(data->names))
        return NULL;
    data->names[end] = L'\0';
    const char *target = cp_from_wide(arena, data->names + start);
    const char *rest = cp_after(target, "\\??\\");
    target = rest ? cp_concat(arena, "\\\\?\\", rest, "") : target;
    /* A mounted volume has no path of its own. */
    return !rest || cp_is_absolute(target) ? cp_portable_path(arena, target) : NULL;
}

const char *cp_os_read_link(cp_arena *arena, const char *path) {
    DWORD attributes = GetFileAttributesW(cp_wide_path(arena, path)), size;
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return NULL;
    reparse_data *data = CP_NEW(arena, reparse_data);
    HANDLE link = cp_open_entry(arena, path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
    if (link == INVALID_HANDLE_VALUE) {
        cp_windows_absence(arena, "examine", path);
        return NULL;
    }
    bool is_read = DeviceIoControl(link, FSCTL_GET_REPARSE_POINT, NULL, 0, data,
                                   MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &size, NULL);
    CloseHandle(link);
    return is_read ? target_in(arena, data) : NULL;
}

static DWORD final_path(void *entry, wchar_t *buffer, DWORD size) {
    return GetFinalPathNameByHandleW(entry, buffer, size, 0);
}

const char *cp_os_real_path(cp_arena *arena, const char *path) {
    HANDLE entry = cp_open_entry(arena, path, FILE_READ_ATTRIBUTES, 0);
    if (entry == INVALID_HANDLE_VALUE) {
        cp_windows_absence(arena, "resolve", path);
        return NULL;
    }
    const char *real = cp_path_from(arena, final_path, entry);
    CloseHandle(entry);
    /* Some RAM disks and shared folders cannot say. */
    return real && cp_is_absolute(real) ? real : path;
}

/* Only device nodes are asked about, and Windows has none. */
bool cp_os_is_denied(const char *path, bool to_write) {
    (void)path;
    (void)to_write;
    return false;
}

bool cp_os_is_executable(cp_arena *arena, const char *path) {
    CP_EACH_WORD(arena, suffix, ".exe .com .bat .cmd") {
        if (cp_ends_with(path, suffix))
            return true;
    }
    return false;
}
