/* The readers of version macros, settings and package records. */
#include "formats/c_headers.h"
#include "formats/records.h"
#include "formats/settings.h"
#include "testing.h"

static cp_version from_macros(const char *header, const char *macros) {
    return cp_macros_version(&arena, header, macros);
}

TEST(version_macros_as_headers_write_them) {
    assert_version(from_macros("#define A 9\n#define B 10\n#define C 2\n", "A B C"), "9.10.2");
    assert_version(from_macros("  #  define\tA  (9) // major\r\n#define B 1\r\n", "A B"), "9.1");
    assert_version(from_macros("#define A_LONGER 1\n#define A 2\n", "A"), "2");
    assert_version(from_macros("#define A 9\n", "A B C"), "9");
}

TEST(one_macro_split_by_divisors) {
    assert_version(from_macros("#define CUDART_VERSION 12090\n", "CUDART_VERSION/1000/10"), "12.9");
    assert_version(from_macros("#define CUDART_VERSION 13000", "CUDART_VERSION/1000/10"), "13.0");
}

TEST(a_macro_without_a_number_gives_no_version) {
    assert_int_equal(from_macros("#define A OTHER\n#if A\n#define", "A").count, 0);
    assert_int_equal(from_macros("#define B 1\n", "A B").count, 0);
}

TEST(settings) {
    static const char text[] = "home = /with space/bin \r\nVersion=3.12\n\nversion_info = 3.13\n";
    assert_string_equal(cp_setting(&arena, text, "home", '='), "/with space/bin");
    assert_string_equal(cp_setting(&arena, text, "version", '='), "3.12");
    assert_null(cp_setting(&arena, text, "prompt", '='));
    assert_string_equal(cp_setting(&arena, "key = 1\nkey = a=b", "key", '='), "a=b");
    assert_string_equal(cp_setting(&arena, "Model: \t\t Tesla T4\n", "Model", ':'), "Tesla T4");
}

TEST(a_toolkits_manifest) {
    static const char json[] = "{\"cuda_cudart\": {\"version\": \"12.9.79\"},\n"
                               " \"cuda\" : {\"name\" : \"CUDA SDK\", \"version\" : \"12.9.1\"}}";
    assert_version(cp_manifest_version(json), "12.9.1");
    assert_int_equal(cp_manifest_version("{\"cuda\": {").count, 0);
}

TEST(dist_info_names) {
    static const char entry[] = "nvidia_cublas_cu12-12.9.1.4.dist-info";
    int major = 0;
    assert_string_equal(cp_dist_info_version(&arena, entry, "nvidia-cublas-cu#", &major),
                        "12.9.1.4");
    assert_int_equal(major, 12);
    assert_null(cp_dist_info_version(&arena, entry, "nvidia-cublas", &major));
    assert_null(cp_dist_info_version(&arena, "nvidia_cublas-13.1", "nvidia-cublas", &major));
    assert_string_equal(
        cp_dist_info_version(&arena, "CUDA.Bindings-13.0.post1.dist-info", "cuda-bindings", &major),
        "13.0.post1");
}

TEST(conda_record_names) {
    assert_version(cp_conda_record_version("cuda-nvrtc-12.9.86-hecca717_1.json", "cuda-nvrtc"),
                   "12.9.86");
    assert_int_equal(cp_conda_record_version("cuda-nvrtc-dev-12.9-h0.json", "cuda-nvrtc").count, 0);
    assert_int_equal(cp_conda_record_version("history", "cuda-nvrtc").count, 0);
}

TEST(record_rows) {
    const char *rest =
        "lib/a.so,sha256=x,12\r\n\r\nno commas\n\"a,\"\"b\"\".h\",sha256=y,0\nRECORD,,";
    static const cp_record_row expected[] = {{"lib/a.so", 12}, {"a,\"b\".h", 0}, {"RECORD", -1}};
    cp_record_row row;
    for (size_t index = 0; index < CP_COUNT(expected); index++) {
        assert_true(cp_record_next(&arena, &rest, &row));
        assert_string_equal(row.path, expected[index].path);
        assert_int_equal(row.size, expected[index].size);
    }
    assert_false(cp_record_next(&arena, &rest, &row));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(version_macros_as_headers_write_them),
        CASE(one_macro_split_by_divisors),
        CASE(a_macro_without_a_number_gives_no_version),
        CASE(settings),
        CASE(a_toolkits_manifest),
        CASE(dist_info_names),
        CASE(conda_record_names),
        CASE(record_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
