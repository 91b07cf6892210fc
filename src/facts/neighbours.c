/* The toolkit release that the files around a candidate show. */
#include "facts/facts.h"
#include "formats/settings.h"

/* What the sound copies of the commonest libraries below `root` agree on. */
static cp_version release_of_basics(cp_machine *machine, cp_layout layout, const char *root) {
    cp_version release = {0};
    for (size_t index = 0; index < CP_BASIC_COUNT; index++) {
        cp_vector copies =
            cp_copies_in(machine, (cp_query){.component = &cp_components[index]}, layout, root);
        CP_EACH(cp_candidate, sample, &copies) {
            /* A site's cuNN directory says nothing of the older wheels around it. */
            if (cp_inspect(machine, CUPATH_LIB, sample->file)->flaw ||
                (layout == CP_LAYOUT_WHEEL && cp_match("cu#", cp_basename(sample->root))))
                continue;
            cp_version own = cp_version_cut(cp_version_parse(cp_named_version(machine, sample)), 2);
            if (!own.count)
                own = (cp_version){1, {cp_evident_major(machine, sample)}};
            if (release.count && own.number[0] != release.number[0])
                return (cp_version){0};
            if (own.number[0] && own.count > release.count)
                release = own;
        }
    }
    return release;
}

static cp_version release_of_root(cp_machine *machine, const char *root) {
    enum {
        MANIFEST_START = 1024
    };
    if (!root)
        return (cp_version){0};
    const cp_component *runtime = cp_component_named(CUPATH_HEADER, "cudart");
    cp_version release = cp_conda_version(machine, root, "cudatoolkit cuda-version");
    const char *manifest =
        release.count
            ? NULL
            : cp_disk_text(machine, cp_join(machine->arena, root, "version.json"), MANIFEST_START);
    if (manifest)
        release = cp_manifest_version(manifest);
    cp_layout layout =
        cp_equal(root, cp_distribution_root) ? CP_LAYOUT_DISTRIBUTION : CP_LAYOUT_TOOLKIT;
    if (release.count < 2)
        release = release_of_basics(machine, layout, root);
    if (release.count >= 2)
        return cp_version_cut(release, 2);
    cp_version stated = cp_header_version_below(machine, runtime->product, layout, root, release);
    return stated.count ? stated : release;
}

cp_version cp_installation_release(cp_machine *machine, const cp_candidate *candidate) {
    const char *site = cp_site_of(machine, candidate);
    /* Wheels are installed one by one, so their neighbours show a major at most. */
    if (site)
        return cp_version_cut(release_of_basics(machine, CP_LAYOUT_WHEEL, site), 1);
    cp_version release = release_of_root(machine, cp_root_behind_links(machine, candidate));
    if (!release.count)
        release = release_of_root(machine, cp_root_of(machine, candidate));
    if (release.count || candidate->component->kind != CUPATH_LIB)
        return release;
    const char *dir = cp_parent(machine->arena, candidate->file);
    return release_of_basics(machine, CP_LAYOUT_LIBRARIES, dir);
}
