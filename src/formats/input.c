#include "formats/input.h"

#include "base/text.h"

void cp_input_from_memory(cp_input *input, cp_arena *arena, const void *bytes, size_t size) {
    input->arena = arena;
    input->size = size;
    input->file = NULL;
    input->packed.read = NULL;
    input->memory = bytes;
    input->last_used = 0;
    for (size_t slot = 0; slot < CP_INPUT_BLOCKS; slot++)
        input->block_start[slot] = input->block_size[slot] = 0;
}

void cp_input_from_file(cp_input *input, cp_arena *arena, const cp_file *file) {
    cp_input_from_memory(input, arena, NULL, 0);
    input->size = file->info.size;
    input->file = file;
}

void cp_input_from_packed(cp_input *input, cp_arena *arena, cp_packed_file file,
                          cp_file_info info) {
    input->opened = (cp_file){.path = "", .handle = -1, .info = info};
    cp_input_from_file(input, arena, &input->opened);
    input->packed = file;
}

static size_t fetch(cp_input *input, uint64_t offset, void *buffer, size_t least, size_t most) {
    return input->packed.read
               ? input->packed.read(input->arena, &input->packed, offset, buffer, least, most)
               : cp_os_read(input->arena, input->file, offset, buffer, most);
}

bool cp_input_open(cp_input *input, cp_arena *arena, const char *path, const cp_file_info *known) {
    bool is_open = cp_os_open(arena, path, known, &input->opened);
    cp_input_from_file(input, arena, &input->opened);
    return is_open;
}

void cp_input_close(cp_input *input) {
    cp_os_close(&input->opened);
}

/* The bytes from `offset` that are at hand, at least `wanted` of them unless the input ends. */
static const unsigned char *window(cp_input *input, uint64_t offset, size_t wanted, size_t *size) {
    *size = 0;
    if (offset >= input->size)
        return NULL;
    uint64_t left = input->size - offset;
    if (!input->file) {
        *size = (size_t)left;
        return input->memory + offset;
    }
    for (size_t age = 0; age < CP_INPUT_BLOCKS; age++) {
        size_t slot = (input->last_used + age) % CP_INPUT_BLOCKS;
        uint64_t start = input->block_start[slot];
        if (offset >= start && offset - start + wanted <= input->block_size[slot]) {
            input->last_used = slot;
            *size = input->block_size[slot] - (size_t)(offset - start);
            return input->block[slot] + (offset - start);
        }
    }
    /* Tables lie before the first one that is asked for about as often as after it. In an
     * archive, bytes that nobody asked for may be slow to come by. */
    size_t lead = input->packed.read ? 0 : (CP_INPUT_BLOCK - wanted) / 3;
    lead = offset < lead ? (size_t)offset : lead;
    left += lead;
    size_t slot = input->last_used = (input->last_used + 1) % CP_INPUT_BLOCKS;
    size_t count = fetch(input, offset - lead, input->block[slot], wanted ? wanted : 1,
                         left < CP_INPUT_BLOCK ? (size_t)left : CP_INPUT_BLOCK);
    input->block_start[slot] = offset - lead;
    input->block_size[slot] = count;
    *size = count > lead ? count - lead : 0;
    return input->block[slot] + lead;
}

const unsigned char *cp_input_peek(cp_input *input, uint64_t offset, size_t size) {
    size_t available;
    const unsigned char *bytes =
        cp_input_holds(input, offset, size) ? window(input, offset, size, &available) : NULL;
    return bytes && available >= size ? bytes : NULL;
}

bool cp_input_read_alone(cp_input *input, uint64_t offset, void *buffer, size_t size) {
    if (!input->file)
        return cp_input_read(input, offset, buffer, size);
    return cp_input_holds(input, offset, size) && fetch(input, offset, buffer, size, size) == size;
}

bool cp_input_read(cp_input *input, uint64_t offset, void *buffer, size_t size) {
    if (!cp_input_holds(input, offset, size))
        return false;
    if (input->file && size > CP_INPUT_BLOCK)
        return cp_input_read_alone(input, offset, buffer, size);
    const unsigned char *bytes = cp_input_peek(input, offset, size);
    if (bytes)
        memcpy(buffer, bytes, size);
    return bytes || !size;
}

const unsigned char *cp_input_slice(cp_input *input, uint64_t offset, uint64_t size) {
    if (!cp_input_holds(input, offset, size))
        return NULL;
    char *copy = cp_alloc_bytes(input->arena, (size_t)size + 1);
    if (!copy || !cp_input_read(input, offset, copy, (size_t)size))
        return NULL;
    copy[size] = '\0';
    return (const unsigned char *)copy;
}

const char *cp_input_string(cp_input *input, uint64_t offset, uint64_t limit) {
    for (uint64_t length = 0; length < limit;) {
        size_t available;
        const unsigned char *bytes = window(input, offset + length, 1, &available);
        if (!available)
            break;
        if (available > limit - length)
            available = (size_t)(limit - length);
        const unsigned char *end = memchr(bytes, 0, available);
        if (end && !length)
            return cp_copy_n(input->arena, (const char *)bytes, (size_t)(end - bytes));
        if (end)
            return (const char *)cp_input_slice(input, offset, length + (size_t)(end - bytes));
        length += available;
    }
    return NULL;
}

const char *cp_input_text(cp_input *input, size_t limit) {
    enum {
        KERNEL_TEXT = 1024
    };
    /* The kernel's files state no size, so one that fills its buffer is read again into more. */
    uint64_t wanted = input->size ? input->size : KERNEL_TEXT;
    char *text = NULL;
    for (bool has_more = true; has_more; wanted *= 4) {
        size_t size = wanted < limit ? (size_t)wanted : limit;
        if ((text = cp_alloc_bytes(input->arena, size + 1)) == NULL)
            break;
        size_t length = fetch(input, 0, text, size, size);
        text[length] = '\0';
        has_more = !input->size && length == size && size < limit;
    }
    const char *past_mark = text ? cp_after(text, "\xEF\xBB\xBF") : NULL;
    return past_mark ? past_mark : text;
}

const char *cp_read_text(cp_arena *arena, const char *path, const cp_file_info *known,
                         size_t limit) {
    cp_input input;
    if (!cp_input_open(&input, arena, path, known))
        return NULL;
    const char *text = cp_input_text(&input, limit);
    cp_input_close(&input);
    return text;
}
