/* Whether programs will find their bundle after it has moved with them. */
#include "bundle/bundle.h"

#include "base/shell.h"
#include "loader/loader.h"

static bool has_origin(const cp_binary *binary) {
    const char *list = binary->runpath ? binary->runpath : binary->rpath;
    return list && strstr(list, "ORIGIN");
}

/* NVIDIA gives most of its libraries a run path, but not all. */
static bool find_each_other(cp_machine *machine, const cp_bundle *bundle) {
    CP_EACH(const cp_bundled, file, &bundle->files) {
        const char *path = cp_join(machine->arena, bundle->dir, file->name);
        const cp_binary *binary = &cp_inspect(machine, CUPATH_LIB, path)->binary;
        const cp_component *row = cp_library_of_file(file->name);
        bool needs_another = row && row->parts;
        CP_EACH(const char, name, &binary->needed) {
            needs_another |= cp_map_get(&bundle->by_name, name) != NULL;
        }
        if (needs_another && !has_origin(binary))
            return false;
    }
    return true;
}

/* A RUNPATH serves only the program's own requests. An RPATH serves its libraries' too. */
static bool looks_in_bundle(cp_machine *machine, const cp_bundle *bundle, const char *program) {
    const cp_binary *binary = &cp_inspect(machine, CUPATH_LIB, program)->binary;
    cp_vector dirs = cp_run_path_dirs(machine, binary, cp_disk_real_path(machine, program));
    return has_origin(binary) && cp_disk_is_among(machine, &dirs, bundle->dir) &&
           (!binary->runpath || find_each_other(machine, bundle));
}

/* What a program that would not find the bundle needs, or NULL. */
static const char *advice_for(cp_machine *machine, const cp_bundle *bundle, const char *program) {
    cp_arena *arena = machine->arena;
    const char *way =
        cp_way_between(machine, cp_parent(arena, cp_disk_real_path(machine, program)), bundle->dir);
    if (CP_IS_WINDOWS)
        return cp_equal(way, ".")
                   ? NULL
                   : cp_phrase(arena, "Put the bundle on PATH for %s, or beside it.", program);
    if (looks_in_bundle(machine, bundle, program))
        return NULL;
    return cp_phrase(arena,
                     "%s will not find the bundle by itself. Start it with the bundle on "
                     "LD_LIBRARY_PATH, or link it with:  -Wl,--disable-new-dtags,-rpath,%s",
                     program,
                     cp_shell_word(arena, cp_normalize(arena, cp_join(arena, "$ORIGIN", way))));
}

void cp_bundle_advise(cp_resolver *outer, cp_bundle *bundle) {
    cp_arena *arena = outer->arena;
    /* A new resolver, since the directory has changed. */
    cp_resolver *resolver = cp_resolver_within(outer, outer->config);
    if (!resolver)
        return;
    bool names_components = bundle->users.count > bundle->programs.count;
    CP_EACH(const cp_bundle_program, program, &bundle->programs) {
        if (program->has_needs)
            cp_push(arena, &bundle->notes, advice_for(resolver->machine, bundle, program->path));
        if (program->links_cupath && !names_components)
            cp_push(arena, &bundle->notes,
                    cp_phrase(arena,
                              "%s links libcupath, so its files do not show what it loads. Name "
                              "those libraries too, as in:  cupath bundle DIR cudart cublas",
                              program->path));
    }
    cp_machine_end(resolver->machine);
}
