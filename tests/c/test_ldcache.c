/* The reader of ld.so.cache, on entries that ldconfig would not write here. */
#include "formats/ldcache.h"
#include "testing.h"

enum {
    HEADER_SIZE = 48,
    ENTRY_SIZE = 24,
    I386 = 0x0003,
#ifdef __aarch64__
    NATIVE = 0x0A03
#else
    NATIVE = 0x0303
#endif
};

static const struct {
    unsigned flags, processor_features;
    const char *name, *path;
} rows[] = {
    {NATIVE, 0, "libz.so.1", "/lib/libz.so.1"},
    {NATIVE, 0, "libcudart.so.12", "/cuda/libcudart.so.12"},
    {NATIVE, 1, "libcuda.so.1", "/tuned/libcuda.so.1"},
    {NATIVE, 0, "libcuda.so.1", "/compat/libcuda.so.1"},
    {NATIVE, 0, "libcuda.so.1", "relative/libcuda.so.1"},
    {NATIVE, 0, "libcuda.so.1", "/lib/libcuda.so.1"},
    {I386, 0, "libcuda.so.1", "/lib32/libcuda.so.1"},
    {NATIVE, 0, "libc.so.6", "/lib/libc.so.6"},
};
static unsigned char bytes[1024];

static size_t append(size_t end, unsigned char *reference, const char *text) {
    put_le(reference, end, 4);
    memcpy(bytes + end, text, strlen(text) + 1);
    return end + strlen(text) + 1;
}

static size_t write_cache(void) {
    size_t end = HEADER_SIZE + CP_COUNT(rows) * ENTRY_SIZE;
    memcpy(bytes, "glibc-ld.so.cache1.1", sizeof "glibc-ld.so.cache1.1");
    put_le(bytes + 20, CP_COUNT(rows), 4);
    for (size_t index = 0; index < CP_COUNT(rows); index++) {
        unsigned char *entry = bytes + HEADER_SIZE + index * ENTRY_SIZE;
        put_le(entry, rows[index].flags, 4);
        put_le(entry + 16, rows[index].processor_features, 8);
        end = append(append(end, entry + 4, rows[index].name), entry + 8, rows[index].path);
    }
    return end;
}

static cp_vector find(size_t size, const char *prefix) {
    cp_vector entries = {0};
    cp_ldcache cache = cp_ldcache_read(bytes, size, cp_native_processor()->cache_flags);
    cp_ldcache_find(&arena, &cache, prefix, &entries);
    return entries;
}

static const char *path_at(const cp_vector *entries, size_t index) {
    const cp_ldcache_entry *entry = cp_at(entries, index);
    return entry ? entry->path : "";
}

TEST(keeps_the_order_and_only_this_processors_files) {
    cp_vector entries = find(write_cache(), "libcuda.so");
    assert_int_equal(entries.count, 2);
    assert_string_equal(path_at(&entries, 0), "/compat/libcuda.so.1");
    assert_string_equal(path_at(&entries, 1), "/lib/libcuda.so.1");
}

TEST(finds_the_first_the_last_and_nothing_between) {
    size_t size = write_cache();
    assert_int_equal(find(size, "libz.so").count, 1);
    assert_int_equal(find(size, "libc.so").count, 1);
    assert_int_equal(find(size, "libm.so").count, 0);
}

TEST(a_cut_table_is_an_empty_cache) {
    write_cache();
    for (size_t size = 0; size < HEADER_SIZE + CP_COUNT(rows) * ENTRY_SIZE; size++)
        assert_int_equal(find(size, "lib").count, 0);
}

TEST(a_path_outside_the_file_is_no_entry) {
    size_t size = write_cache();
    put_le(bytes + HEADER_SIZE + 8, UINT32_MAX, 4);
    assert_int_equal(find(size, "libz.so").count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(keeps_the_order_and_only_this_processors_files),
        CASE(finds_the_first_the_last_and_nothing_between),
        CASE(a_cut_table_is_an_empty_cache),
        CASE(a_path_outside_the_file_is_no_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
