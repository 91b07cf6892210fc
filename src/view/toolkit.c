/* The rest of what NVIDIA's installer lays out, which build systems know a toolkit by. */
#include "view/contents.h"

/* The toolkit's release is that of its runtime. */
static cp_version version_of_toolkit(cp_contents *contents) {
    cp_candidate *runtime = cp_chosen(contents, CUPATH_HEADER, "cudart");
    runtime = runtime ? runtime : cp_chosen(contents, CUPATH_LIB, "cudart");
    return cp_version_parse(runtime ? cp_version_of(contents->resolver->machine, runtime) : NULL);
}

static const char *three_numbers(cp_arena *arena, cp_version version) {
    return cp_format(arena, "%d.%d.%d", version.number[0], version.number[1], version.number[2]);
}

/* CMake knows a toolkit that has no nvcc by these files. */
static void add_version_files(cp_contents *contents, cp_version version) {
    static const char entry[] =
        "   \"%s\" : {\n      \"name\" : \"%s\",\n      \"version\" : \"%s\"\n   }";
    cp_arena *arena = contents->resolver->arena;
    const char *text = version.count < 2 ? "unknown" : three_numbers(arena, version);
    cp_tree_add(&contents->tree, CP_ENTRY_FILE, "version.txt",
                cp_concat(arena, "CUDA Version ", text, "\n"));
    cp_vector entries = {0};
    if (version.count >= 2)
        entries = CP_LIST(arena, cp_format(arena, entry, "cuda", "CUDA SDK", text),
                          cp_format(arena, entry, "cuda_cudart", "CUDA Runtime (cudart)", text));
    cp_version nvcc = cp_version_parse(
        contents->nvcc ? cp_version_of(contents->resolver->machine, contents->nvcc) : NULL);
    if (nvcc.count >= 2)
        cp_push(arena, &entries,
                cp_format(arena, entry, "cuda_nvcc", "CUDA NVCC", three_numbers(arena, nvcc)));
    cp_tree_add(&contents->tree, CP_ENTRY_FILE, "version.json",
                cp_concat(arena, "{\n", cp_join_all(arena, &entries, ",\n"), "\n}\n"));
}

/* NVIDIA names a package as cudart-13.0. The plain name serves projects that take any release. */
static void add_pkg_config_file(cp_contents *contents, const char *library, const char *dir,
                                cp_version version) {
    cp_arena *arena = contents->resolver->arena;
    char *name = cp_duplicate(arena, library, strlen(library) + 1);
    if (!name)
        return;
    for (char *at = name; *at; at++)
        *at = cp_lower(*at);
    const char *release = cp_version_text(arena, cp_version_cut(version, 2));
    const char *file = cp_format(arena, "%s-%s.pc", name, release);
    cp_tree_add(&contents->tree, CP_ENTRY_FILE, cp_join(arena, "lib64/pkgconfig", file),
                cp_format(arena,
                          "cudaroot=${pcfiledir}/../..\nlibdir=${cudaroot}/%s\n"
                          "includedir=${cudaroot}/include\n\nName: %s\nDescription: CUDA's %s\n"
                          "Version: %s\nLibs: -L${libdir} -l%s\nCflags: -I${includedir}\n",
                          dir, name, library, release, library));
    cp_tree_add(&contents->tree, CP_ENTRY_LINK, cp_concat(arena, "lib64/pkgconfig/", name, ".pc"),
                file);
}

static void add_pkg_config_files(cp_contents *contents, cp_version version) {
    cp_arena *arena = contents->resolver->arena;
    const cp_map *names = &contents->tree.by_name;
    for (size_t row = 0; row < cp_component_count; row++) {
        const cp_component *library = &cp_components[row];
        if (library->kind == CUPATH_LIB && library->product->flags & CP_TOOLKIT && library->file &&
            cp_map_get(names, cp_join(arena, "lib64", library->file)))
            add_pkg_config_file(contents, library->name, "lib64", version);
    }
    CP_EACH_WORD(arena, library, "cuda nvidia-ml") {
        if (cp_map_get(names, cp_concat(arena, "lib64/stubs/lib", library, ".so")))
            add_pkg_config_file(contents, library, "lib64/stubs", version);
    }
}

/* `dir` is two levels down. */
static void add_second_names(cp_tree *tree, const char *dir) {
    cp_arena *arena = tree->machine->arena;
    cp_tree_add(tree, CP_ENTRY_LINK, cp_join(arena, dir, "include"), "../../include");
    cp_tree_add(tree, CP_ENTRY_LINK, cp_join(arena, dir, "lib"), "../../lib64");
    cp_tree_add(tree, CP_ENTRY_LINK, cp_join(arena, dir, "lib64"), "../../lib64");
}

static bool is_catalogued_tool(const char *name) {
    const cp_component *tool = cp_component_named(CUPATH_TOOL, name);
    return tool && tool->file && cp_equal(tool->file, name);
}

/* The view takes the place of CUDA_HOME. Where that was the toolkit whose nvcc it has, a command
 * may still want the rest, such as the samples or the compat driver. */
static void add_rest_of_earlier_home(cp_contents *contents) {
    cp_machine *machine = contents->resolver->machine;
    cp_arena *arena = machine->arena;
    const char *home = cp_getenv_path(machine, "CUDA_HOME");
    home = home ? home : cp_getenv_path(machine, "CUDA_PATH");
    if (!home || !contents->nvcc ||
        !cp_disk_is_same(machine, cp_join(arena, home, "bin/nvcc"), contents->nvcc->path) ||
        !cp_disk_is_dir(machine, cp_join(arena, home, "targets")) ||
        cp_is_conda_prefix(machine, home))
        return;
    CP_EACH_WORD(arena, below, ". bin extras") {
        const char *dir = cp_join(arena, home, below);
        CP_EACH(const char, name, cp_disk_list(machine, dir)) {
            if (*name != '.' && !(cp_equal(below, "bin") && is_catalogued_tool(name)))
                cp_tree_link(&contents->tree, *below == '.' ? "" : below, name,
                             cp_join(arena, dir, name));
        }
    }
}

void cp_add_toolkit_files(cp_contents *contents) {
    cp_tree *tree = &contents->tree;
    cp_arena *arena = tree->machine->arena;
    cp_version version = version_of_toolkit(contents);
    add_version_files(contents, version);
    if (CP_IS_WINDOWS)
        return;
    cp_tree_add(tree, CP_ENTRY_LINK, "lib", cp_view_library_dir);
    CP_EACH_WORD(arena, dir, cp_for_processor(tree->machine, "targets/%-linux targets/@-linux")) {
        add_second_names(tree, dir);
        /* Conda's nvcc looks for it there. */
        cp_tree_add(tree, CP_ENTRY_LINK, cp_join(arena, dir, "nvvm"), "../../nvvm");
    }
    cp_tree_add(tree, CP_ENTRY_DIR, "extras", "");
    if (cp_chosen(contents, CUPATH_LIB, "cupti") || cp_chosen(contents, CUPATH_HEADER, "cupti"))
        add_second_names(tree, "extras/CUPTI");
    if (version.count >= 2)
        add_pkg_config_files(contents, version);
    if (!contents->is_cached)
        return;
    add_rest_of_earlier_home(contents);
    /* CMake leaves out the flags for any directory that the compiler searches by itself, and a
     * later build outside `run` would then fail. CMake cancels the `..` of this detour as text,
     * where the kernel follows the link, so it does not see that the directories are the same. */
    cp_tree_add(tree, CP_ENTRY_LINK, cp_parent(arena, CP_VIEW_DETOUR), "../bin");
}
