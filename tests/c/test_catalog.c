/* What the resolver takes for granted of the catalog's rows. */
#include "catalog/lookup.h"
#include "testing.h"

/* A process or directory without such a name is not searched for evidence of a CUDA major. */
TEST(every_toolkit_library_has_a_name_that_looks_like_nvidias) {
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *row = &cp_components[index];
        if (row->kind == CUPATH_LIB && row->product->flags & CP_TOOLKIT && row->file &&
            !cp_looks_like_nvidia(row->file))
            fail_msg("%s", row->file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(every_toolkit_library_has_a_name_that_looks_like_nvidias),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
