/* Which of several images is meant. A choice is a name, a platform or an ID, or several of those
 * with commas between. */
#include "image_list.h"

#include "base/message.h"

/* Whether `word` is all of `text`, or what follows one of its separators. */
static bool is_end_of(const char *text, const char *word) {
    size_t before = strlen(text) - strlen(word);
    return cp_ends_with(text, word) && (!before || strchr(":/", text[before - 1]));
}

static bool answers_to(cp_arena *arena, const ar_image *image, const char *word) {
    CP_EACH(const char, name, &image->names) {
        if (is_end_of(name, word) || is_end_of(name, cp_concat(arena, word, ":latest", "")))
            return true;
    }
    const char *within = cp_concat(arena, "/", word, "/");
    return strstr(cp_concat(arena, "/", image->platform, "/"), within) ||
           (cp_after(word, "sha256:") && cp_after(image->id, word));
}

/* Those that answer to it. One with several tags is listed under each, and counts once. */
static cp_vector chosen_by(ar_layout *layout, const char *choice) {
    cp_arena *arena = &layout->reading->arena, scratch = {0};
    cp_vector chosen = {0}, ids = {0};
    CP_EACH(const ar_image, each, &layout->images) {
        bool answers = !cp_contains(&ids, each->id);
        CP_EACH_FIELD(&scratch, word, choice, ",") {
            answers = answers && answers_to(&scratch, each, word);
        }
        if (answers) {
            cp_push(arena, &chosen, each);
            cp_push(&scratch, &ids, each->id);
        }
    }
    if (scratch.fault)
        cp_fail(arena, scratch.fault, scratch.fault_message);
    cp_arena_free(&scratch);
    return chosen;
}

/* The shortest choice that means this one alone. */
static const char *choice_for(ar_layout *layout, const ar_image *image) {
    cp_arena *arena = &layout->reading->arena;
    const char *name = cp_at(&image->names, 0);
    cp_vector choices = CP_LIST(arena, name, image->platform,
                                name ? cp_concat(arena, name, ",", image->platform) : NULL);
    CP_EACH(const char, choice, &choices) {
        if (*choice && chosen_by(layout, choice).count == 1)
            return choice;
    }
    return cp_format(arena, "%.19s", image->id);
}

const ar_image *choose_image(ar_layout *layout) {
    enum {
        MOST_SHOWN = 20
    };
    cp_arena *arena = &layout->reading->arena;
    const cp_archive_request *request = layout->reading->request;
    cp_vector chosen = chosen_by(layout, request->choice), ways = {0};
    if (!layout->images.count)
        refuse(arena, "it holds no image");
    if (chosen.count == 1 || arena->fault)
        return arena->fault ? NULL : chosen.items[0];
    const char *problem = chosen.count
                              ? cp_format(arena, "it holds %zu images", chosen.count)
                              : cp_format(arena, "it holds no image '%s'", request->choice);
    chosen = chosen.count ? chosen : chosen_by(layout, NULL);
    for (size_t index = 0; index < chosen.count && index < MOST_SHOWN; index++)
        cp_push(arena, &ways,
                cp_format(arena, "--root %s:%s", request->typed,
                          choice_for(layout, chosen.items[index])));
    cp_fail(arena, CUPATH_BAD_ARGUMENT,
            cp_format(arena, "%s; choose with %s", problem, cp_list_in_words(arena, &ways, "or")));
    return NULL;
}
