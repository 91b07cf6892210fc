#include "formats/secrets.h"

#include "base/message.h"
#include "formats/address.h"

enum {
    SHORTEST_SECRET = 6
};

/* The length of the word for a secret that `text` starts with, or 0. */
static size_t secret_word_at(const char *text) {
    static const char words[][12] = {"token", "secret",     "password", "passwd", "_pass",
                                     "key",   "credential", "auth",     "bearer"};
    for (size_t index = 0; index < CP_COUNT(words); index++) {
        if (cp_after_any_case(text, words[index]))
            return strlen(words[index]);
    }
    return 0;
}

static const char *without(cp_arena *arena, const char *text, const char *secret) {
    cp_vector pieces = {0};
    for (const char *hit; (hit = strstr(text, secret)) != NULL; text = hit + strlen(secret))
        cp_push(arena, &pieces, cp_copy_n(arena, text, (size_t)(hit - text)));
    cp_push(arena, &pieces, text);
    return cp_join_all(arena, &pieces, "...");
}

/* Where the value starts in `token=VALUE`, `"key": "VALUE"` or `Bearer VALUE`; else NULL. */
static const char *value_after(const char *text) {
    size_t word = secret_word_at(text), gap = strspn(text + word, " =:\"'");
    bool is_assigned = strcspn(text + word, "=:") < gap || cp_after_any_case(text, "bearer ");
    return word && is_assigned ? text + word + gap : NULL;
}

const char *cp_without_secrets(cp_arena *arena, const char *text, const cp_vector *environment) {
    CP_EACH(const char, entry, environment) {
        const char *value = strchr(entry, '=');
        bool is_secret = false;
        for (const char *at = entry; value && at < value; at++)
            is_secret |= secret_word_at(at) > 0;
        if (is_secret && strlen(value + 1) >= SHORTEST_SECRET)
            text = without(arena, text, value + 1);
    }
    text = cp_with_public_addresses(arena, text);
    cp_vector pieces = {0};
    const char *copied = text;
    for (const char *at = text; *at; at++) {
        const char *value = at >= copied && secret_word_at(at) ? value_after(at) : NULL;
        size_t length = value ? strcspn(value, " \"',;&)") : 0;
        if (length < SHORTEST_SECRET || cp_after_any_case(value, "bearer "))
            continue;
        cp_push(arena, &pieces, cp_copy_n(arena, copied, (size_t)(value - copied)));
        copied = value + length;
    }
    cp_push(arena, &pieces, copied);
    return cp_join_all(arena, &pieces, "...");
}
