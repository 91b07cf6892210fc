/* `uv add --index` puts an index ahead of PyPI for every package, and one of builds has old copies
 * of many. No option makes it explicit, so these fixes append to the manifest. */
#include "fix/project_index.h"

#include "base/shell.h"
#include "formats/toml.h"

const char *cp_index_name(cp_machine *machine, const char *dir, const char *address,
                          const char *package) {
    const char *name = cp_name_of_index(machine, dir, address);
    if (name)
        return name;
    name = cp_concat(machine->arena, package, "-", cp_basename(address));
    while (cp_has_index_named(machine, dir, name) && !machine->arena->fault)
        name = cp_concat(machine->arena, name, "-2", "");
    return name;
}

static const char *setting(cp_arena *arena, const char *key, const char *value) {
    return value ? cp_format(arena, "%s = \"%s\"", key, cp_replace_char(arena, value, '"', '\''))
                 : NULL;
}

/* A table that is there twice spoils the manifest, so a second paste looks for `sign`. */
static const cp_fix *append(cp_machine *machine, const char *dir, const char *sign,
                            const cp_vector *lines) {
    cp_arena *arena = machine->arena;
    const char *path = cp_disk_is_same(machine, dir, cp_working_dir(machine))
                           ? "pyproject.toml"
                           : cp_native_path(arena, cp_join(arena, dir, "pyproject.toml"));
    cp_vector words = CP_LIST(arena, "''");
    CP_EACH(const char, line, lines) {
        cp_push(arena, &words, cp_shell_word(arena, line));
    }
    const char *file = cp_shell_word(arena, path);
    const char *text = cp_join_all(arena, &words, CP_PER_OS(" ", ", "));
    sign = cp_shell_word(arena, sign);
    return cp_fix_shell(
        arena,
        CP_IS_WINDOWS
            ? cp_format(arena,
                        "if (!(Select-String -Quiet -SimpleMatch %s %s)) { Add-Content %s %s }",
                        sign, file, file, text)
            : cp_format(arena, "{ grep -qF %s %s || printf '%%s\\n' %s >> %s; }", sign, file, text,
                        file));
}

const cp_fix *cp_fix_uv_index(cp_machine *machine, const char *dir, const char *name,
                              const char *address) {
    cp_arena *arena = machine->arena;
    const cp_vector *manifest = cp_manifest_in(machine, dir);
    /* TOML cannot add to a list that is written in brackets. */
    bool is_inline =
        cp_toml_has(manifest, "tool/uv/index") && !cp_toml_value(manifest, "tool/uv/index/0");
    if (is_inline || cp_has_index_named(machine, dir, name))
        return NULL;
    const char *naming = setting(arena, "name", name);
    cp_vector lines = CP_LIST(arena, "[[tool.uv.index]]", naming, setting(arena, "url", address),
                              "explicit = true");
    return append(machine, dir, cp_concat(arena, "\"", name, "\""), &lines);
}

/* uv sets a source only if it hears of one index, and these count. */
static bool has_index_variable(cp_machine *machine) {
    return cp_config_value(machine->config, "UV_INDEX") ||
           cp_config_value(machine->config, "UV_DEFAULT_INDEX");
}

bool cp_needs_written_source(cp_machine *machine, const char *dir, const char *package) {
    cp_vector sources = cp_sources_of(machine, dir, package);
    CP_EACH(const cp_package_source, source, &sources) {
        if (source->marker || source->is_of_section)
            return true;
    }
    return has_index_variable(machine);
}

const cp_fix *cp_fix_by_hand(cp_arena *arena, const char *dir, const char *package) {
    return cp_fix_refused(
        arena,
        cp_format(arena, "%s has sources of %s for other extras or systems, so edit it by hand",
                  cp_join(arena, dir, "pyproject.toml"), package));
}

const cp_fix *cp_fix_uv_source(cp_machine *machine, const char *dir, const char *package,
                               const char *index) {
    cp_arena *arena = machine->arena;
    const char *heading = cp_concat(arena, "[[tool.uv.sources.", package, "]]");
    cp_vector sources = cp_sources_of(machine, dir, package), lines = {0};
    bool has_one_here = false;
    CP_EACH(const cp_package_source, source, &sources) {
        bool is_here = cp_may_apply(machine, source->marker);
        if (source->is_of_section || (!is_here && !source->index))
            return cp_fix_by_hand(arena, dir, package);
        cp_extend(arena, &lines,
                  CP_LIST(arena, heading, setting(arena, "index", is_here ? index : source->index),
                          setting(arena, "marker", source->marker)));
        has_one_here |= is_here;
    }
    if (!has_one_here)
        cp_extend(arena, &lines,
                  CP_LIST(arena, heading, setting(arena, "index", index),
                          sources.count ? setting(arena, "marker",
                                                  CP_PER_OS("sys_platform == 'linux'",
                                                            "sys_platform == 'win32'"))
                                        : NULL));
    return append(machine, dir, heading, &lines);
}
