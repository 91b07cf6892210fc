/* Decides what to write into a bundle and what to remove. A file goes only when each user that it
 * was copied for is named again and does without it, and no file that stays needs it. */
#include "bundle/bundle.h"

#include "facts/gpu.h"
#include "view/tree.h"

static bool lists(const cp_vector *lines, const char *name) {
    CP_EACH(const cp_bundle_line, line, lines) {
        if (cp_equal(line->name, name))
            return true;
    }
    return false;
}

/* The record's lines for this file whose users are not named now. */
static cp_vector lines_of_others(cp_arena *arena, const cp_bundle *bundle,
                                 const cp_bundle_plan *plan, const char *name) {
    cp_vector others = {0};
    CP_EACH(const cp_bundle_line, line, &plan->old) {
        if (cp_equal(line->name, name) && !cp_contains(&bundle->users, line->user))
            cp_push(arena, &others, line);
    }
    return others;
}

static void add_line(cp_arena *arena, cp_bundle_plan *plan, cp_bundle_line line, const char *user) {
    line.user = user;
    cp_push(arena, &plan->lines, cp_duplicate(arena, &line, sizeof line));
}

static bool is_users_own_copy(cp_arena *arena, const cp_bundled *file, const char *path) {
    return !file->is_link && cp_os_lstat(arena, path).type == CP_FILE_REGULAR &&
           cp_same_file(cp_os_stat(arena, path), cp_os_stat(arena, file->source));
}

static void plan_file(cp_arena *arena, const cp_bundle *bundle, const cp_bundled *file,
                      cp_bundle_plan *plan) {
    const char *path = cp_join(arena, bundle->dir, file->name);
    const char *wanted = file->is_link ? cp_fingerprint_of_link(arena, file->source)
                                       : cp_fingerprint(arena, file->source, true);
    const char *found = cp_fingerprint(arena, path, false);
    bool is_there = found && wanted && cp_equal(found, wanted);
    if (found && !lists(&plan->old, file->name)) {
        if (!is_there && !is_users_own_copy(arena, file, path))
            cp_fail_taken(arena, path);
        return;
    }
    cp_bundle_line line = {file->name, wanted ? wanted : "", NULL, file->major, file->version};
    cp_vector others = lines_of_others(arena, bundle, plan, file->name), users = {0};
    const cp_bundle_line *other = cp_at(&others, 0);
    if (other && other->major && file->major && other->major != file->major)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena,
                          "%s is there for %s, which needs CUDA %d and not %d; give each major a "
                          "directory of its own",
                          path, other->user, other->major, file->major));
    if (other && !is_there && cp_version_older(file->version, other->version)) {
        line = *other;
        cp_push(arena, &plan->newer, file);
        cp_push(arena, &plan->notes,
                cp_phrase(arena, "%s stays at %s, the newer version that %s was bundled with.",
                          file->name, cp_version_text(arena, other->version), other->user));
    } else if (!is_there) {
        cp_push(arena, &plan->to_write, file);
        plan->size += file->size;
    }
    cp_extend(arena, &users, file->users);
    CP_EACH(const cp_bundle_line, earlier, &others) {
        cp_push_unique(arena, &users, earlier->user);
    }
    CP_EACH(const char, user, &users) {
        add_line(arena, plan, line, user);
    }
}

/* What a file in the bundle links, links to, or opens as a part of itself. */
static cp_vector names_needed_by(cp_machine *machine, const char *path) {
    cp_arena *arena = machine->arena;
    const cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
    cp_candidate *library = cp_as_nvidia_library(machine, file);
    cp_vector names = CP_LIST(arena, cp_disk_read_link(machine, path));
    cp_extend(arena, &names, file->binary.needed);
    if (!library)
        return names;
    CP_EACH(const cp_candidate, part, cp_parts_of(machine, library)) {
        cp_push(arena, &names, cp_basename(part->path));
    }
    return names;
}

/* One program's upgrade of a shared library may have brought files that the others now need too. */
static void keep_needs_of(cp_machine *machine, const cp_bundle *bundle, cp_bundle_plan *plan,
                          const cp_bundle_line *kept) {
    cp_vector names = names_needed_by(machine, cp_join(machine->arena, bundle->dir, kept->name));
    CP_EACH(const cp_bundle_line, line, &plan->old) {
        if (cp_contains(&names, line->name) && !lists(&plan->lines, line->name))
            add_line(machine->arena, plan, *line, kept->user);
    }
}

cp_bundle_plan cp_plan_bundle(cp_machine *machine, const cp_bundle *bundle) {
    cp_arena *arena = machine->arena;
    cp_bundle_plan plan = {.old = cp_bundle_read(arena, bundle->dir)};
    cp_vector other_users = {0};
    CP_EACH(const cp_bundled, file, &bundle->files) {
        plan_file(arena, bundle, file, &plan);
    }
    CP_EACH(const cp_bundle_line, line, &plan.old) {
        bool is_others = !cp_contains(&bundle->users, line->user);
        if (cp_map_get(&bundle->by_name, line->name))
            continue;
        if (is_others || cp_map_get(&bundle->unmet, line->name))
            cp_push(arena, &plan.lines, line);
        if (is_others)
            cp_push_unique(arena, &other_users, line->user);
    }
    /* The needs of a file that was selected now are in the plan already. */
    CP_EACH(const cp_bundle_line, line, &plan.lines) {
        const cp_bundled *file = cp_map_get(&bundle->by_name, line->name);
        if (!file || cp_version_older(file->version, line->version))
            keep_needs_of(machine, bundle, &plan, line);
    }
    CP_EACH(const cp_bundle_line, line, &plan.old) {
        if (!lists(&plan.lines, line->name))
            cp_push_unique(arena, &plan.to_remove, line->name);
    }
    if (other_users.count)
        cp_push(arena, &plan.notes,
                cp_phrase(arena, "The directory also keeps the libraries of %s, from before.",
                          cp_join_all(arena, &other_users, ", ")));
    return plan;
}
