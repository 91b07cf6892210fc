#include "formats/strings.h"

#include "base/text.h"
#include "base/version.h"
#include "formats/byte_search.h"
#include "formats/elf_layout.h"

enum {
    MOST_LIBRARIES = 512,
    LONGEST_START = 255, /* Of a path, before its extension. */
    LONGEST_END = 32,
    FEW_NAMES = 1 << 20, /* Bytes. A larger table of symbols' names costs more than it saves. */
    ROLES = 1U << CP_SECTION_STRINGS | 1U << CP_SECTION_SEGMENT
};

/* A library's extension; then what only the runtime's own code holds. Since CUDA 13 the runtime of
 * Windows is part of the driver, and what is linked in merely loads it.
 *
 * A `|` splits these and the marks, or every program that links cupath would hold them too. */
static const char *const elf_needles[] = {".|so", "/cudart|.shm."};
static const char *const pe_needles[] = {".|dll", "startup failure| in cuda runtime",
                                         "nvcudart_hybrid64|.dll"};
enum needle {
    EXTENSION,
    RUNTIME,
    RUNTIME_LOADER
};

/* What the standard libraries of Rust and Go leave in a program. Their literals lie end to end,
 * with no NUL between them. In C, a name with no NUL after it is only part of a message. */
static const char *const languages[] = {"RUST_|BACKTRACE", "`Option::|unwrap()`", "GOMAX|PROCS"};

/* Names that each major's runtime was the first to hold. Programs hold some of them too, in tables
 * of the driver's or the runtime's functions, so it takes all of a major's. */
#include "../../generated/runtime_marks.h"

/* Every file that links cupath holds these. They end as a library's name does, so that finding them
 * costs no search of its own. */
static const char *const signatures[] = {"this-file-holds-the-catalog-of-cupath.so",
                                         "this-file-holds-the-catalog-of-cupath.dll"};

typedef struct reading {
    cp_input *input;
    bool is_pe;
    bool (*is_wanted)(const char *file_name);
    cp_strings strings;
    cp_vector unended; /* Names with no NUL after them. */
    bool has_mark[CP_COUNT(marks)];
} reading;

static bool is_in_name(char c) {
    return cp_is_in_identifier(c) || c == '-' || c == '.' || c == '+';
}

static void keep(reading *file, cp_vector *names, const char *name) {
    if (names->count < MOST_LIBRARIES && !cp_contains(names, name))
        cp_push(file->input->arena, names, cp_copy(file->input->arena, name));
}

/* The next literal may start with a digit. In a soname only a major from 10 to 19 has two, the
 * driver's is 1, and a minor has one. Three numbers or more are a whole version. */
static char *end_of_unended(const char *name, char *versions, char *end) {
    cp_version version = cp_version_parse(versions + 1);
    if (end == versions || version.count > 2)
        return end;
    bool is_driver = cp_matches_any("libcuda.* libnvidia-* libnvcuvid.* libnvoptix.*", name);
    char *cut = versions + 2 + (versions[1] == '1' && cp_is_digit(versions[2]) && !is_driver);
    return cut < end && *cut == '.' ? cut + 2 : cut;
}

static void found_extension(reading *file, uint64_t offset) {
    char text[LONGEST_START + LONGEST_END + 1] = "";
    const char *extension = file->is_pe ? ".dll" : ".so";
    size_t before = offset < LONGEST_START ? (size_t)offset : LONGEST_START;
    uint64_t left = file->input->size - offset;
    size_t after = left < LONGEST_END ? (size_t)left : LONGEST_END;
    if (!cp_input_read(file->input, offset - before, text, before + after))
        return;
    char *versions = text + before + strlen(extension), *end = versions;
    const char *name = text + before;
    while (!file->is_pe && end[0] == '.' && cp_is_digit(end[1]))
        end += 1 + strspn(end + 1, "0123456789");
    if (end >= text + before + after)
        return;
    /* A format such as "libx.so.%d" ends in the version that the program fills in. */
    bool is_ended = !*end || (end == versions && cp_matches_any(".%d .%u .%s .%i", end));
    char next = *end;
    *end = '\0';
    while (name > text && is_in_name(name[-1]) && !cp_after(name - 1, extension))
        name--;
    file->strings.holds_cupath |= cp_ends_with(name, signatures[file->is_pe]);
    const char *path = name;
    while (path > text && (is_in_name(path[-1]) || path[-1] == '/'))
        path--;
    /* The constant that lies before a name may end in what looks like letters. */
    while (name < text + before && !file->is_wanted(name))
        name++;
    bool is_in_sentence = !is_ended && name > text && name[-1] && strchr(" '\"`(", name[-1]) &&
                          strchr(" '\"`):,.", next);
    if (name == text + before || is_in_sentence)
        return;
    bool has_dir = name > text && name[-1] == '/';
    if (!is_ended) {
        *end_of_unended(name, versions, end) = '\0';
        path = has_dir ? strchr(path, '/') : path;
    }
    keep(file, is_ended ? &file->strings.libraries : &file->unended,
         has_dir && *path == '/' ? path : name);
}

static void found_needle(void *state, size_t needle, uint64_t offset) {
    reading *file = state;
    if (needle == EXTENSION)
        found_extension(file, offset);
    else
        file->strings.has_static_runtime = true;
    if (needle == RUNTIME_LOADER)
        file->strings.runtime_major = 13;
}

static void found_mark(void *state, size_t mark, uint64_t offset) {
    (void)offset;
    ((reading *)state)->has_mark[mark] = true;
}

static int newest_major_marked(const reading *file) {
    int major = 0;
    for (size_t index = 0; index < CP_COUNT(marks); index++) {
        if (!file->has_mark[index])
            return major;
        if (index + 1 == CP_COUNT(marks) || major_of_mark[index + 1] != major_of_mark[index])
            major = major_of_mark[index];
    }
    return major;
}

static const char *const openers[] = {"dlopen", "dlmopen"};

bool cp_opens_libraries(const cp_binary *binary, const char *function) {
    for (size_t index = 0; binary->elf && index < CP_COUNT(openers); index++) {
        if (cp_equal(function, openers[index]))
            return true;
    }
    return binary->pe && cp_after(function, "LoadLibrary");
}

static void found_any(void *is_found, size_t needle, uint64_t offset) {
    (void)needle;
    (void)offset;
    *(bool *)is_found = true;
}

/* A name is of no use without dlopen(), and the runtime opens the driver with it. Most binaries do
 * not import that, which their far smaller table of symbols' names shows. */
static bool may_open_libraries(cp_input *input, const cp_binary *binary) {
    if (!binary->elf || !binary->needed.count || binary->elf->strings_size > FEW_NAMES)
        return true;
    cp_section names = {CP_SECTION_STRINGS, binary->elf->strings, binary->elf->strings_size};
    bool is_found = !cp_input_holds(input, names.offset, names.size);
    if (!is_found)
        cp_search_bytes(input, &(cp_vector){(void *[]){&names}, 1, 1},
                        &(cp_byte_search){ROLES, openers, CP_COUNT(openers), found_any, &is_found});
    return is_found;
}

static void search_for(reading *file, const cp_vector *sections, const char *const *split,
                       size_t count, void (*found)(void *state, size_t needle, uint64_t offset)) {
    const char *needles[CP_COUNT(marks)];
    for (size_t index = 0; index < count; index++) {
        size_t start = strcspn(split[index], "|");
        needles[index] = cp_format(file->input->arena, "%.*s%s", (int)start, split[index],
                                   split[index] + start + 1);
    }
    if (!file->input->arena->fault)
        cp_search_bytes(file->input, sections,
                        &(cp_byte_search){ROLES, needles, count, found, file});
}

static void found_language(void *state, size_t needle, uint64_t offset) {
    reading *file = state;
    (void)needle;
    (void)offset;
    CP_EACH(const char, name, &file->unended) {
        keep(file, &file->strings.libraries, name);
    }
    file->unended.count = 0;
}

/* Mostly they are only a message's mention of a name that is there on its own too. */
static bool has_new_unended(const reading *file) {
    CP_EACH(const char, name, &file->unended) {
        if (!cp_contains(&file->strings.libraries, name))
            return true;
    }
    return false;
}

cp_strings cp_read_strings(cp_input *input, const cp_binary *binary, const cp_vector *sections,
                           bool (*is_wanted)(const char *file_name)) {
    reading file = {.input = input, .is_pe = binary->pe != NULL, .is_wanted = is_wanted};
    if (!may_open_libraries(input, binary))
        return file.strings;
    search_for(&file, sections, file.is_pe ? pe_needles : elf_needles,
               file.is_pe ? CP_COUNT(pe_needles) : CP_COUNT(elf_needles), found_needle);
    if (has_new_unended(&file))
        search_for(&file, sections, languages, CP_COUNT(languages), found_language);
    if (file.strings.has_static_runtime && !file.strings.runtime_major) {
        search_for(&file, sections, marks, CP_COUNT(marks), found_mark);
        file.strings.runtime_major = newest_major_marked(&file);
    }
    return file.strings;
}

static void found_first(void *first, size_t needle, uint64_t offset) {
    (void)needle;
    if (!*(uint64_t *)first)
        *(uint64_t *)first = offset;
}

const char *cp_read_string_after(cp_input *input, const cp_vector *sections, const char *start) {
    enum {
        PIECE = 1 << 18,
        LONGEST = 16
    };
    uint64_t offset = 0;
    CP_EACH(const cp_section, section, sections) {
        /* A piece at a time, since what is sought mostly comes early. */
        for (uint64_t done = 0; !offset && done < section->size; done += PIECE) {
            uint64_t left = section->size - done, size = PIECE + strlen(start);
            cp_section piece = {section->role, section->offset + done, left < size ? left : size};
            cp_search_bytes(input, &(cp_vector){(void *[]){&piece}, 1, 1},
                            &(cp_byte_search){ROLES, &start, 1, found_first, &offset});
        }
    }
    char *rest = offset ? cp_alloc(input->arena, LONGEST + 1) : NULL;
    offset += strlen(start);
    if (rest && cp_input_holds(input, offset, LONGEST))
        cp_input_read(input, offset, rest, LONGEST);
    return rest;
}
