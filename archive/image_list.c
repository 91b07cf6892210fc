#include "image_list.h"

#include "base/message.h"
#include "base/path.h"

enum {
    MOST_DOCUMENTS = 512,
    MOST_LAYERS = 256, /* Docker allows 127. */
    DEEPEST_INDEX = 8,
    DIGEST_LENGTH = 64
};

bool layout_has(ar_layout *layout, const char *path) {
    ar_reading *reading = layout->reading;
    if (layout->files)
        return tree_find(reading, layout->files, path) != NULL;
    path = cp_join(&reading->arena, reading->request->path, path);
    return cp_os_stat(&reading->arena, path).type != CP_FILE_ABSENT;
}

/* In a directory, only fixed names and digests come here, so no path leads out of it. */
ar_stream *layout_open(ar_layout *layout, const char *path) {
    ar_reading *reading = layout->reading;
    if (layout->files)
        return stream_of_member(reading, tree_find(reading, layout->files, path), path);
    return stream_of_file(reading, cp_join(&reading->arena, reading->request->path, path), path);
}

static json_t *read_document(ar_layout *layout, const ar_blob *blob) {
    ar_reading *reading = layout->reading;
    if (++layout->documents_read > MOST_DOCUMENTS)
        refuse(&reading->arena, "it is over the limit of %d manifests and configurations",
               MOST_DOCUMENTS);
    ar_stream *from = reading->arena.fault ? NULL : layout_open(layout, blob->path);
    cp_vector jobs = {0};
    cp_push(&reading->arena, &jobs, digest_job(reading, from, blob->digest));
    run_jobs(reading, &jobs);
    json_t *document = read_json(reading, from);
    if (from && from->file)
        cp_os_close((cp_file *)from->file);
    return document;
}

/* These two take anything for `object`, and give NULL where there is no such text. */

static const char *text_at(cp_arena *arena, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text && *text ? cp_copy(arena, text) : NULL;
}

static void add_texts(cp_arena *arena, const json_t *object, const char *key, cp_vector *texts) {
    const json_t *list = json_object_get(object, key);
    for (size_t index = 0; index < json_array_size(list); index++)
        cp_push(arena, texts, cp_copy(arena, json_string_value(json_array_get(list, index))));
}

static const char *as_digest(cp_arena *arena, const char *text) {
    return text && strspn(text, "0123456789abcdef") == DIGEST_LENGTH
               ? cp_copy_n(arena, text, DIGEST_LENGTH)
               : NULL;
}

static ar_blob *blob_of(cp_arena *arena, const json_t *descriptor) {
    const char *stated = text_at(arena, descriptor, "digest");
    const char *digest = as_digest(arena, stated ? cp_after(stated, "sha256:") : NULL);
    if (digest)
        return CP_MAKE(arena, ar_blob, cp_concat(arena, "blobs/sha256/", digest, ""), digest);
    refuse(arena, "it names a blob by '%s', which is no SHA-256 digest", stated ? stated : "");
    return NULL;
}

/* Adds the image that this configuration describes. `contents` gets the digest of each layer's tar.
 */
static ar_image *add_image(ar_layout *layout, const ar_blob *configuration, cp_vector *contents) {
    cp_arena *arena = &layout->reading->arena;
    json_t *document = configuration ? read_document(layout, configuration) : NULL;
    ar_image *found = document ? CP_NEW(arena, ar_image) : NULL;
    if (found) {
        const json_t *settings = json_object_get(document, "config");
        cp_vector platform =
            CP_LIST(arena, text_at(arena, document, "os"), text_at(arena, document, "architecture"),
                    text_at(arena, document, "variant"));
        found->platform = cp_join_all(arena, &platform, "/");
        found->id = configuration->digest ? cp_concat(arena, "sha256:", configuration->digest, "")
                                          : configuration->path;
        found->settings.user = text_at(arena, settings, "User");
        found->settings.working_dir = text_at(arena, settings, "WorkingDir");
        add_texts(arena, settings, "Env", &found->settings.variables);
        add_texts(arena, settings, "Entrypoint", &found->settings.command);
        add_texts(arena, settings, "Cmd", &found->settings.command);
        add_texts(arena, json_object_get(document, "rootfs"), "diff_ids", contents);
        cp_push(arena, &layout->images, found);
    }
    json_decref(document);
    return found;
}

static void check_layer_count(cp_arena *arena, size_t count, const cp_vector *contents) {
    if (count > MOST_LAYERS)
        refuse(arena, "it is over the limit of %d layers", MOST_LAYERS);
    else if (count != contents->count)
        refuse(arena, "it is damaged: a manifest has %zu layers, and its configuration %zu", count,
               contents->count);
}

static void add_manifest(ar_layout *layout, const json_t *manifest, cp_vector names) {
    cp_arena *arena = &layout->reading->arena;
    const json_t *configuration = json_object_get(manifest, "config"),
                 *layers = json_object_get(manifest, "layers");
    /* Signatures, charts and the like lie in layouts too. */
    const char *type = text_at(arena, configuration, "mediaType");
    if (type && !strstr(type, ".image."))
        return;
    cp_vector contents = {0};
    ar_image *found = add_image(layout, blob_of(arena, configuration), &contents);
    if (!found)
        return;
    found->names = names;
    check_layer_count(arena, json_array_size(layers), &contents);
    for (size_t index = 0; index < json_array_size(layers) && !arena->fault; index++)
        cp_push(arena, &found->layers, blob_of(arena, json_array_get(layers, index)));
}

static void add_index(ar_layout *layout, const json_t *index, cp_vector names, int depth) {
    cp_arena *arena = &layout->reading->arena;
    const json_t *entries = json_object_get(index, "manifests");
    if (depth > DEEPEST_INDEX)
        refuse(arena, "its indexes are over the limit of %d deep", DEEPEST_INDEX);
    for (size_t at = 0; at < json_array_size(entries) && !arena->fault; at++) {
        const json_t *entry = json_array_get(entries, at),
                     *notes = json_object_get(entry, "annotations");
        const char *system = text_at(arena, json_object_get(entry, "platform"), "os");
        const ar_blob *own = blob_of(arena, entry);
        /* BuildKit lists attestations so, and Docker saves only the platforms that it pulled. */
        if (!own || (system && cp_equal(system, "unknown")) ||
            (depth && !layout_has(layout, own->path)))
            continue;
        cp_vector given = CP_LIST(arena, text_at(arena, notes, "io.containerd.image.name"),
                                  text_at(arena, notes, "org.opencontainers.image.ref.name"));
        json_t *document = read_document(layout, own);
        if (json_object_get(document, "manifests"))
            add_index(layout, document, given.count ? given : names, depth + 1);
        else if (document)
            add_manifest(layout, document, given.count ? given : names);
        json_decref(document);
    }
}

/* Docker names a file by its digest, but for the plain tar of a layer. */
static ar_blob *blob_named(cp_arena *arena, const char *path, const char *content) {
    bool is_plain = content && cp_ends_with(path, "/layer.tar");
    const char *digest = is_plain ? cp_after(content, "sha256:") : cp_basename(path);
    if (digest && cp_after(digest, "sha256:"))
        digest += strlen("sha256:");
    return CP_MAKE(arena, ar_blob, path, as_digest(arena, digest));
}

static void add_saved_image(ar_layout *layout, const json_t *entry) {
    cp_arena *arena = &layout->reading->arena;
    const char *configuration = text_at(arena, entry, "Config");
    cp_vector contents = {0}, paths = {0};
    ar_image *found =
        configuration ? add_image(layout, blob_named(arena, configuration, NULL), &contents) : NULL;
    if (!found)
        return;
    add_texts(arena, entry, "RepoTags", &found->names);
    add_texts(arena, entry, "Layers", &paths);
    check_layer_count(arena, paths.count, &contents);
    CP_EACH(const char, path, &paths) {
        cp_push(arena, &found->layers, blob_named(arena, path, cp_at(&contents, path_index)));
    }
}

void list_images(ar_layout *layout) {
    json_t *index = layout_has(layout, "index.json")
                        ? read_document(layout, &(ar_blob){.path = "index.json"})
                        : NULL;
    add_index(layout, index, (cp_vector){0}, 0);
    json_decref(index);
    json_t *saved = !layout->images.count && layout->files && layout_has(layout, "manifest.json")
                        ? read_document(layout, &(ar_blob){.path = "manifest.json"})
                        : NULL;
    for (size_t at = 0; at < json_array_size(saved); at++)
        add_saved_image(layout, json_array_get(saved, at));
    json_decref(saved);
}
