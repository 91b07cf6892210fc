/* The readers' limits of docs/limits.md that need large files: each at the limit and one past it.
 */
#include "formats/elf.h"
#include "formats/ldcache.h"
#include "formats/pe.h"
#include "testing.h"

#ifdef __aarch64__
enum {
    ELF_MACHINE = 183,
    PE_MACHINE = 0xAA64
};
#else
enum {
    ELF_MACHINE = 62,
    PE_MACHINE = 0x8664
};
#endif
enum {
    LARGEST_CACHE = 64 << 20,
    HEADERS = 1 << 17,
    NAME = 0x20,
    TABLE = HEADERS
};

/* Zeros are empty entries in every table, so a test writes only the headers and the counts. */
static unsigned char bytes[LARGEST_CACHE + 1];

static cp_input *file_with(const char *magic) {
    memset(bytes, 0, (size_t)HEADERS * 16);
    memcpy(bytes, magic, strlen(magic) + 1);
    return input_of(bytes, sizeof bytes);
}

/* The first segment maps the whole file and the second is its dynamic section. */
static cp_input *elf_with(size_t segments, size_t symbols) {
    enum {
        FIRST = 64,
        SECOND = FIRST + 56,
        HASH = TABLE + 256
    };
    static const uint64_t dynamic[] = {4, HASH, 5, HASH + 8, 10, 1, 6, HASH + 16};
    cp_input *input = file_with("\177ELF\2\1");
    put_le(bytes + 16, 3, 2);
    put_le(bytes + 18, ELF_MACHINE, 2);
    put_le(bytes + 32, FIRST, 8);
    put_le(bytes + 54, 56, 2);
    put_le(bytes + 56, segments, 2);
    put_le(bytes + FIRST, 1, 4);
    put_le(bytes + FIRST + 32, sizeof bytes, 8);
    put_le(bytes + SECOND, 2, 4);
    put_le(bytes + SECOND + 8, TABLE, 8);
    put_le(bytes + SECOND + 32, sizeof dynamic, 8);
    memcpy(bytes + TABLE, dynamic, sizeof dynamic);
    put_le(bytes + HASH + 4, symbols, 4);
    return input;
}

/* Its headers span the whole file, so an address is an offset. Every name is the one at NAME. */
static cp_input *pe_with(size_t sections, size_t libraries, size_t exports) {
    enum {
        SIGNATURE = 64,
        OPTIONAL = SIGNATURE + 24,
        EXPORTS = HEADERS - 64,
        NAMES = 2 * HEADERS
    };
    cp_input *input = file_with("MZ");
    bytes[NAME] = 'a';
    put_le(bytes + 60, SIGNATURE, 4);
    memcpy(bytes + SIGNATURE, "PE", 3);
    put_le(bytes + SIGNATURE + 4, PE_MACHINE, 2);
    put_le(bytes + SIGNATURE + 6, sections, 2);
    put_le(bytes + SIGNATURE + 20, 240, 2);
    put_le(bytes + OPTIONAL, 0x20B, 2);
    put_le(bytes + OPTIONAL + 60, sizeof bytes, 4);
    put_le(bytes + OPTIONAL + 108, 16, 4);
    put_le(bytes + OPTIONAL + 112, EXPORTS, 4);
    put_le(bytes + OPTIONAL + 120, TABLE, 4);
    put_le(bytes + EXPORTS + 24, exports, 4);
    put_le(bytes + EXPORTS + 32, NAMES, 4);
    for (size_t index = 0; index < libraries; index++)
        put_le(bytes + TABLE + index * 20 + 12, NAME, 4);
    for (size_t index = 0; index < exports; index++)
        put_le(bytes + NAMES + index * 4, NAME, 4);
    return input;
}

static void read_elf(cp_input *input, cp_binary *binary) {
    cp_elf_read(input, cp_native_processor()->elf_machine, binary);
}

static cp_form form_of(void (*read)(cp_input *, cp_binary *), cp_input *input) {
    cp_binary binary;
    read(input, &binary);
    return binary.form;
}

TEST(elf_program_headers) {
    assert_int_equal(form_of(read_elf, elf_with(1024, 1)), CP_FORM_SOUND);
    assert_int_equal(form_of(read_elf, elf_with(1025, 1)), CP_FORM_DAMAGED);
}

TEST(elf_symbols) {
    for (size_t extra = 0; extra < 2; extra++) {
        cp_binary binary;
        cp_vector symbols = {0};
        cp_input *input = elf_with(2, 2097152 + extra);
        cp_elf_read(input, cp_native_processor()->elf_machine, &binary);
        assert_int_equal(binary.form, CP_FORM_SOUND);
        assert_int_equal(cp_elf_read_imports(input, &binary, &symbols), !extra);
        assert_int_equal(cp_elf_read_exports(input, &binary, &symbols), !extra);
    }
}

TEST(pe_sections) {
    assert_int_equal(form_of(cp_pe_read, pe_with(1024, 0, 0)), CP_FORM_SOUND);
    assert_int_equal(form_of(cp_pe_read, pe_with(1025, 0, 0)), CP_FORM_DAMAGED);
}

TEST(pe_imported_libraries) {
    assert_int_equal(form_of(cp_pe_read, pe_with(0, 4096, 0)), CP_FORM_SOUND);
    assert_int_equal(form_of(cp_pe_read, pe_with(0, 4097, 0)), CP_FORM_DAMAGED);
}

TEST(pe_exports) {
    for (size_t extra = 0; extra < 2; extra++) {
        cp_binary binary;
        cp_vector symbols = {0};
        cp_input *input = pe_with(0, 0, 262144 + extra);
        cp_pe_read(input, &binary);
        assert_int_equal(binary.form, CP_FORM_SOUND);
        assert_int_equal(cp_pe_read_exports(input, &binary, &symbols), !extra);
    }
}

TEST(loader_cache_size) {
    file_with("glibc-ld.so.cache1.1");
    put_le(bytes + 20, 7, 4);
    assert_int_equal(
        cp_ldcache_read(bytes, LARGEST_CACHE, cp_native_processor()->cache_flags).count, 7);
    assert_int_equal(
        cp_ldcache_read(bytes, LARGEST_CACHE + 1, cp_native_processor()->cache_flags).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(elf_program_headers),   CASE(elf_symbols), CASE(pe_sections),
        CASE(pe_imported_libraries), CASE(pe_exports),  CASE(loader_cache_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
