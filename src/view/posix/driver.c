/* The driver belongs to the machine, so a view leaves it to the loader wherever that works. */
#include "formats/c_headers.h"
#include "loader/loader.h"
#include "view/contents.h"

static const struct {
    const char *library, *headers; /* Names in the catalog. */
    const char *prefix, *files;    /* Of its functions, and the headers that declare them. */
} drivers[] = {
    {"cuda", "cudart profiler", "cu", "cuda.h cudaGL.h cudaEGL.h cudaVDPAU.h cudaProfiler.h"},
    {"nvml", "nvml", "nvml", "nvml.h"},
};

static const char *stub_near(cp_resolver *resolver, const cp_candidate *file, const char *name) {
    cp_arena *arena = resolver->arena;
    const char *dir =
        file ? cp_parent(arena, cp_disk_link_target(resolver->machine, file->path)) : NULL;
    const char *path = dir ? cp_concat(arena, dir, "/stubs/", name) : NULL;
    cp_flaw flaw = path ? cp_inspect(resolver->machine, CUPATH_LIB, path)->flaw : CP_FLAW_MISSING;
    return !flaw || flaw == CP_FLAW_STUB ? path : NULL;
}

static const char *stub_for(cp_contents *contents, const char *name) {
    cp_resolver *resolver = contents->resolver;
    cp_candidate *runtime = cp_chosen(contents, CUPATH_LIB, "cudart");
    const char *stub =
        stub_near(resolver, cp_chosen(contents, CUPATH_STATIC_LIB, "cudart_static"), name);
    stub = stub ? stub : stub_near(resolver, runtime, name);
    if (stub || !runtime)
        return stub;
    CP_EACH_CANDIDATE(resolver, other, cp_search_for(resolver, runtime->component)) {
        if (!stub && cp_majors_agree(resolver->machine, runtime, other))
            stub = stub_near(resolver, other, name);
    }
    return stub;
}

static cp_vector declared_functions(cp_contents *contents, size_t row) {
    cp_machine *machine = contents->resolver->machine;
    cp_arena *arena = machine->arena;
    cp_function_names functions = {0};
    cp_vector dirs = {0};
    CP_EACH_WORD(arena, name, drivers[row].headers) {
        const cp_candidate *headers = cp_chosen(contents, CUPATH_HEADER, name);
        cp_push_unique(arena, &dirs, headers ? headers->path : NULL);
    }
    CP_EACH(const char, dir, &dirs) {
        CP_EACH_WORD(arena, file, drivers[row].files) {
            const char *text =
                cp_disk_whole_text(machine, cp_join(arena, dir, file), CP_LARGEST_HEADER);
            if (text)
                cp_header_functions(arena, text, drivers[row].prefix, &functions);
        }
    }
    return functions.names;
}

/* A toolkit's stub, else one made from the headers, else the driver itself. */
static void add_link_stub(cp_contents *contents, size_t row) {
    cp_machine *machine = contents->resolver->machine;
    cp_arena *arena = machine->arena;
    const char *soname = cp_component_named(CUPATH_LIB, drivers[row].library)->file;
    const char *name = cp_linker_name(arena, soname), *path = stub_for(contents, name);
    const char *entry = cp_join(arena, "lib64/stubs", name);
    const cp_candidate *real = cp_chosen(contents, CUPATH_LIB, drivers[row].library);
    cp_vector functions = path ? (cp_vector){0} : declared_functions(contents, row);
    if (functions.count)
        cp_tree_add_binary(
            &contents->tree, entry,
            cp_link_stub(arena, cp_processor_of(machine)->elf_machine, soname, &functions));
    else if (path || real)
        cp_tree_link(&contents->tree, "lib64/stubs", name, path ? path : real->path);
    /* The linker asks for the soname when a library that it links needs the driver. Beside the
     * stub, where a RUNPATH may lead, the loader would find that name too. */
    if (contents->is_cached && (path || functions.count))
        cp_tree_add(&contents->tree, CP_ENTRY_LINK, cp_join(arena, CP_VIEW_STUB_SONAMES, soname),
                    cp_concat(arena, "../../", entry, ""));
}

void cp_add_link_stubs(cp_contents *contents) {
    for (size_t row = 0; row < CP_COUNT(drivers); row++)
        add_link_stub(contents, row);
}

/* Whether the loader, asked for this file name, would take another file than `driver`, or none. */
static bool is_passed_over(cp_machine *machine, const cp_candidate *driver, const char *name) {
    const cp_inspection *pick = cp_loader_gives(machine, name);
    return !pick || !cp_disk_is_same(machine, pick->path, driver->file);
}

void cp_repair_driver(const cp_contents *contents, cp_tree *tree) {
    for (size_t row = 0; row < CP_COUNT(drivers); row++) {
        const cp_candidate *driver = cp_chosen(contents, CUPATH_LIB, drivers[row].library);
        const char *soname = driver ? driver->component->file : NULL;
        const char *plain = driver ? cp_linker_name(tree->machine->arena, soname) : NULL;
        if (driver && is_passed_over(tree->machine, driver, plain))
            cp_tree_link(tree, cp_view_library_dir, plain, driver->path);
        if (driver && is_passed_over(tree->machine, driver, soname)) {
            cp_tree_link(tree, cp_view_library_dir, soname, driver->path);
            cp_add_companions(tree, driver);
        }
    }
}
