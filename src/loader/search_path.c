/* Reads RPATH, RUNPATH and LD_LIBRARY_PATH as glibc's loader does. */
#include "loader/loader.h"

/* What follows $NAME or ${NAME} at the start of `text`, or NULL. */
static const char *after_token(const char *text, const char *name) {
    bool has_braces = text[1] == '{';
    const char *rest = cp_after(text + 1 + has_braces, name);
    if (!rest || has_braces)
        return rest ? cp_after(rest, "}") : NULL;
    return cp_is_in_identifier(*rest) ? NULL : rest;
}

/* The value of the token at `*text`, which moves past it; NULL if that is unknown. */
static const char *take_token(cp_machine *machine, const char **text, const char *owner,
                              bool *is_doubtful) {
    const char *rest, *value = "$";
    if ((rest = after_token(*text, "ORIGIN")) != NULL) {
        value = owner ? cp_parent(machine->arena, owner) : NULL;
        *is_doubtful |= !owner;
    } else if ((rest = after_token(*text, "LIB")) != NULL) {
        value = cp_lib_token(machine);
    } else if ((rest = after_token(*text, "PLATFORM")) != NULL) {
        /* On some processors glibc puts a model, such as "haswell", in place of this. */
        value = cp_processor_of(machine)->name;
        *is_doubtful = true;
    }
    *text = rest ? rest : *text + 1;
    return value;
}

const char *cp_expand_entry(cp_machine *machine, const char *entry, cp_bases bases,
                            bool *is_doubtful) {
    enum {
        LONGEST_PATH = 4096
    };
    cp_arena *arena = machine->arena;
    char expanded[LONGEST_PATH];
    size_t length = 0;
    for (const char *token; (token = strchr(entry, '$')) != NULL;) {
        const char *before = entry;
        size_t plain = (size_t)(token - before);
        entry = token;
        const char *value = take_token(machine, &entry, bases.owner, is_doubtful);
        if (!value || length + plain + strlen(value) >= sizeof expanded)
            return NULL;
        memcpy(expanded + length, before, plain);
        memcpy(expanded + length + plain, value, strlen(value) + 1);
        length += plain + strlen(value);
    }
    const char *done = length ? cp_concat(arena, expanded, entry, "") : entry;
    if (cp_is_absolute(done))
        return cp_disk_tidy(machine, done);
    return bases.working_dir
               ? cp_disk_tidy(machine, cp_join(arena, bases.working_dir, *done ? done : "."))
               : NULL;
}

bool cp_expand_list(cp_machine *machine, const char *list, const char *separators, cp_bases bases,
                    cp_vector *dirs) {
    bool is_doubtful = false;
    /* An empty list names nothing, but an empty entry names the working directory. */
    for (const char *rest = list && *list ? list : NULL; rest;) {
        size_t length = strcspn(rest, separators);
        const char *entry = cp_copy_n(machine->arena, rest, length);
        cp_push(machine->arena, dirs, cp_expand_entry(machine, entry, bases, &is_doubtful));
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return !is_doubtful;
}

cp_vector cp_run_path_dirs(cp_machine *machine, const cp_binary *binary, const char *owner) {
    cp_vector dirs = {0};
    cp_expand_list(machine, binary->runpath ? binary->runpath : binary->rpath, ":",
                   (cp_bases){owner, NULL}, &dirs);
    return dirs;
}

static void read_library_path(cp_machine *machine, cp_vector *dirs) {
    const char *list = cp_getenv(machine, CP_LIBRARY_PATH);
    /* glibc expands $ORIGIN and $LIB here as in the program's run path. */
    if (CP_PER_OS(list && strchr(list, '$'), false))
        cp_expand_list(machine, list, ":;", (cp_bases){cp_program_path(machine), NULL}, dirs);
    else
        cp_absolute_entries(machine, list, CP_PER_OS(":;", ";"), dirs);
}

const cp_vector *cp_library_path(cp_machine *machine) {
    return cp_remembered_list(machine, "library path", read_library_path);
}
