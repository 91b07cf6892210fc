#include "api/root.h"

#include "base/nearest.h"
#include "machine/archive.h"

static const char *nearest_entry(cp_machine *host, const char *path) {
    const char *parent = cp_parent(host->arena, path);
    cp_nearest nearest = {.word = cp_basename(path), .most_edits = 2};
    CP_EACH(const char, name, cp_disk_list(host, parent)) {
        cp_nearest_offer(&nearest, name);
    }
    return nearest.best ? cp_join(host->arena, parent, nearest.best) : NULL;
}

static bool is_there(cp_machine *host, const char *typed) {
    const char *path = cp_typed_path(host, typed);
    return *typed && cp_is_absolute(path) && cp_disk_info(host, path).type != CP_FILE_ABSENT;
}

/* IMAGE:CHOICE is split at the first colon before which there is a file. Both may hold colons. */
static cp_archive_request split_choice(cp_machine *host, const char *root) {
    cp_archive_request request = {.kind = CP_ARCHIVE_IMAGE, .typed = root};
    const char *colon = is_there(host, root) ? NULL : strchr(root, ':');
    for (; colon && !request.choice; colon = strchr(colon + 1, ':')) {
        const char *start = cp_copy_n(host->arena, root, (size_t)(colon - root));
        if (is_there(host, start)) {
            request.typed = start;
            request.choice = colon + 1;
        }
    }
    request.path = cp_disk_real_path(host, cp_typed_path(host, request.typed));
    return request;
}

static bool is_layout(cp_machine *host, const char *dir) {
    return cp_disk_is_file(host, cp_join(host->arena, dir, "oci-layout")) ||
           cp_disk_is_dir(host, cp_join(host->arena, dir, "blobs/sha256"));
}

static void refuse_absent(cp_machine *host, const char *root) {
    cp_arena *arena = host->arena;
    const char *nearest = nearest_entry(host, cp_typed_path(host, root));
    cp_fail(arena, CUPATH_BAD_ARGUMENT,
            cp_phrase(arena, "--root takes an image's file or directory, and '%s' is none; %s",
                      root,
                      nearest ? cp_format(arena, "did you mean '%s'?", nearest)
                              : "for an image in Docker, name what 'docker save -o' writes"));
}

void cp_configure_root(cp_machine *machine, cupath_context *context, const char *root) {
    cp_arena *arena = machine->arena;
    cp_machine host = {.arena = arena, .config = &(cp_config){0}};
    if (CP_IS_WINDOWS) {
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                "--root judges Linux images, and needs cupath for Linux");
        return;
    }
    cp_archive_request request = split_choice(&host, root);
    const char *path = request.path;
    bool is_packed = !cp_disk_is_dir(&host, path) || is_layout(&host, path);
    if (!is_there(&host, request.typed) || (request.choice && !is_packed))
        refuse_absent(&host, root);
    else if (is_packed)
        context->config.image = cp_archive_open(machine, request);
    else if (cp_disk_info(&host, cp_concat(arena, path, "/.", "")).type == CP_FILE_FORBIDDEN)
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena, "this user may not enter --root %s", path));
    if (arena->fault)
        return;
    context->config.root = cp_copy(&context->arena, path);
    context->config.processor = cp_processor_of_root(machine);
    const cp_listing *top = cp_disk_listing(machine, "/");
    if (top->type == CP_FILE_DIRECTORY && !top->names.count)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena, "--root %s is empty, so there is nothing to judge", root));
}

/* As a container's runtime finds it: by the user's name or number in /etc/passwd. */
static const char *home_of(cp_machine *machine, const char *stated) {
    enum {
        LARGEST_LIST = 1 << 20,
        NUMBER = 2,
        HOME = 5
    };
    cp_arena *arena = machine->arena;
    const char *user = stated ? cp_copy_n(arena, stated, strcspn(stated, ":")) : "0";
    CP_EACH_FIELD(arena, line, cp_disk_text(machine, "/etc/passwd", LARGEST_LIST), "\n") {
        cp_vector fields = {0};
        for (const char *at = line; at; at = strchr(at, ':') ? strchr(at, ':') + 1 : NULL)
            cp_push(arena, &fields, cp_copy_n(arena, at, strcspn(at, ":")));
        if (fields.count > HOME &&
            (cp_equal(fields.items[0], user) || cp_equal(fields.items[NUMBER], user)))
            return fields.items[HOME];
    }
    return cp_is_among(user, "0 root") ? "/root" : "/";
}

void cp_add_container_variables(cp_machine *machine, cupath_context *context) {
    cp_arena *keep = &context->arena;
    cp_config *config = &context->config;
    const cp_image_settings *settings = cp_image_settings_of(config);
    /* There the last entry of a name counts, and here the first. */
    for (size_t index = settings->variables.count; index-- > 0;)
        cp_push(keep, &config->environment, settings->variables.items[index]);
    if (config->image && config->image->settings && !cp_config_variable(config, "HOME"))
        cp_push(keep, &config->environment,
                cp_concat(keep, "HOME=", home_of(machine, settings->user), ""));
}
