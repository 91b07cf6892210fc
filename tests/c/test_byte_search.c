/* The search for byte strings, at each place where it changes its stride. */
#include "formats/byte_search.h"
#include "testing.h"

enum {
    CHUNK = 1 << 16,
    SIZE = CHUNK + 200
};

/* The first two share a pass. */
static const char *const needles[] = {".so", "/cudart.shm.", "dlopen"};

typedef struct matches {
    size_t count, needle;
    uint64_t offset;
} matches;

static void note(void *state, size_t needle, uint64_t offset) {
    matches *found = state;
    *found = (matches){found->count + 1, needle, offset};
}

/* In a section that holds the first `length` bytes of the needle at `offset`, and no other. */
static matches search_for(size_t needle, size_t offset, size_t length) {
    static char content[SIZE];
    memset(content, ' ', SIZE);
    memcpy(content + offset, needles[needle], length);
    cp_arena memory = {0};
    cp_input source;
    cp_input_from_memory(&source, &memory, content, SIZE);
    cp_section all = {CP_SECTION_DATA, 0, SIZE};
    matches found = {0};
    cp_search_bytes(
        &source, &(cp_vector){(void *[]){&all}, 1, 1},
        &(cp_byte_search){1U << CP_SECTION_DATA, needles, CP_COUNT(needles), note, &found});
    return found;
}

TEST(a_needle_is_found_once_wherever_it_lies) {
    for (size_t needle = 0; needle < CP_COUNT(needles); needle++) {
        size_t length = strlen(needles[needle]);
        for (size_t at = 0; at + length <= SIZE; at = at == 70 ? CHUNK - 70 : at + 1) {
            matches found = search_for(needle, at, length);
            assert_true(found.count == 1 && found.needle == needle && found.offset == at);
        }
    }
}

TEST(one_that_the_end_cuts_off_is_not) {
    for (size_t needle = 0; needle < CP_COUNT(needles); needle++) {
        for (size_t length = 1; length < strlen(needles[needle]); length++)
            assert_int_equal(search_for(needle, SIZE - length, length).count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_needle_is_found_once_wherever_it_lies),
        CASE(one_that_the_end_cuts_off_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
