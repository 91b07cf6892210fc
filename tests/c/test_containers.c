/* The readers of static libraries and bitcode, and the input beneath them. */
#include "formats/containers.h"
#include "testing.h"

#define MEMBER(name, size) name "0           0     0     644     " size "`\n"

static cp_form archive_form(const char *bytes, size_t size) {
    const char *machine = NULL;
    return cp_archive_check(input_of(bytes, size), cp_native_processor()->elf_machine, &machine);
}

static cp_form bitcode_form(const char *bytes, size_t size) {
    return cp_bitcode_check(input_of(bytes, size));
}

TEST(input_refuses_reads_past_its_end) {
    cp_input *input = input_of("abc\0def", 7);
    char byte;
    assert_true(cp_input_read(input, 6, &byte, 1));
    assert_false(cp_input_read(input, 7, &byte, 1));
    assert_false(cp_input_read(input, UINT64_MAX, &byte, 1));
    assert_null(cp_input_slice(input, 1, UINT64_MAX));
    assert_string_equal((const char *)cp_input_slice(input, 4, 3), "def");
}

TEST(a_string_must_end_within_the_input_and_the_limit) {
    cp_input *input = input_of("abc\0def", 7);
    assert_string_equal(cp_input_string(input, 1, 100), "bc");
    assert_null(cp_input_string(input, 0, 2));
    assert_null(cp_input_string(input, 4, 100));
}

TEST(archives) {
    static const char two[] = "!<arch>\n" MEMBER("odd.o/          ", "3         ") "odd\n" //
        MEMBER("even.o/         ", "4         ") "even";
    assert_int_equal(archive_form(two, sizeof two - 1), CP_FORM_SOUND);
    assert_int_equal(archive_form(two, sizeof two - 2), CP_FORM_TRUNCATED);
    assert_int_equal(archive_form(two, 90), CP_FORM_TRUNCATED);
    assert_int_equal(archive_form("!<thin>\n", 8), CP_FORM_SOUND);
    assert_int_equal(archive_form("<html>404</html>", 16), CP_FORM_OTHER);
    assert_int_equal(archive_form("", 0), CP_FORM_OTHER);
}

TEST(an_archive_with_a_garbled_member) {
    static const char garbled[128] = "!<arch>\nnot a member's header";
    assert_int_equal(archive_form(garbled, sizeof garbled), CP_FORM_DAMAGED);
}

TEST(an_archive_cut_between_two_members) {
    /* The index names one symbol, in a member at offset 4096. */
    static const char cut[] =
        "!<arch>\n" MEMBER("/               ", "10        ") "\0\0\0\1\0\0\x10\0f\0";
    assert_int_equal(archive_form(cut, sizeof cut - 1), CP_FORM_TRUNCATED);
}

#define BITSTREAM "BC\xC0\xDE\x21\x0C\0\0\2\0\0\0wordword"

TEST(bitcode) {
    assert_int_equal(bitcode_form(BITSTREAM, 20), CP_FORM_SOUND);
    assert_int_equal(bitcode_form(BITSTREAM, 16), CP_FORM_TRUNCATED);
    assert_int_equal(bitcode_form("; ModuleID = 'text'", 19), CP_FORM_OTHER);
}

TEST(bitcode_cut_before_its_first_block) {
    for (size_t size = 4; size < 12; size++)
        assert_int_equal(bitcode_form(BITSTREAM, size), CP_FORM_TRUNCATED);
}

TEST(bitcode_in_a_wrapper) {
    static const char wrapped[] = "\xDE\xC0\x17\x0B\0\0\0\0\x14\0\0\0\x14\0\0\0\0\0\0\0" BITSTREAM;
    assert_int_equal(bitcode_form(wrapped, 40), CP_FORM_SOUND);
    assert_int_equal(bitcode_form(wrapped, 39), CP_FORM_TRUNCATED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(input_refuses_reads_past_its_end),
        CASE(a_string_must_end_within_the_input_and_the_limit),
        CASE(archives),
        CASE(an_archive_with_a_garbled_member),
        CASE(an_archive_cut_between_two_members),
        CASE(bitcode),
        CASE(bitcode_cut_before_its_first_block),
        CASE(bitcode_in_a_wrapper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
