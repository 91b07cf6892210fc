/* Turns the words of a call into programs and components. */
#include "bundle/bundle.h"

#include "catalog/spellings.h"
#include "facts/gpu.h"
#include "report/miss.h"
#include "view/places.h"

/* The file that a word names, or NULL if it can only be a component's name. */
static const char *file_named(cp_machine *machine, const char *word) {
    const char *path = cp_given_path(machine, word);
    if (cp_basename(word) != word || cp_disk_is_file(machine, path))
        return path;
    const char *command = cp_which(machine, word);
    if (command)
        return command;
    /* A project may well have a directory named nccl. */
    bool is_name =
        cp_component_spelt(machine->arena, CUPATH_LIB, word) || !cp_disk_has_entry(machine, path);
    return is_name ? NULL : path;
}

static cp_inspection *binary_at(cp_machine *machine, const char *path) {
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
    if (cp_is_binary(&file->binary))
        return file;
    const char *reason = cp_disk_is_dir(machine, path) ? "it is a directory; name the files in it"
                         : file->flaw == CP_FLAW_FORMAT
                             ? "it is not a compiled program or a library"
                             : file->reason;
    cp_fail(
        machine->arena, CUPATH_BAD_ARGUMENT,
        cp_phrase(machine->arena, "cannot make a bundle for %s: %s", path, reason ? reason : ""));
    return NULL;
}

static bool has_file_for(const cp_bundle *bundle, const char *user) {
    CP_EACH(const cp_bundled, file, &bundle->files) {
        if (cp_contains(&file->users, user))
            return true;
    }
    return false;
}

static void add_program(cp_resolver *resolver, cp_bundle *bundle, const char *path) {
    cp_machine *machine = resolver->machine;
    cp_arena *arena = resolver->arena;
    cp_inspection *file = binary_at(machine, path);
    if (!file)
        return;
    const char *real = cp_disk_real_path(machine, path);
    const char *user =
        cp_concat(arena, cp_way_between(machine, bundle->dir, cp_parent(arena, real)), "/",
                  cp_basename(real));
    int major = cp_bundle_add(resolver, bundle, file, user, 0);
    bundle->major = bundle->major ? bundle->major : major;
    cp_push(arena, &bundle->users, user);
    cp_push(arena, &bundle->programs,
            CP_MAKE(arena, cp_bundle_program, path, has_file_for(bundle, user),
                    cp_links_cupath(machine, file)));
}

/* The library for a name, or NULL for one of the driver's or after a fault. */
static cp_candidate *library_named(cp_resolver *resolver, cp_bundle *bundle, const char *name) {
    cp_arena *arena = resolver->arena;
    cp_search *search = cp_search_for_request(resolver, CUPATH_LIB, name, NULL);
    if (arena->fault == CUPATH_UNKNOWN_NAME)
        arena->fault_message =
            cp_phrase(arena, "there is no file '%s', and %s", name, arena->fault_message);
    if (!search)
        return NULL;
    if (!(search->component->product->flags & CP_DRIVER) &&
        !(search->file_name && cp_is_driver_file_name(search->file_name)))
        return cp_choose_or_fail(resolver, search);
    cp_push(arena, &bundle->notes,
            cp_phrase(arena, "%s is part of the driver, which is never copied.", name));
    return NULL;
}

/* They are of one CUDA major, as cupath_load_all() will want, and prefer the programs'. */
static void add_components(cp_resolver *outer, cp_bundle *bundle, const cp_vector *names) {
    cp_arena *arena = outer->arena;
    cp_config config = *outer->config;
    config.preferred_cuda = bundle->major;
    cp_resolver *resolver = cp_resolver_within(outer, &config);
    if (!resolver)
        return;
    int set_major = bundle->major;
    CP_EACH(const char, name, names) {
        cp_candidate *library = arena->fault ? NULL : library_named(resolver, bundle, name);
        if (!library)
            continue;
        int major = cp_major_of(resolver->machine, library);
        if (major && set_major && major != set_major)
            cp_fail(arena, CUPATH_NOT_FOUND,
                    cp_phrase(arena,
                              "the %s here is of CUDA %d, and the rest of CUDA %d. To see what to "
                              "install, add --cuda %d",
                              name, major, set_major, set_major));
        set_major = set_major ? set_major : major;
        /* The same name of another major serves another program, so it is another user. */
        const char *user = cp_format(arena, "%s (CUDA %d)", library->component->name, major);
        cp_push(arena, &bundle->users, user);
        cp_bundle_add(outer, bundle, cp_inspect(outer->machine, CUPATH_LIB, library->path), user,
                      set_major);
    }
    cp_machine_end(resolver->machine);
}

void cp_bundle_select(cp_resolver *outer, cp_bundle *bundle, const char *const *words) {
    cp_arena *arena = outer->arena;
    cp_config config = *outer->config;
    config.is_hidden = cp_is_bundled_copy;
    cp_resolver *resolver = cp_resolver_within(outer, &config);
    if (!resolver)
        return;
    cp_vector names = {0};
    for (; *words && !arena->fault; words++) {
        const char *path = file_named(resolver->machine, *words);
        /* A pattern such as lib/NAME* also matches copies. One from another bundle stands for its
         * name, and those in this one stay for their own users. */
        if (path && !cp_is_bundled_copy(resolver->machine, path))
            add_program(resolver, bundle, path);
        else if (!path || !cp_disk_is_same(resolver->machine, cp_parent(arena, path), bundle->dir))
            cp_push(arena, &names, cp_basename(*words));
    }
    add_components(resolver, bundle, &names);
    cp_machine_end(resolver->machine);
}
