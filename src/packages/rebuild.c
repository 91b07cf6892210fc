/* What to tell the user of an extension whose builds the catalog does not know. */
#include "packages/remedies.h"

/* libstdc++ has two ABIs for std::string, and the names of the new one have this mark. */
static bool is_of_new_abi(const cp_framework *host, const char *symbol) {
    return (strstr(symbol, "St7__cxx11") || strstr(symbol, "B5cxx11")) &&
           cp_matches_any(host->symbols, symbol);
}

static bool has_new_abi(const cp_subject *host) {
    cp_machine *machine = host->machine;
    CP_EACH(const cp_record_row, file, cp_binaries_of(machine, host->distribution)) {
        if (!cp_matches_any(host->row->libraries, cp_basename(file->path)))
            continue;
        CP_EACH(const char, symbol,
                cp_exports_of(machine, cp_inspect(machine, CUPATH_LIB, file->path))) {
            if (is_of_new_abi(host->row, symbol))
                return true;
        }
    }
    return false;
}

/* Without these options the installer would build against a framework of its own choice, or take
 * the old build from its cache. */
static const char *line_that_builds(const cp_subject *package) {
    cp_arena *arena = package->arena;
    const cp_distribution *installed = package->distribution;
    const char *options =
        cp_concat(arena, "--no-build-isolation --no-cache-dir --no-deps --force-reinstall ",
                  "--no-binary ", installed->name);
    const char *requirement = cp_format(arena, "%s==%.*s", installed->name,
                                        (int)strcspn(installed->version, "+"), installed->version);
    return cp_fix_line(arena, cp_fix_pip_unchecked(package->machine, installed->site, CP_INSTALL,
                                                   options, CP_LIST(arena, requirement)));
}

cp_remedy cp_rebuild_extension(const cp_subject *package) {
    cp_arena *arena = package->arena;
    const cp_subject *host = package->host;
    const char *abi = CP_IS_WINDOWS || !host->row->symbols ? NULL
                      : has_new_abi(host)                  ? "the C++11 ABI (cxx11abiTRUE)"
                                                           : "the old C++ ABI (cxx11abiFALSE)";
    const char *cuda = host->release.count
                           ? cp_concat(arena, "CUDA ", cp_version_text(arena, host->release), "")
                           : NULL;
    cp_vector needs = CP_LIST(arena, cp_distribution_label(arena, host->distribution), cuda, abi);
    const char *line = cp_conda_home_of(package) ? NULL : line_that_builds(package);
    const char *own = line ? cp_concat(arena, "Build it, if its source is on PyPI:  ", line, "")
                           : "Build it from source.";
    return (cp_remedy){.advice = cp_format(arena, "It needs a build for %s.",
                                           cp_list_in_words(arena, &needs, "and")),
                       CP_LIST(arena, own)};
}
