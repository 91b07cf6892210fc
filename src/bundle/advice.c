/* Whether programs will find their bundle after it has moved with them. */
#include "bundle/bundle.h"

#include "loader/loader.h"

/* The way from a program's directory to the bundle. */
static const char *way_to(cp_arena *arena, const char *from, const char *dir) {
    const char *up = "$ORIGIN";
    while (!cp_is_below(dir, from) && !arena->fault && !cp_equal(from, cp_parent(arena, from))) {
        from = cp_parent(arena, from);
        up = cp_concat(arena, up, "/..", "");
    }
    const char *rest = cp_is_below(dir, from) ? dir + strlen(from) : "";
    return cp_concat(arena, up, *rest && *rest != '/' ? "/" : "", rest);
}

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

void cp_bundle_advise(cp_resolver *outer, cp_bundle *bundle) {
    cp_arena *arena = outer->arena;
    /* A new resolver, since the directory has changed. */
    cp_resolver *resolver = cp_resolver_within(outer, outer->config);
    cp_machine *machine = resolver ? resolver->machine : NULL;
    CP_EACH(const char, program, machine && bundle->files.count ? &bundle->programs : NULL) {
        const char *dir = cp_disk_real_path(machine, bundle->dir);
        const char *from = cp_parent(arena, cp_disk_real_path(machine, program));
        if (CP_IS_WINDOWS ? cp_equal(from, dir) : looks_in_bundle(machine, bundle, program))
            continue;
        cp_push(
            arena, &bundle->notes,
            CP_IS_WINDOWS
                ? cp_phrase(arena, "Put the bundle on PATH for %s, or beside it.", program)
                : cp_phrase(
                      arena,
                      "%s will not find the bundle by itself. Start it with the bundle "
                      "on LD_LIBRARY_PATH, or link it with:  -Wl,--disable-new-dtags,-rpath,'%s'",
                      program, way_to(arena, from, dir)));
    }
    if (machine)
        cp_machine_end(machine);
}
