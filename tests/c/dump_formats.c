/* Prints what the readers see, one fact a line, for comparison with other tools.
 *
 * dump_formats elf FILE...
 * dump_formats cache FILE PREFIX... */
#include "base/text.h"
#include "catalog/processors.h"
#include "formats/elf.h"
#include "formats/ldcache.h"

#include <stdio.h>

static void print_fact(const char *key, const char *value) {
    if (value)
        printf("%s\t%s\n", key, value);
}

static void print_facts(const char *key, const cp_vector *values) {
    CP_EACH(const char, value, values) {
        print_fact(key, value);
    }
}

static void dump_elf(cp_input *input) {
    cp_binary binary;
    cp_vector imports = {0}, exports = {0}, versions = {0};
    cp_elf_read(input, cp_native_processor()->elf_machine, &binary);
    if (binary.form != CP_FORM_SOUND) {
        print_fact("unusable", binary.form == CP_FORM_FOREIGN ? "foreign" : "malformed");
        return;
    }
    print_fact("soname", binary.soname);
    print_fact("rpath", binary.rpath);
    print_fact("runpath", binary.runpath);
    print_facts("needed", &binary.needed);
    if (cp_elf_read_versions(input, &binary, &versions))
        print_facts("defines", &versions);
    CP_EACH(const cp_version_need, need, &binary.version_needs) {
        printf("requires\t%s %s\n", need->file, need->name);
    }
    print_fact("build-id", cp_elf_build_id(input, &binary));
    print_fact("stub", cp_elf_is_stub(input, &binary) ? "yes" : NULL);
    if (!cp_elf_read_imports(input, &binary, &imports) ||
        !cp_elf_read_exports(input, &binary, &exports))
        return;
    print_facts("export", &exports);
    CP_EACH(const cp_import, import, &imports) {
        printf("import\t%s@%s\n", import->name, import->need ? import->need->name : "");
    }
}

static void dump_cache(cp_input *input, char **prefixes) {
    cp_ldcache cache = cp_ldcache_read(cp_input_slice(input, 0, input->size), input->size,
                                       cp_native_processor()->cache_flags);
    for (; *prefixes; prefixes++) {
        cp_vector entries = {0};
        cp_ldcache_find(input->arena, &cache, *prefixes, &entries);
        print_fact("prefix", *prefixes);
        CP_EACH(const cp_ldcache_entry, entry, &entries) {
            print_fact(entry->name, entry->path);
        }
    }
}

/* Reads an ELF file, or a cache if there are `prefixes` to look up. */
static bool dump(const char *path, char **prefixes) {
    cp_arena arena = {0};
    cp_file file;
    cp_input input;
    bool opened = cp_os_open(&arena, path, NULL, &file);
    if (opened) {
        cp_input_from_file(&input, &arena, &file);
        if (prefixes) {
            dump_cache(&input, prefixes);
        } else {
            print_fact("file", path);
            dump_elf(&input);
        }
        cp_os_close(&file);
    }
    bool succeeded = opened && arena.fault == CUPATH_OK;
    cp_arena_free(&arena);
    return succeeded;
}

int main(int count, char **arguments) {
    if (count < 3)
        return 2;
    if (cp_equal(arguments[1], "cache"))
        return dump(arguments[2], arguments + 3) ? 0 : 1;
    for (int index = 2; index < count; index++) {
        if (!dump(arguments[index], NULL))
            return 1;
    }
    return 0;
}
