/* The record of what cupath made in a bundle: a line with the format version, and then for each
 * file and each user that needs it, NAME, FINGERPRINT, MAJOR, USER and perhaps VERSION between
 * tabs.
 *
 * A user is a component, or the way from the bundle to a program, which stays true when the two
 * move together. A user that is only a file name could be any program, so no later call is taken
 * for it and its files stay. */
#include "bundle/bundle.h"

#include "base/checksum.h"
#include "catalog/nvidia_names.h"
#include "os/writing.h"
#include "view/tree.h"

#include <inttypes.h>

static const char record_name[] = ".cupath-bundle";
static const char format_name[] = "cupath bundle ", first_line[] = "cupath bundle 1";

enum {
    LARGEST_RECORD = 16 << 20,
    SAMPLE = 1 << 16
};

const char *cp_fingerprint_of_link(cp_arena *arena, const char *target) {
    return cp_concat(arena, "link-", cp_digest(arena, target), "");
}

/* Both ends of a library, which hold its build ID and its tables, stand for gigabytes between. */
const char *cp_fingerprint(cp_arena *arena, const char *path, bool follows) {
    const char *target = follows ? NULL : cp_os_read_link(arena, path);
    if (target)
        return cp_fingerprint_of_link(arena, target);
    cp_input input;
    if (!cp_input_open(&input, arena, path, NULL))
        return cp_os_lstat(arena, path).type == CP_FILE_ABSENT ? NULL : "other";
    uint64_t size = input.size, sample = size < SAMPLE ? size : SAMPLE, sum = CP_EMPTY_CHECKSUM;
    const uint64_t starts[] = {0, size - sample};
    for (size_t index = 0; index < CP_COUNT(starts); index++) {
        const unsigned char *bytes = cp_input_slice(&input, starts[index], sample);
        sum = bytes ? cp_checksum_add(sum, bytes, (size_t)sample) : 0;
    }
    cp_input_close(&input);
    return cp_format(arena, "%" PRIu64 "-%016" PRIx64, size, sum);
}

cp_vector cp_bundle_read(cp_arena *arena, const char *dir) {
    const char *rest = cp_read_text(arena, cp_join(arena, dir, record_name), NULL, LARGEST_RECORD);
    const char *first = cp_next_field(arena, &rest, "\r\n");
    cp_vector lines = {0};
    cp_map found = {0};
    if (first && cp_after(first, format_name) && !cp_equal(first, first_line))
        cp_fail(
            arena, CUPATH_IO_ERROR,
            cp_phrase(arena, "%s was made by a newer cupath; use that, or another directory", dir));
    if (!first || !cp_equal(first, first_line))
        return lines;
    CP_EACH_FIELD(arena, text, rest, "\r\n") {
        const char *fields = text, *name = cp_next_field(arena, &fields, "\t");
        const char *fingerprint = cp_next_field(arena, &fields, "\t");
        const char *major = cp_next_field(arena, &fields, "\t");
        const char *user = cp_next_field(arena, &fields, "\t");
        name = user ? cp_unescaped(arena, name) : NULL;
        /* Only a plain name, so that no record can lead out of the directory. */
        if (!name || strpbrk(name, "/\\:") || *name == '.')
            continue;
        if (!cp_map_get(&found, name))
            cp_map_add(arena, &found, name,
                       cp_fingerprint(arena, cp_join(arena, dir, name), false));
        const char *now = cp_map_get(&found, name);
        if (now && cp_equal(now, fingerprint))
            cp_push(arena, &lines,
                    CP_MAKE(arena, cp_bundle_line, name, fingerprint, cp_unescaped(arena, user),
                            cp_version_parse(major).number[0],
                            cp_version_parse(cp_next_field(arena, &fields, "\t"))));
    }
    return lines;
}

void cp_bundle_record(cp_arena *arena, const char *dir, const cp_vector *lines) {
    cp_vector texts = CP_LIST(arena, first_line);
    CP_EACH(const cp_bundle_line, line, lines) {
        cp_push(arena, &texts,
                cp_format(arena, "%s\t%s\t%d\t%s\t%s", cp_escaped(arena, line->name),
                          line->fingerprint, line->major, cp_escaped(arena, line->user),
                          line->version.count ? cp_version_text(arena, line->version) : ""));
    }
    const char *path = cp_join(arena, dir, record_name),
               *next = cp_concat(arena, path, ".next", "");
    cp_os_write_text(arena, next, cp_concat(arena, cp_join_all(arena, &texts, "\n"), "\n", ""));
    cp_os_replace(arena, next, path);
}

bool cp_is_bundled_copy(cp_machine *machine, const char *path) {
    cp_arena *arena = machine->arena;
    if (!cp_is_nvidia_name(path))
        return false;
    const char *real = cp_disk_real_path(machine, path), *dir = cp_parent(arena, real);
    if (cp_map_add(arena, cp_memory(machine, "bundles"), dir, dir)) {
        cp_vector lines = cp_bundle_read(arena, dir);
        CP_EACH(const cp_bundle_line, line, &lines) {
            cp_map_add(arena, cp_memory(machine, "bundled copies"), cp_join(arena, dir, line->name),
                       line);
        }
    }
    return cp_map_get(cp_memory(machine, "bundled copies"), real) != NULL;
}

/* With the links resolved in as much of it as exists. */
static const char *real_dir(cp_machine *machine, const char *dir) {
    const char *parent = cp_parent(machine->arena, dir);
    if (cp_disk_is_dir(machine, dir) || cp_equal(parent, dir) || machine->arena->fault)
        return cp_disk_real_path(machine, dir);
    return cp_join(machine->arena, real_dir(machine, parent), cp_basename(dir));
}

const char *cp_way_between(cp_machine *machine, const char *from, const char *to) {
    cp_arena *arena = machine->arena;
    cp_vector steps = {0};
    to = real_dir(machine, to);
    for (from = real_dir(machine, from); !cp_is_below(to, from); from = cp_parent(arena, from)) {
        if (arena->fault || cp_equal(from, cp_parent(arena, from)))
            return to;
        cp_push(arena, &steps, "..");
    }
    const char *rest = to + strlen(from);
    cp_push(arena, &steps, steps.count ? NULL : ".");
    cp_push(arena, &steps, *rest ? rest + (*rest == '/') : NULL);
    return cp_join_all(arena, &steps, "/");
}
