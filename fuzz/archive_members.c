/* What tar's checksums would keep from fuzz/archives.c: the bytes of a member, and the names and
 * links of layers. A line is a type's letter, a path and perhaps a target; `=` ends a layer. */
#include "../archive/containers.h"
#include "support/fuzz.h"

static void sift(sample given) {
    ar_sieve sieve = {.size = given.size};
    for (size_t done = 0, count; done < given.size; done += count) {
        size_t size = given.size - done < 100 ? given.size - done : 100;
        ar_worth worth;
        count = sieve_next(&sieve, given.bytes + done, size, &worth);
        REQUIRE(count && count <= size);
    }
}

void fuzz(sample given) {
    sift(given);
    ar_reading *reading = reading_new(&(cp_archive_request){.path = "sample"});
    cp_member *top = tree_new(reading);
    CP_EACH_FIELD(given.arena, layer, text_of(given), "=") {
        ar_listing members = {0};
        CP_EACH_FIELD(given.arena, line, layer, "\n") {
            const char *rest = line + 1, *path = cp_next_field(given.arena, &rest, " ");
            cp_member draft = {.text = *rest ? rest + 1 : "",
                               .type = *line == 'l'   ? CP_FILE_LINK
                                       : *line == 'd' ? CP_FILE_DIRECTORY
                                                      : CP_FILE_REGULAR,
                               .is_hard_link = *line == 'h'};
            list_member(&reading->arena, reading, &members, path ? path : "", draft);
        }
        tree_white_out(reading, top, &members);
        tree_add(reading, top, members);
    }
    const cp_member *found = tree_find(reading, top, "a/b");
    while (found && found != top)
        REQUIRE((found = found->parent) != NULL);
    reading_free(reading);
}
