/* The ELF reader, on the library that CMake builds from sample/. */
#include "formats/elf_layout.h"
#include "testing.h"

static unsigned char *sample;
static size_t sample_size;

static int read_sample(void **state) {
    (void)state;
    cp_file file;
    if (!cp_os_open(&arena, SAMPLE_LIBRARY, NULL, &file))
        return -1;
    sample = cp_alloc(&arena, file.info.size);
    sample_size = sample ? cp_os_read(&arena, &file, 0, sample, file.info.size) : 0;
    cp_os_close(&file);
    return sample_size ? 0 : -1;
}

static cp_form form_of(size_t size) {
    cp_binary binary;
    cp_elf_read(input_of(sample, size), cp_native_processor()->elf_machine, &binary);
    return binary.form;
}

TEST(reads_the_dynamic_section) {
    cp_binary binary;
    cp_elf_read(input_of(sample, sample_size), cp_native_processor()->elf_machine, &binary);
    assert_int_equal(binary.form, CP_FORM_SOUND);
    assert_true(binary.is_library);
    assert_string_equal(binary.soname, "libnccl.so.2");
    assert_string_equal(binary.runpath, "/sample/lib");
    assert_null(binary.rpath);
    assert_true(cp_contains(&binary.needed, "libc.so.6"));
    cp_vector versions = {0};
    assert_true(cp_elf_read_versions(input_of(sample, sample_size), &binary, &versions));
    assert_true(cp_contains(&versions, "libnccl.so.2"));
}

TEST(reads_symbols_and_leaves_out_weak_imports) {
    cp_input *input = input_of(sample, sample_size);
    cp_binary binary;
    cp_vector imports = {0}, exports = {0};
    cp_elf_read(input, cp_native_processor()->elf_machine, &binary);
    assert_true(cp_elf_read_imports(input, &binary, &imports));
    assert_true(cp_elf_read_exports(input, &binary, &exports));
    assert_true(cp_contains(&exports, "sample_greet"));

    const char *provider = "";
    CP_EACH(const cp_import, import, &imports) {
        assert_string_not_equal(import->name, "sample_optional");
        if (strcmp(import->name, "puts") == 0)
            provider = import->need->file;
    }
    assert_string_equal(provider, "libc.so.6");
    assert_string_equal(cp_elf_build_id(input, &binary), "c0ffee0123456789");
    assert_false(cp_elf_is_stub(input, &binary));
}

TEST(needs_no_section_table) {
    put_le(sample + 40, 0, 8);
    put_le(sample + 58, 0, 6);
    reads_symbols_and_leaves_out_weak_imports(NULL);
}

TEST(sees_a_cut_at_any_length) {
    for (size_t size = 0; size < sample_size; size++)
        assert_int_equal(form_of(size), size < 4 ? CP_FORM_OTHER : CP_FORM_TRUNCATED);
}

TEST(names_another_processor) {
    cp_binary binary;
    sample[4] = 1;
    put_le(sample + 18, 3, 2);
    cp_elf_read(input_of(sample, sample_size), cp_native_processor()->elf_machine, &binary);
    assert_int_equal(binary.form, CP_FORM_FOREIGN);
    assert_string_equal(binary.machine, "32-bit x86");
}

TEST(refuses_the_other_byte_order) {
    sample[5] = 2;
    assert_int_equal(form_of(sample_size), CP_FORM_FOREIGN);
}

TEST(refuses_another_format) {
    sample[0] = 'M';
    assert_int_equal(form_of(sample_size), CP_FORM_OTHER);
}

TEST(refuses_segments_whose_offset_wraps_around) {
    put_le(sample + 32, UINT64_MAX - 8, 8);
    assert_int_not_equal(form_of(sample_size), CP_FORM_SOUND);
}

TEST(refuses_a_file_that_was_allocated_but_never_filled) {
    memset(sample + 1024, 0, sample_size - 1024);
    assert_int_equal(form_of(sample_size), CP_FORM_DAMAGED);
}

TEST(refuses_a_version_whose_name_is_out_of_bounds) {
    cp_binary binary;
    cp_elf_read(input_of(sample, sample_size), cp_native_processor()->elf_machine, &binary);
    unsigned char *definition = sample + binary.elf->versions;
    put_le(definition + cp_le32(definition + 12), binary.elf->strings_size, 4);
    assert_int_equal(form_of(sample_size), CP_FORM_DAMAGED);
}

#define SAMPLE_CASE(name) cmocka_unit_test_setup_teardown(name, read_sample, free_arena)

int main(void) {
    const struct CMUnitTest tests[] = {
        SAMPLE_CASE(reads_the_dynamic_section),
        SAMPLE_CASE(reads_symbols_and_leaves_out_weak_imports),
        SAMPLE_CASE(needs_no_section_table),
        SAMPLE_CASE(sees_a_cut_at_any_length),
        SAMPLE_CASE(names_another_processor),
        SAMPLE_CASE(refuses_the_other_byte_order),
        SAMPLE_CASE(refuses_another_format),
        SAMPLE_CASE(refuses_a_version_whose_name_is_out_of_bounds),
        SAMPLE_CASE(refuses_segments_whose_offset_wraps_around),
        SAMPLE_CASE(refuses_a_file_that_was_allocated_but_never_filled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
