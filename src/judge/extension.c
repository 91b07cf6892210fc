/* Holds an extension against the framework that it was built for. */
#include "catalog/nvidia_names.h"
#include "formats/elf_lookup.h"
#include "judge/needs.h"

/* Those of the imports that `provider` does not define. */
static cp_vector not_defined_by(cp_machine *machine, cp_inspection *provider,
                                const cp_vector *imports) {
    cp_vector rest = {0};
    cp_input input;
    cp_elf_lookup lookup;
    bool is_open = imports->count && cp_disk_open(machine, provider->path, &input);
    bool has_table = is_open && cp_elf_open_lookup(&input, &provider->binary, &lookup);
    CP_EACH(const cp_import, import, imports) {
        if (!(has_table ? cp_elf_defines(&lookup, import->name)
                        : cp_exports(machine, provider, import->name)))
            cp_push(machine->arena, &rest, import);
    }
    if (is_open)
        cp_input_close(&input);
    return rest;
}

/* What it links to, and then all of the framework that Python has loaded before. */
static cp_vector providers_for(const cp_subject *package, const cp_link_map *map) {
    cp_machine *machine = package->machine;
    const cp_subject *host = package->host;
    cp_vector providers = {0};
    CP_EACH(const cp_object, object, &map->objects) {
        cp_push(package->arena, &providers, object->file);
    }
    CP_EACH(const cp_record_row, file, cp_binaries_of(machine, host->distribution)) {
        if (cp_matches_any(host->row->libraries, cp_basename(file->path)))
            cp_push(package->arena, &providers, cp_inspect(machine, CUPATH_LIB, file->path));
    }
    return providers;
}

/* It has no reason if none is missing. */
static cp_problem missing_symbols(const cp_subject *package, cp_inspection *binary,
                                  const cp_link_map *map) {
    cp_machine *machine = package->machine;
    const cp_subject *host = package->host;
    cp_vector lacking = {0};
    CP_EACH(const cp_import, import, cp_imports_of(machine, binary)) {
        if (cp_matches_any(host->row->symbols, import->name))
            cp_push(package->arena, &lacking, import);
    }
    cp_vector providers = lacking.count ? providers_for(package, map) : (cp_vector){0};
    cp_map asked = {0};
    /* The framework's own libraries come first, and as a rule leave nothing for the others. */
    for (int is_frameworks = 1; is_frameworks >= 0; is_frameworks--) {
        CP_EACH(cp_inspection, provider, &providers) {
            if (cp_matches_any(host->row->libraries, cp_basename(provider->path)) ==
                    is_frameworks &&
                !cp_is_nvidia_name(cp_basename(provider->path)) &&
                cp_map_add(package->arena, &asked, provider->path, provider))
                lacking = not_defined_by(machine, provider, &lacking);
        }
    }
    const cp_import *first = cp_at(&lacking, 0);
    if (!first)
        return (cp_problem){0};
    return (cp_problem){
        .reason = cp_format(package->arena, "it needs %zu symbol%s that %s lacks", lacking.count,
                            lacking.count > 1 ? "s" : "",
                            cp_distribution_label(package->arena, host->distribution)),
        .note = cp_format(package->arena, "%s %s.",
                          lacking.count > 1 ? "One such symbol is" : "The symbol is", first->name)};
}

/* An extension for another major may still work, if it finds that major's libraries. */
static const char *other_major(const cp_subject *package, const cp_link_map *map) {
    const cp_subject *host = package->host;
    int major = cp_major_of_link_map(map);
    bool matters = package->row->flags & CP_BUILT_WITH_HOST;
    CP_EACH(const cp_binding, binding, &map->bindings) {
        matters |= !binding->provider && !binding->is_left_out && !binding->is_at_run_time &&
                   cp_nvidia_library_named(package->arena, binding->name);
    }
    cp_version own =
        cp_tagged_release(package->machine, package->distribution, package->row->tagged_in);
    if (cp_version_differs(own, host->release))
        return cp_format(package->arena, "it is built for CUDA %s, and %s for CUDA %s",
                         cp_version_text(package->arena, own),
                         cp_distribution_label(package->arena, host->distribution),
                         cp_version_text(package->arena, host->release));
    if (!matters || !major || !host->release.count || major == cp_major_of_package(host))
        return NULL;
    return cp_format(package->arena, "it is built for CUDA %d, and %s for CUDA %d", major,
                     cp_distribution_label(package->arena, host->distribution),
                     cp_major_of_package(host));
}

cp_problem cp_judge_extension(const cp_subject *subject, const cp_need *need) {
    cp_inspection *binary = need->object->file;
    const char *libraries = subject->host->row->libraries;
    bool is_linked = false;
    CP_EACH(const char, name, &binary->binary.needed) {
        is_linked |= cp_matches_any(libraries, name);
    }
    if (!is_linked || cp_matches_any(libraries, cp_basename(binary->path)))
        return (cp_problem){0};
    /* Each node of a fleet asks again. */
    cp_map *known = cp_memory(subject->machine, "symbols that extensions lack");
    const char *key = cp_concat(subject->arena, need->attempt->file->path, "//", binary->path);
    const cp_problem *earlier = cp_map_get(known, key);
    cp_problem symbols = earlier ? *earlier : missing_symbols(subject, binary, &need->attempt->map);
    if (!earlier)
        cp_map_add(subject->arena, known, key,
                   cp_duplicate(subject->arena, &symbols, sizeof symbols));
    return (cp_problem){CP_PACKAGE_MISMATCH,
                        .reason = symbols.reason ? symbols.reason
                                                 : other_major(subject, &need->attempt->map),
                        {binary->path},
                        .note = symbols.note};
}

const char *cp_lacking_in_namespace(const cp_need *need) {
    cp_machine *machine = need->attempt->subject->machine;
    const char *stem = cp_after(need->binding->name, "lib");
    if (!stem)
        return NULL;
    int length = (int)strcspn(stem, ".");
    const char *name = cp_format(machine->arena, "%d%.*s", length, length, stem);
    cp_vector lacking = {0};
    CP_EACH(const cp_import, import, cp_imports_of(machine, need->binding->user->file)) {
        const char *rest = cp_after(import->name, "_Z");
        if (rest && cp_after(rest + strspn(rest, "TIVSNK"), name))
            cp_push(machine->arena, &lacking, import);
    }
    lacking = not_defined_by(machine, need->binding->provider->file, &lacking);
    CP_EACH(const cp_object, object, &need->attempt->map.objects) {
        lacking = not_defined_by(machine, object->file, &lacking);
    }
    const cp_import *first = cp_at(&lacking, 0);
    return first ? first->name : NULL;
}
