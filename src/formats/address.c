#include "formats/address.h"

#include "base/message.h"
#include "base/path.h"

#define DIGITS "0123456789"
#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS

static const char left_out[] = "...";

/* The elements of the paths of public indexes and channels, and of their mirrors. */
static bool is_public_word(const char *word) {
    return cp_is_among(word, "simple pypi web root +simple whl wheels nightly test cpu api repo "
                             "repository artifactory mirror mirrors conda anaconda cloud pkgs main "
                             "label conda-forge nvidia pytorch rapidsai") ||
           (strlen(word) <= strlen("cuda-12.10.1") && cp_matches_any("cu# cuda-#.#.#", word));
}

/* The length of "SCHEME://" at the start of `text`, or 0. One letter would be a drive. */
static size_t scheme_length(const char *text) {
    size_t length = strspn(text, ALPHANUMERIC "+");
    return length > 1 && cp_after(text + length, "://") ? length + strlen("://") : 0;
}

/* The length of "HOST" or "HOST:PORT" if that is all that comes before the path, else 0. */
static size_t host_length(const char *text) {
    size_t length = strspn(text, ALPHANUMERIC ".-");
    if (text[length] == ':')
        length += 1 + strspn(text + length + 1, DIGITS);
    return !text[length] || strchr("/?#", text[length]) ? length : 0;
}

/* The length of the public words at the start of a path, with the slashes around them. */
static size_t public_path_length(cp_arena *arena, const char *path) {
    size_t length = 0;
    while (path[length] == '/') {
        size_t word = strcspn(path + ++length, "/");
        if (!is_public_word(cp_copy_n(arena, path + length, word)))
            break;
        length += word;
    }
    return length;
}

const char *cp_public_address(cp_arena *arena, const char *address) {
    const char *local = cp_after(address, "file://") ? address + strlen("file://") : address;
    if ((*local == '/' ? local[1] != '/' : cp_is_absolute(local)) && !strpbrk(local, "?#") &&
        !strstr(local, "://"))
        return address;
    size_t scheme = scheme_length(address);
    const char *start = cp_copy_n(arena, address, scheme), *host = address + scheme;
    const char *at = strrchr(host, '@');
    /* After one of these characters an `@` may end a password or lie inside a token, so the text on
     * either side of it may be secret. */
    bool is_ambiguous = at && host + strcspn(host, "/?#") < at;
    host = at ? at + 1 : host;
    size_t length = scheme && !is_ambiguous ? host_length(host) : 0;
    if (!length)
        return cp_concat(arena, start, left_out, "");
    length += public_path_length(arena, host + length);
    const char *rest = !host[length] ? "" : host[length - 1] == '/' ? left_out : "/...";
    return cp_format(arena, "%s%s%s%s", start, at ? "...@" : "", cp_copy_n(arena, host, length),
                     rest);
}

bool cp_is_public_address(cp_arena *arena, const char *address) {
    return cp_equal(cp_public_address(arena, address), address);
}

/* An address ends at a blank or at the next entry of a search path. A password may hold either, so
 * only those after the text's last `@`, which may be NULL, count. */
static const char *end_of_address(const char *address, const char *last_at) {
    const char *end = last_at && last_at > address ? last_at : address + scheme_length(address);
    while (*end && !strchr(" \t\r\n", *end) &&
           !(*end == *CP_PATH_LIST_SEPARATOR && cp_is_absolute(end + 1) && !cp_after(end, "://")))
        end++;
    return end;
}

const char *cp_with_public_addresses(cp_arena *arena, const char *text) {
    if (!strstr(text, "://"))
        return text;
    const char *last_at = strrchr(text, '@'), *copied = text;
    cp_vector pieces = {0};
    for (const char *word = text; *word;) {
        /* In a search path, /a://b is two directories. */
        if (!scheme_length(word) || (word > text && word[-1] == '/')) {
            size_t length = strspn(word, ALPHANUMERIC "+");
            word += length ? length : 1;
            continue;
        }
        const char *end = end_of_address(word, last_at);
        cp_push(arena, &pieces, cp_copy_n(arena, copied, (size_t)(word - copied)));
        cp_push(arena, &pieces,
                cp_public_address(arena, cp_copy_n(arena, word, (size_t)(end - word))));
        word = copied = end;
    }
    cp_push(arena, &pieces, copied);
    return cp_join_all(arena, &pieces, "");
}
