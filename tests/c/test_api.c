/* The public API's contract. The machine is SAMPLE_DIR, where the sample library poses as NCCL. */
#include "testing.h"

#include <cupath/cupath.h>

#include <dlfcn.h>
#include <stdlib.h>

#define HEADERS SAMPLE_DIR "/include"

static cupath_context *context_with(const char *sources, const char *variable) {
    const char *environment[] = {variable, NULL};
    cupath_options options = {
        .size = sizeof options, .sources = sources, .environment = environment};
    cupath_context *context = NULL;
    assert_int_equal(cupath_context_new(&options, &context, NULL), CUPATH_OK);
    return context;
}

static cupath_context *context_with_nccl(void) {
    return context_with("product-home", "NCCL_HOME=" SAMPLE_DIR);
}

static void assert_failure(cupath_status status, cupath_status expected, char **error,
                           const char *fact) {
    assert_int_equal(status, expected);
    assert_true(*error && strstr(*error, fact));
    cupath_string_free(*error);
}

TEST(words_round_trip) {
    cupath_kind kind;
    char *error;
    for (cupath_kind number = CUPATH_LIB; number <= CUPATH_BITCODE; number++) {
        assert_int_equal(cupath_kind_parse(cupath_kind_name(number), &kind, &error), CUPATH_OK);
        assert_int_equal(kind, number);
        assert_null(error);
        assert_non_null(cupath_component_name(kind, 0));
        assert_null(cupath_component_name(kind, 10000));
    }
    assert_failure(cupath_kind_parse("widget", &kind, &error), CUPATH_BAD_ARGUMENT, &error,
                   "widget");
    assert_null(cupath_kind_name(CUPATH_BITCODE + 1));
    assert_string_equal(cupath_source_name(CUPATH_SOURCE_LIBRARY_PATH), "library-path");
    assert_null(cupath_source_name(CUPATH_SOURCE_DIRECTORY + 1));
    assert_string_equal(cupath_verdict_name(CUPATH_SHADOWED), "shadowed");
    assert_null(cupath_verdict_name(CUPATH_REJECTED + 1));
    assert_non_null(cupath_status_text((cupath_status)999));
    assert_string_equal(cupath_version(), CUPATH_VERSION);
}

TEST(printable_text_cannot_steer_a_terminal) {
    char *text = cupath_printable("J\xC3\xB6rg\n\x1B[2J\xFF");
    assert_string_equal(text, "J\xC3\xB6rg\\x0a\\x1b[2J\\xff");
    cupath_string_free(text);
}

TEST(defaults_and_null_frees) {
    cupath_context *context = NULL;
    assert_int_equal(cupath_context_new(NULL, &context, NULL), CUPATH_OK);
    assert_non_null(context);
    cupath_context_free(context);
    cupath_context_free(NULL);
    cupath_hit_free(NULL);
    cupath_list_free(NULL);
    cupath_explanation_free(NULL);
    cupath_string_free(NULL);
}

TEST(a_context_for_one_question_keeps_no_answer) {
    const char *environment[] = {"NCCL_HOME=" SAMPLE_DIR, NULL};
    cupath_options options = {.size = sizeof options,
                              .sources = "product-home",
                              .environment = environment,
                              .asks_once = true};
    cupath_context *context;
    cupath_hit *hits[2];
    assert_int_equal(cupath_context_new(&options, &context, NULL), CUPATH_OK);
    for (size_t index = 0; index < 2; index++) {
        assert_int_equal(cupath_find(context, CUPATH_HEADER, "nccl", NULL, &hits[index], NULL),
                         CUPATH_OK);
        assert_string_equal(cupath_hit_path(hits[index]), HEADERS);
    }
    assert_ptr_not_equal(hits[0], hits[1]);
    cupath_hit_free(hits[0]);
    cupath_hit_free(hits[1]);
    cupath_context_free(context);
}

TEST(bad_options_are_named) {
    cupath_context *context;
    char *error;
    cupath_options options = {.size = sizeof options, .cuda = "twelve"};
    assert_failure(cupath_context_new(&options, &context, &error), CUPATH_BAD_ARGUMENT, &error,
                   "twelve");
    assert_null(context);
    options = (cupath_options){.size = sizeof options, .sources = "wheel,moon"};
    assert_failure(cupath_context_new(&options, &context, &error), CUPATH_BAD_ARGUMENT, &error,
                   "moon");
}

TEST(fields_beyond_the_callers_size_take_their_defaults) {
    cupath_context *context;
    cupath_options options = {.size = offsetof(cupath_options, sources), .sources = "moon"};
    assert_int_equal(cupath_context_new(&options, &context, NULL), CUPATH_OK);
    cupath_context_free(context);
}

TEST(a_hit_outlives_its_context_and_the_callers_strings) {
    char variable[] = "NCCL_HOME=" SAMPLE_DIR;
    cupath_context *context = context_with("product-home", variable);
    memset(variable, 'x', sizeof variable - 1);
    cupath_hit *hit;
    char *error = variable;
    assert_int_equal(cupath_find(context, CUPATH_HEADER, "NCCL", NULL, &hit, &error), CUPATH_OK);
    assert_null(error);
    cupath_context_free(context);

    assert_int_equal(cupath_hit_kind(hit), CUPATH_HEADER);
    assert_string_equal(cupath_hit_name(hit), "nccl");
    assert_string_equal(cupath_hit_path(hit), HEADERS);
    assert_int_equal(cupath_hit_source(hit), CUPATH_SOURCE_PRODUCT_HOME);
    assert_string_equal(cupath_hit_variable(hit), "NCCL_HOME");
    assert_string_equal(cupath_hit_version(hit), "2.27.5");
    assert_int_equal(cupath_hit_verdict(hit), CUPATH_CHOSEN);
    assert_null(cupath_hit_handle(hit));
    cupath_hit_free(hit);
}

TEST(a_given_environment_replaces_the_processs) {
    setenv("NCCL_HOME", SAMPLE_DIR, 1);
    cupath_context *context = context_with("product-home", NULL);
    unsetenv("NCCL_HOME");
    cupath_hit *hit;
    assert_int_equal(cupath_find(context, CUPATH_HEADER, "nccl", NULL, &hit, NULL),
                     CUPATH_NOT_FOUND);
    cupath_context_free(context);
}

TEST(each_failure_has_its_status_and_leaves_no_result) {
    static const struct {
        cupath_kind kind;
        cupath_status status;
        const char *name, *arch, *fact;
    } cases[] = {
        {CUPATH_LIB, CUPATH_NOT_FOUND, "cublas", NULL, "cublas"},
        {CUPATH_LIB, CUPATH_UNKNOWN_NAME, "cublass", NULL, "cublass"},
        {CUPATH_TOOL, CUPATH_BAD_OVERRIDE, "nvcc", NULL, "CUPATH_TOOL_NVCC"},
        {CUPATH_BITCODE, CUPATH_BAD_ARGUMENT, "nccl_device", "hopper", "hopper"},
        {CUPATH_LIB, CUPATH_BAD_ARGUMENT, NULL, NULL, ""},
        {(cupath_kind)99, CUPATH_BAD_ARGUMENT, "cublas", NULL, "kind"},
    };
    cupath_context *context = context_with("override", "CUPATH_TOOL_NVCC=" HEADERS);
    for (size_t index = 0; index < CP_COUNT(cases); index++) {
        cupath_hit *hit = (cupath_hit *)context;
        char *error;
        cupath_status status = cupath_find(context, cases[index].kind, cases[index].name,
                                           cases[index].arch, &hit, &error);
        assert_failure(status, cases[index].status, &error, cases[index].fact);
        assert_null(hit);
    }
    cupath_context_free(context);
}

TEST(a_list_holds_what_is_there) {
    cupath_context *context = context_with_nccl();
    cupath_list *list;
    assert_int_equal(cupath_find_all(context, &list, NULL), CUPATH_OK);
    cupath_context_free(context);
    assert_string_equal(cupath_hit_path(cupath_list_at(list, 0)), SAMPLE_DIR "/lib/libnccl.so.2");
    assert_string_equal(cupath_hit_path(cupath_list_at(list, 1)), HEADERS);
    assert_null(cupath_list_at(list, 2));
    cupath_list_free(list);
}

TEST(an_explanation_has_places_and_verdicts) {
    cupath_context *context = context_with_nccl();
    cupath_explanation *why;
    cupath_source source;
    assert_int_equal(cupath_explain(context, CUPATH_HEADER, "nccl", NULL, &why, NULL), CUPATH_OK);
    cupath_context_free(context);
    assert_null(cupath_explanation_failure(why));
    assert_int_equal(cupath_hit_verdict(cupath_explanation_candidate(why, 0)), CUPATH_CHOSEN);
    assert_null(cupath_explanation_candidate(why, 1));
    assert_non_null(strstr(cupath_explanation_place(why, 0, &source), SAMPLE_DIR));
    assert_int_equal(source, CUPATH_SOURCE_PRODUCT_HOME);
    assert_null(cupath_explanation_place(why, 1000, &source));
    cupath_explanation_free(why);
}

TEST(an_explained_miss_is_a_success_with_the_message_of_find) {
    cupath_context *context = context_with_nccl();
    cupath_explanation *why;
    cupath_hit *hit;
    char *error;
    assert_int_equal(cupath_explain(context, CUPATH_LIB, "cudnn", NULL, &why, NULL), CUPATH_OK);
    assert_failure(cupath_find(context, CUPATH_LIB, "cudnn", NULL, &hit, &error), CUPATH_NOT_FOUND,
                   &error, cupath_explanation_failure(why));
    cupath_explanation_free(why);
    cupath_context_free(context);
}

TEST(a_library_stays_loaded_after_its_hit_and_context) {
    cupath_context *context = context_with_nccl();
    cupath_hit *hit;
    int (*greet)(const char *);
    assert_int_equal(cupath_load(context, "nccl", &hit, NULL), CUPATH_OK);
    assert_null(cupath_hit_dependency(hit, 0));
    *(void **)&greet = dlsym(cupath_hit_handle(hit), "sample_greet");
    cupath_hit_free(hit);
    cupath_context_free(context);
    assert_int_equal(greet(NULL), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(words_round_trip),
        CASE(printable_text_cannot_steer_a_terminal),
        CASE(defaults_and_null_frees),
        CASE(a_context_for_one_question_keeps_no_answer),
        CASE(bad_options_are_named),
        CASE(fields_beyond_the_callers_size_take_their_defaults),
        CASE(a_hit_outlives_its_context_and_the_callers_strings),
        CASE(a_given_environment_replaces_the_processs),
        CASE(each_failure_has_its_status_and_leaves_no_result),
        CASE(a_list_holds_what_is_there),
        CASE(an_explanation_has_places_and_verdicts),
        CASE(an_explained_miss_is_a_success_with_the_message_of_find),
        CASE(a_library_stays_loaded_after_its_hit_and_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
