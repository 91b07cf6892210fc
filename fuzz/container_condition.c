#include "formats/container_condition.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    const char *condition = text_of(given);
    cp_test_condition(given.arena, condition,
                      &(cp_container_host){"12.4", "550.54", "9.0", "Tesla"});
    REQUIRE(cp_test_condition(given.arena, condition, &(cp_container_host){0}) !=
            CP_CONDITION_FAILS);
}
