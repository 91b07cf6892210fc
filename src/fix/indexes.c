#include "fix/indexes.h"

#include "fix/manifest.h"
#include "formats/address.h"
#include "formats/toml.h"
#include "sources/python.h"

/* Each function keeps what an earlier, and so weightier, setting gave. */
static void add_addresses(cp_arena *arena, const char *text, bool is_default, cp_indexes *found) {
    CP_EACH_FIELD(arena, word, text, " \t\r\n\"',[]") {
        const char *host = strstr(word, "://");
        if (!host)
            continue;
        /* uv takes NAME=ADDRESS too. */
        size_t name = strcspn(word, "=:");
        const char *address = word[name] == '=' ? word + name + 1 : word;
        address = cp_copy_n(arena, address, strlen(address) - cp_ends_with(address, "/"));
        const char *slash = strrchr(address, '/'), *tag = slash ? slash + 1 : "";
        bool is_tagged = cp_match("cu#", tag) || cp_equal(tag, "cpu");
        if (is_tagged && !found->tag && !strstr(address, "/nightly/")) {
            found->tag = tag;
            if (cp_is_public_address(arena, address))
                found->root = cp_copy_n(arena, address, (size_t)(tag - address));
        }
        found->has_mirror |= is_default && !is_tagged && !cp_after(host, "://pypi.org/");
    }
}

/* Serves pip.conf and uv.toml alike. A value may go on in indented lines. */
static void add_file(cp_machine *machine, const char *path, cp_indexes *found) {
    cp_arena *arena = machine->arena;
    const char *text = path ? cp_disk_text(machine, path, CP_LARGEST_SETTINGS) : NULL, *key = "";
    bool has_default = text && (strstr(text, "default = true") || strstr(text, "default=true"));
    CP_EACH_FIELD(arena, whole, text, "\r\n") {
        const char *line = cp_past_blanks(whole), *value = line;
        size_t length = strspn(line, "abcdefghijklmnopqrstuvwxyz-_");
        const char *rest = cp_past_blanks(line + length);
        if (length && (*rest == '=' || (*rest == ':' && rest[1] != '/'))) {
            key = cp_replace_char(arena, cp_copy_n(arena, line, length), '_', '-');
            value = rest + 1;
        }
        if (*line != '#' && *line != ';' && cp_is_among(key, "index-url extra-index-url index url"))
            add_addresses(arena, value,
                          cp_equal(key, "index-url") || (has_default && !cp_after(key, "extra")),
                          found);
    }
}

static const char *below(cp_machine *machine, const char *dir, const char *name) {
    return dir ? cp_join(machine->arena, dir, name) : NULL;
}

static void add_files(cp_machine *machine, const char *variable, cp_vector usual,
                      cp_indexes *found) {
    const char *named = cp_getenv(machine, variable);
    cp_vector paths = named ? CP_LIST(machine->arena, cp_typed_path(machine, named)) : usual;
    CP_EACH(const char, path, &paths) {
        add_file(machine, path, found);
    }
}

/* Such an index serves only the packages that name it. */
static bool is_explicit(cp_arena *arena, const cp_vector *manifest, const char *url_key) {
    const char *table = cp_parent(arena, url_key);
    const char *value =
        cp_toml_value(manifest, cp_format(arena, "%s/explicit %s/priority", table, table));
    return value && cp_is_among(value, "true explicit");
}

static void add_manifests(cp_machine *machine, const cp_project *project, cp_indexes *found) {
    cp_vector members = cp_members_of(machine, project);
    CP_EACH(const char, dir, &members) {
        const cp_vector *manifest = cp_manifest_in(machine, dir);
        CP_EACH(const cp_toml_entry, entry, manifest) {
            if (cp_is_index_key(entry->key))
                add_addresses(machine->arena, entry->value,
                              !is_explicit(machine->arena, manifest, entry->key), found);
        }
    }
}

cp_indexes cp_indexes_of(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    cp_indexes found = {0};
    const cp_project *project = cp_project_of_site(machine, NULL);
    if (project)
        add_manifests(machine, project, &found);
    CP_EACH_WORD(arena, name,
                 "PIP_INDEX_URL UV_DEFAULT_INDEX UV_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX "
                 "UV_EXTRA_INDEX_URL") {
        add_addresses(arena, cp_config_value(machine->config, name),
                      !strstr(name, "EXTRA") && !cp_equal(name, "UV_INDEX"), &found);
    }
    const char *home = cp_getenv_path(machine, CP_PER_OS("HOME", "USERPROFILE"));
    const char *user = cp_getenv_path(machine, CP_PER_OS("XDG_CONFIG_HOME", "APPDATA"));
    const char *system = CP_PER_OS("/etc", cp_getenv_path(machine, "ProgramData"));
    user = user ? user : below(machine, home, ".config");
    add_files(
        machine, "PIP_CONFIG_FILE",
        CP_LIST(arena,
                below(machine, cp_python_of(machine)->prefix, CP_PER_OS("pip.conf", "pip.ini")),
                below(machine, user, CP_PER_OS("pip/pip.conf", "pip/pip.ini")),
                below(machine, home, CP_PER_OS(".pip/pip.conf", "pip/pip.ini")),
                below(machine, system, CP_PER_OS("pip.conf", "pip/pip.ini"))),
        &found);
    add_files(machine, "UV_CONFIG_FILE",
              CP_LIST(arena, below(machine, cp_working_dir(machine), "uv.toml"),
                      below(machine, user, "uv/uv.toml"), below(machine, system, "uv/uv.toml")),
              &found);
    return found;
}

const char *cp_index_options(cp_machine *machine, const cp_framework *row, const char *tag) {
    cp_indexes own = cp_indexes_of(machine);
    if (own.tag && !own.root && cp_equal(own.tag, tag))
        return "";
    return cp_concat(machine->arena, "--index-url ", own.root ? own.root : row->index, tag);
}
