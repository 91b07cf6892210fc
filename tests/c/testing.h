/* cmocka, and an arena for each test. */
#ifndef TESTING_H
#define TESTING_H

#include "base/version.h"
#include "catalog/processors.h"
#include "formats/input.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static cp_arena arena;

static inline int free_arena(void **state) {
    (void)state;
    int fault = (int)arena.fault;
    cp_arena_free(&arena);
    arena = (cp_arena){0};
    return fault;
}

#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test_teardown(name, free_arena)
#define assert_version(version, text) assert_string_equal(cp_version_text(&arena, version), text)

/* The latest of these bytes as an input. */
static inline cp_input *input_of(const void *bytes, size_t size) {
    static cp_input input;
    cp_input_from_memory(&input, &arena, bytes, size);
    return &input;
}

static inline void put_le(unsigned char *bytes, uint64_t value, size_t size) {
    for (size_t index = 0; index < size; index++)
        bytes[index] = (unsigned char)(value >> 8 * index);
}

#endif
