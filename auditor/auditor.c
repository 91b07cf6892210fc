/* The module that `cupath run` names in LD_AUDIT. See rtld-audit(7).
 *
 * A view's libraries are on LD_LIBRARY_PATH, which outranks a RUNPATH. When the loader is about to
 * take one, and a later directory has that name too, this makes it pass over the view's. It never
 * gives the loader another path, because the library would keep the first as its name and $ORIGIN.
 *
 * The second half of this file undoes the harm that any auditor does to a program's start. */
#include "system.h"

#include <sys/prctl.h>

#define EXPORT __attribute__((visibility("default")))

/* From glibc's <link.h>, which other C libraries lack. */
enum {
    LA_ACT_CONSISTENT = 0,
    LA_SER_LIBPATH = 2,
    VERSION_OF_GLIBC_2_35 = 2
};

typedef struct link_map {
    uintptr_t base;
    const char *path; /* Empty for the program. */
    const Elf64_Dyn *dynamic;
} link_map;

extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

static char **arguments, **environment;
static size_t argument_count, variable_count;
static const link_map *program;
static const char *library_path;
static Elf64_auxv_t *facts; /* The auxiliary vector. See getauxval(3). */

/* `start` is a name and its `=`. The result is empty if the variable is unset. */
static const char *variable(const char *start) {
    for (size_t index = 0; index < variable_count; index++) {
        if (after(environment[index], start))
            return after(environment[index], start);
    }
    return "";
}

/* The kernel gives each type that is asked for here. */
static uint64_t *fact(uint64_t type) {
    Elf64_auxv_t *entry = facts;
    while (entry->a_type != type && entry->a_type != AT_NULL)
        entry++;
    return &entry->a_un.a_val;
}

/* The path that the command was started by. After `ld.so PROGRAM`, that of the program. */
static const char *started_path(void) {
    return *fact(AT_EXECFN) ? (const char *)*fact(AT_EXECFN) : "";
}

static const Elf64_Dyn *tag_of(const link_map *object, Elf64_Sxword tag) {
    for (const Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag)
            return entry;
    }
    return NULL;
}

/* Empty if the object has no such tag. */
static const char *string_of(const link_map *object, Elf64_Sxword tag) {
    const Elf64_Dyn *entry = tag_of(object, tag), *table = tag_of(object, DT_STRTAB);
    if (!entry || !table)
        return "";
    /* The loader has added the base already, unless the tags are read-only. */
    uintptr_t strings = table->d_un.d_ptr + (table->d_un.d_ptr < object->base ? object->base : 0);
    return (const char *)(strings + entry->d_un.d_val);
}

/* False for a file that the loader would skip: it is absent, or for another processor. */
static bool read_header(const char *path, Elf64_Ehdr *header) {
    return read_file(path, 0, header, sizeof *header) == sizeof *header &&
           header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_machine == __ehdr_start.e_machine;
}

static void append_executable(buffer *to) {
    long length = CALL(readlinkat, AT_FDCWD, "/proc/self/exe", to->text + to->length,
                       sizeof to->text - to->length - 1);
    to->length += length > 0 ? (size_t)length : 0;
    to->text[to->length] = '\0';
}

/* ---- The search ---- */

/* Whether it is .../view-DIGEST/lib64/NAME. src/loader/posix/search.c has the same rule. */
static bool is_in_view(const char *path) {
    const size_t length = sizeof "/view-0123456789abcdef/lib64/" - 1;
    const char *name = file_name(path);
    return (size_t)(name - path) >= length && after(name - length, "/view-") &&
           after(name - (sizeof "/lib64/" - 1), "/lib64/");
}

static void append_origin(buffer *to, const link_map *owner) {
    const char *start = to->text + to->length;
    if (*owner->path)
        append(to, owner->path);
    else if (*fact(AT_BASE))
        append_executable(to);
    else
        append(to, started_path()); /* The executable is the loader itself. */
    to->length = (size_t)(file_name(start) - to->text);
    append(to, ".");
}

/* Stores the path of `name` in the first directory of `list`. Returns the rest, or NULL. */
static const char *take_entry(const char *list, const link_map *owner, const char *name,
                              buffer *path) {
    path->length = 0;
    while (*list && *list != ':') {
        const char *rest = after(list, "$ORIGIN");
        rest = rest ? rest : after(list, "${ORIGIN}");
        if (rest)
            append_origin(path, owner);
        else
            append_range(path, list, list + 1);
        list = rest ? rest : list + 1;
    }
    append(path, path->length ? "/" : "./");
    append(path, name);
    return *list ? list + 1 : NULL;
}

static bool has_copy(const char *list, const link_map *owner, const char *name, bool counts_views) {
    buffer path;
    Elf64_Ehdr header;
    if (!*list)
        return false;
    while (list) {
        list = take_entry(list, owner, name, &path);
        if ((counts_views || !is_in_view(path.text)) && read_header(path.text, &header))
            return true;
    }
    return false;
}

/* A cookie starts as the address of the object's link map. */
EXPORT const char *la_objsearch(const char *path, const link_map **cookie, unsigned step) {
    Elf64_Ehdr header;
    if (step != LA_SER_LIBPATH || !program || !is_in_view(path) || !read_header(path, &header))
        return path;
    const char *name = file_name(path);
    bool has_other = has_copy(string_of(*cookie, DT_RUNPATH), *cookie, name, true) ||
                     has_copy(library_path, program, name, false);
    /* After NULL, a stale errno may end the search of the whole list. This path gives ENOENT. */
    return has_other ? "" : path;
}

/* ---- The start ----
 *
 * With an auditor, glibc fixes the size of static thread-local storage (TLS) before it has seen the
 * program's libraries. One that needs much, as jemalloc and ThreadSanitizer do, then fails to load
 * (glibc's bug 31991). So the process starts again with more room, before any of its code has run.
 */

enum {
    TLS_ALIGNMENT = 64,
    AUDITORS_TLS = 288,   /* What glibc sets aside for each auditor. This one uses none of it. */
    SPARE_TLS = 1024,     /* A safe part of what it keeps for libraries that are opened later. */
    DEFAULT_TUNABLE = 512 /* Of glibc.rtld.optional_static_tls. */
};

/* A restarted process has this last in its environment, as "...=ROOM PATH". */
static const char restart_mark[] = "CUPATH_RESTARTED=";

static bool is_starting = true;
static size_t added_room, static_tls, all_tls;

/* Runs the same command again, with these variables. Returns only if that fails. */
static void restart(char **variables) {
    enum {
        LOADERS_WORDS = 64,
        LOADERS_BYTES = 1 << 16
    };
    /* The loader has taken its own options out of `arguments`, but the kernel still has them. */
    size_t size = LOADERS_BYTES, most_words = argument_count + LOADERS_WORDS, count = 0;
    for (size_t index = 0; index < argument_count; index++)
        size += (size_t)(end_of(arguments[index]) - arguments[index]) + 1;
    char *line = __builtin_alloca(size);
    const char **words = __builtin_alloca((most_words + 1) * sizeof *words);
    long length = read_file("/proc/self/cmdline", 0, line, size);
    if (length <= 0 || (size_t)length == size)
        return;
    const char *word = line;
    for (; word < line + length && count < most_words; word = end_of(word) + 1)
        words[count++] = word;
    words[count] = NULL;
    /* Valgrind would let go of the program. */
    if (word == line + length && !after_first(variable("LD_PRELOAD="), "/vgpreload_"))
        CALL(execve, "/proc/self/exe", words, variables, 0);
}

/* Every auditor is left out if `room` is 0. */
static void restart_with(size_t room) {
    char **variables = __builtin_alloca((variable_count + 3) * sizeof *variables);
    size_t count = 0;
    for (size_t index = 0; index < variable_count; index++) {
        if (room || !after(environment[index], "LD_AUDIT="))
            variables[count++] = environment[index];
    }
    size_t users = number_at(after_first(variable("GLIBC_TUNABLES="), "optional_static_tls="));
    buffer tunable, mark;
    tunable.length = mark.length = 0;
    /* glibc reads every variable of this name, so the user's own still counts. */
    append(&tunable, "GLIBC_TUNABLES=glibc.rtld.optional_static_tls=");
    append_number(&tunable, (users ? users : DEFAULT_TUNABLE) + room);
    append(&mark, restart_mark);
    append_number(&mark, room);
    append(&mark, " ");
    append(&mark, started_path());
    variables[count] = room ? tunable.text : NULL;
    variables[count + 1] = mark.text;
    variables[count + 2] = NULL;
    restart(variables);
}

/* The program and its children see the name and the variables that it was first started with. */
static void finish_restart(void) {
    const char *mark =
        variable_count >= 2 ? after(environment[variable_count - 1], restart_mark) : NULL;
    if (!mark)
        return;
    added_room = number_at(mark);
    *fact(AT_EXECFN) = (uintptr_t)after_first(mark, " ");
    CALL(prctl, PR_SET_NAME, file_name(started_path()), 0, 0);
    environment[--variable_count] = NULL;
    environment[--variable_count] = NULL;
}

typedef struct tls_need {
    size_t size, alignment;
} tls_need;

static tls_need tls_of(const char *path) {
    Elf64_Ehdr header;
    Elf64_Phdr segments[32];
    long size =
        read_header(path, &header) ? read_file(path, header.e_phoff, segments, sizeof segments) : 0;
    for (long index = 0; index < size / (long)sizeof *segments && index < header.e_phnum; index++) {
        if (segments[index].p_type == PT_TLS)
            return (tls_need){segments[index].p_memsz, segments[index].p_align};
    }
    return (tls_need){0};
}

static void make_room_for(const link_map *library) {
    if (file_name(library->path) == library->path)
        return; /* The kernel's own, which has no file. */
    tls_need tls = tls_of(library->path);
    const Elf64_Dyn *flags = tag_of(library, DT_FLAGS);
    bool is_static = flags && flags->d_un.d_val & DF_STATIC_TLS;
    /* No amount of room makes up for this. */
    if (is_static && tls.alignment > TLS_ALIGNMENT)
        restart_with(0);
    /* TLS without the flag is static too if the program refers to it. */
    all_tls += tls.size + tls.alignment;
    static_tls += is_static ? tls.size + tls.alignment : 0;
    if (static_tls > added_room + AUDITORS_TLS || all_tls > added_room + SPARE_TLS)
        restart_with(all_tls + SPARE_TLS);
}

EXPORT unsigned la_objopen(const link_map *object, long space, const link_map **cookie) {
    (void)space, (void)cookie;
    if (!program) {
        program = object;
        /* Run as a program, to print its version, libc fails an assertion under any auditor. */
        if (after(string_of(program, DT_SONAME), "libc.so."))
            restart_with(0);
    } else if (is_starting) {
        make_room_for(object);
    }
    return 0;
}

EXPORT void la_activity(const link_map **cookie, unsigned activity) {
    (void)cookie;
    is_starting &= activity != LA_ACT_CONSISTENT;
}

/* An older glibc, as in a container below, slows each call between libraries for any auditor. */
EXPORT unsigned la_version(unsigned version) {
    if (version >= VERSION_OF_GLIBC_2_35)
        return VERSION_OF_GLIBC_2_35;
    restart_with(0);
    return 0;
}

/* glibc gives a constructor the arguments of main(). */
__attribute__((constructor)) static void begin(int count, char **words, char **variables) {
    argument_count = (size_t)count;
    arguments = words;
    environment = variables;
    while (environment[variable_count])
        variable_count++;
    facts = (Elf64_auxv_t *)(environment + variable_count + 1);
    library_path = variable("LD_LIBRARY_PATH=");
    finish_restart();
}
