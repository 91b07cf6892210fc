/* The choice of a build from plain values: for other platforms, several nodes, and no install. */
#include "base/text.h"
#include "catalog/frameworks.h"
#include "testing.h"

static const struct {
    unsigned platform;
    const char *installed;
    cp_node nodes[3];
    const char *best;
} cases[] = {
    {CP_LINUX_X86_64, NULL, {{70, 535}, {120, 575}, {90, 595}}, "2.10.0 12.8 PyPI"},
    {CP_LINUX_X86_64, NULL, {{90, 535}, {90, 595}}, "2.14.1 12.6 index"},
    {CP_LINUX_X86_64, NULL, {{61, 535}, {120, 595}}, "none"},
    {CP_WINDOWS_X86_64, "2.14.1", {{89, 581}}, "2.14.1 13.0 index"},
    {CP_WINDOWS_X86_64, "2.14.1", {{89, 595}}, "2.14.1 13.2 index"},
    {CP_WINDOWS_X86_64, "2.7.1", {{86, 537}}, "2.7.1 12.6 index"},
    {CP_WINDOWS_X86_64, "2.5.1", {{120, 576}}, "2.7.1 12.8 index"},
    {CP_LINUX_AARCH64, "2.11.0", {{90, 580}}, "2.11.0 13.0 PyPI"},
    {0, "2.11.0", {{90, 580}}, "none"},
};

TEST(the_best_build_suits_the_platform_and_every_node) {
    for (size_t index = 0; index < CP_COUNT(cases); index++) {
        cp_build_request request = {.row = cp_framework_named("torch"),
                                    .platform = cases[index].platform,
                                    .python = "3.12",
                                    .installed = cases[index].installed};
        for (size_t node = 0; node < CP_COUNT(cases[index].nodes); node++)
            cp_push(&arena, &request.nodes, &cases[index].nodes[node]);
        cp_vector choices = cp_suitable_builds(&arena, &request);
        const cp_build_choice *best = cp_at(&choices, 0);
        assert_string_equal(best ? cp_format(&arena, "%s %s %s", best->newest->version,
                                             best->build->cuda, best->is_on_pypi ? "PyPI" : "index")
                                 : "none",
                            cases[index].best);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_best_build_suits_the_platform_and_every_node)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
