/* DLLs carry their version within the name, as cublas64_12.dll and nvrtc64_120_0.dll do. */
#include "base/path.h"
#include "catalog/lookup.h"

bool cp_is_library_file_name(const char *name) {
    return cp_ends_with(name, ".dll") && cp_basename(name) == name && !strpbrk(name, ":*?");
}

bool cp_is_versioned_name(const char *stem, const char *file_name) {
    return cp_equal(stem, file_name);
}

bool cp_library_goes_by(const cp_component *library, const char *file_name) {
    if (!library->file)
        return false;
    return cp_is_listed(library) ? cp_matches_any(library->file, file_name)
                                 : cp_equal(library->file, file_name);
}

cp_version cp_file_name_version(const char *file_name) {
    enum {
        FIRST_PACKED = 40 /* No major is as high: nvvm64_40_0.dll is NVVM 4.0. */
    };
    const char *number = cp_ends_with(file_name, ".dll") ? strchr(file_name, '_') : NULL;
    while (number && !cp_is_digit(number[1]))
        number = strchr(number + 1, '_');
    cp_version version = cp_version_parse(number ? number + 1 : NULL);
    int packed = version.number[0];
    if (version.count != 1 || packed < FIRST_PACKED)
        return version;
    /* 92 is 9.2, 129 is 12.9 and 1310 is 13.10. */
    int scale = packed < 1000 ? 10 : 100;
    return (cp_version){2, {packed / scale, packed % scale}};
}

static bool starts_as_any(const char *name, const char *const *prefixes) {
    while (*prefixes && !cp_after(name, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

bool cp_looks_like_nvidia(const char *file_name) {
    static const char *const ours[] = {"cu", "nv", "npp", NULL};
    static const char *const others[] = {"curl", "cups", "curses", "cunit", "nvda", "nvtt", NULL};
    return starts_as_any(file_name, ours) && !starts_as_any(file_name, others) &&
           cp_is_library_file_name(file_name);
}

bool cp_is_driver_file_name(const char *file_name) {
    static const char *const names[] = {"nvcuda.",     "nvcudadebugger.", "nvml.",
                                        "nvapi",       "nvcuvid.",        "nvoptix.",
                                        "nvEncodeAPI", "nvofapi",         NULL};
    return starts_as_any(file_name, names);
}

const char *cp_library_stem(cp_arena *arena, const char *file_name) {
    (void)arena;
    return file_name;
}

const char *cp_part_file_name(cp_arena *arena, const char *prefix, cp_version version,
                              bool is_whole) {
    for (int index = 0; index < version.count; index++)
        prefix = cp_format(arena, "%s%d", prefix, version.number[index]);
    return cp_concat(arena, prefix, is_whole ? "" : "*", ".dll");
}
