/* Lays an image's layers over one another. */
#include "image_list.h"

#include "base/text.h"

static cp_member *lay_layers(ar_layout *layout, const ar_image *chosen) {
    ar_reading *reading = layout->reading;
    cp_arena *arena = &reading->arena;
    cp_vector jobs = {0}, layers = {0};
    CP_EACH(const ar_blob, layer, &chosen->layers) {
        ar_stream *from = layout_open(layout, layer->path);
        cp_push(arena, &layers, tar_job(reading, from, layer->digest != NULL));
        cp_push(arena, &jobs, digest_job(reading, from, layer->digest));
    }
    cp_extend(arena, &jobs, layers);
    reading->unpacked_bytes = 0; /* The tar around the layers has had its turn. */
    run_jobs(reading, &jobs);
    cp_member *top = tree_new(reading);
    for (size_t index = 0; index < layers.count && !arena->fault; index++) {
        ar_job *layer = layers.items[index];
        tree_white_out(reading, top, &layer->members);
        tree_add(reading, top, layer->members);
    }
    return top;
}

static cp_member *read_outer_tar(ar_reading *reading) {
    cp_vector jobs = {0};
    ar_job *outer = tar_job(reading, stream_of_file(reading, reading->request->path, "it"), false);
    cp_push(&reading->arena, &jobs, outer);
    run_jobs(reading, &jobs);
    cp_member *top = tree_new(reading);
    if (top && outer)
        tree_add(reading, top, outer->members);
    return top;
}

cp_member *read_image(ar_reading *reading) {
    cp_arena *arena = &reading->arena;
    ar_layout layout = {.reading = reading};
    if (cp_os_stat(arena, reading->request->path).type != CP_FILE_DIRECTORY)
        layout.files = read_outer_tar(reading);
    if (arena->fault)
        return NULL;
    /* `docker export` writes the files themselves. */
    if (layout.files && !reading->request->choice &&
        (layout_has(&layout, "usr") || layout_has(&layout, "etc")))
        return layout.files;
    list_images(&layout);
    const ar_image *chosen = choose_image(&layout);
    if (chosen && cp_after(chosen->platform, "windows"))
        refuse(arena, "it is an image for Windows, and --root judges Linux");
    if (!chosen || arena->fault)
        return NULL;
    reading->archive.settings = &chosen->settings;
    return lay_layers(&layout, chosen);
}
