#include "base/message.h"
#include "catalog/processors.h"
#include "formats/c_headers.h"
#include "formats/elf.h"
#include "formats/link_stub.h"
#include "formats/scripts.h"
#include "testing.h"

static const char *functions_of(const char *header, const char *prefix) {
    cp_function_names functions = {0};
    cp_header_functions(&arena, header, prefix, &functions);
    return cp_join_all(&arena, &functions.names, " ");
}

TEST(functions_are_read_from_declarations_and_renaming_macros) {
    assert_string_equal(functions_of("#define cuCopy __CUDA_API_PTDS(cuCopy_v2)\n"
                                     "# define cuAlloc \\\n cuAlloc_v3\n"
                                     "#define cuFlag 4\n#define cuWrap(x) (x)\n"
                                     "/* cuHidden() */ // cuAlsoHidden()\n"
                                     "DEPRECATED(\"use cuOther()\") CUresult API\ncuCopy (int);\n"
                                     "typedef cuResult_t (*callback)(cuuint64_t); int cudaFree();",
                                     "cu"),
                        "cuCopy_v2 cuCopy_v2_ptds cuAlloc_v3 cuCopy");
    assert_string_equal(functions_of("int cuA(); /* cuB(", "cu"), "cuA");
    assert_string_equal(functions_of("#define cuA __CUDA_API_PTSZ", "cu"), "");
}

TEST(a_compiler_limit_is_a_condition_before_an_error) {
    cp_compiler_bounds bounds = cp_header_compiler_bounds(
        "#if OTHER && __clang_major__ > 16\n#error no\n#endif\n"
        "#if __GNUC__ > 12\n\n#error -- later than 12\n#endif /* __GNUC__ > 99 */\n"
        "#if (__clang_major__ >= 16) || (__clang_major__ < 3)\n#  error no\n#endif\n"
        "#if __GNUC__ > 4\n#define NEW\n#endif\n#error other\n");
    assert_int_equal(bounds.gcc, 12);
    assert_int_equal(bounds.clang, 15);
    assert_int_equal(cp_header_compiler_bounds("#if __GNUC__ >").gcc, 0);
}

TEST(a_declaration_without_noexcept_limits_glibc) {
    assert_version(cp_header_glibc_bound("double rsqrt(double x); double cospi(double x);"),
                   "2.40");
    assert_version(cp_header_glibc_bound("double rsqrt(double x); double cospi(double x) NO;"),
                   "2.41");
    assert_int_equal(cp_header_glibc_bound("double rsqrt(double x) noexcept(true);").count, 0);
}

static const char *commands_of(const char *script) {
    cp_vector commands = {0}, lines = {0};
    cp_shell_commands(&arena, script, &commands);
    CP_EACH(const cp_vector, words, &commands) {
        cp_push(&arena, &lines, cp_join_all(&arena, words, ","));
    }
    return cp_join_all(&arena, &lines, "|");
}

TEST(a_shell_script_is_split_into_commands_and_words) {
    assert_string_equal(commands_of("#!/bin/sh\n# it's\ncd 'a b' && X=1 ./app \\\n a\\ b; (x)\r\n"),
                        "cd,a b|X=1,./app,a b|x");
    assert_string_equal(
        commands_of("'''exec' \"$(dirname -- \"$(realpath -- \"$0\")\")\"/'python' \"$0\" \"$@\""),
        "exec,$/python,$,$");
    assert_string_equal(commands_of("${HERE}/a `pwd`/b '$c' \"\" $(open"), "$/a,$/b,$c,$");
}

TEST(the_first_line_names_the_interpreter) {
    cp_vector words = {0};
    assert_false(cp_script_interpreter(&arena, "# !/bin/sh", &words));
    assert_true(cp_script_interpreter(&arena, "#! /usr/bin/env -S python3\t-u\r\nmore", &words));
    assert_string_equal(cp_join_all(&arena, &words, ","), "/usr/bin/env,-S,python3,-u");
}

TEST(a_link_stub_reads_as_a_stub_with_its_names) {
    cp_vector names = {0}, exports = {0};
    CP_EACH_WORD(&arena, name, "cuA cuB cuC cuD cuE cuLonger_v2") {
        cp_push(&arena, &names, name);
    }
    unsigned machine = cp_processor_at(1)->elf_machine;
    cp_bytes stub = cp_link_stub(&arena, machine, "libcuda.so.1", &names);
    cp_input *input = input_of(stub.data, stub.size);
    cp_binary binary = {0};
    cp_elf_read(input, machine, &binary);
    assert_int_equal(binary.form, CP_FORM_SOUND);
    assert_string_equal(binary.soname, "libcuda.so.1");
    assert_true(cp_elf_is_stub(input, &binary));
    assert_true(cp_elf_read_exports(input, &binary, &exports));
    assert_string_equal(cp_join_all(&arena, &exports, " "), cp_join_all(&arena, &names, " "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(functions_are_read_from_declarations_and_renaming_macros),
        CASE(a_compiler_limit_is_a_condition_before_an_error),
        CASE(a_declaration_without_noexcept_limits_glibc),
        CASE(a_shell_script_is_split_into_commands_and_words),
        CASE(the_first_line_names_the_interpreter),
        CASE(a_link_stub_reads_as_a_stub_with_its_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
