#include "fuzz.h"

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size);
size_t __wrap_cp_os_read(cp_arena *arena, const cp_file *file, uint64_t offset, void *buffer,
                         size_t size);

static sample current;
static volatile size_t used;

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size) {
    cp_arena arena = {0};
    current = (sample){&arena, bytes, size};
    fuzz(current);
    REQUIRE(arena.fault == CUPATH_OK);
    current.arena = NULL;
    cp_arena_free(&arena);
    return 0;
}

size_t __wrap_cp_os_read(cp_arena *arena, const cp_file *file, uint64_t offset, void *buffer,
                         size_t size) {
    (void)arena;
    REQUIRE(offset <= file->info.size && size <= file->info.size - offset);
    if (offset >= current.size)
        return 0;
    size_t count = size < current.size - offset ? size : (size_t)(current.size - offset);
    memcpy(buffer, current.bytes + offset, count);
    return count;
}

void open_sample(sample given, cp_input *input) {
    static cp_file file;
    bool has_shrunk = given.size && given.bytes[given.size - 1] == '!';
    file.info.size = given.size + (has_shrunk ? 2 * CP_INPUT_BLOCK : 0);
    cp_input_from_file(input, given.arena, &file);
}

const char *text_of(sample given) {
    const char *text = (const char *)given.bytes;
    return cp_copy_n(given.arena, text, strnlen(text, given.size));
}

void use_text(const char *text) {
    used = text ? strlen(text) : 0;
}

void use_texts(const cp_vector *texts) {
    CP_EACH(const char, text, texts) {
        use_text(text);
    }
}

void use_binary(const cp_binary *binary) {
    REQUIRE(binary->machine);
    use_text(binary->soname);
    use_text(binary->rpath);
    use_text(binary->runpath);
    use_text(binary->interpreter);
    use_texts(&binary->needed);
    use_texts(&binary->delayed);
    CP_EACH(const cp_version_need, need, &binary->version_needs) {
        REQUIRE(need->file && need->name);
    }
}

void use_imports(const cp_vector *imports) {
    CP_EACH(const cp_import, import, imports) {
        use_text(import->name);
        use_text(import->need ? import->need->file : NULL);
    }
}
