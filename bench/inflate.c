/* Usage: bench_inflate FILE...
 * Only inflates, on one core and with the reader's own inflater: a gzip file, or each member of a
 * zip whose local headers state the packed sizes. No verdict on them can take less work. */
#include "formats/input.h"

#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool inflate_all(unsigned char *bytes, size_t size, uint32_t wrapping) {
    enum {
        BLOCK = 256 << 10
    };
    static unsigned char output[BLOCK];
    static struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = wrapping;
    state.next_in = bytes;
    do {
        size_t left = size - (size_t)(state.next_in - bytes);
        state.avail_in = left < INT32_MAX ? (uint32_t)left : INT32_MAX;
        state.next_out = output;
        state.avail_out = BLOCK;
        if (isal_inflate(&state) != ISAL_DECOMP_OK)
            return false;
    } while (state.block_state != ISAL_BLOCK_FINISH && state.avail_out < BLOCK);
    return state.block_state == ISAL_BLOCK_FINISH;
}

static bool inflate_members(unsigned char *at) {
    bool is_sound = true;
    while (is_sound && memcmp(at, "PK\3\4", 4) == 0) {
        unsigned char *content = at + 30 + cp_le16(at + 26) + cp_le16(at + 28);
        is_sound = !cp_le16(at + 8) || inflate_all(content, cp_le32(at + 18), ISAL_DEFLATE);
        at = content + cp_le32(at + 18);
    }
    return is_sound && memcmp(at, "PK\1\2", 4) == 0;
}

int main(int count, char **paths) {
    for (int index = 1; index < count; index++) {
        int file = open(paths[index], O_RDONLY);
        size_t size = (size_t)lseek(file, 0, SEEK_END);
        unsigned char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
        if (bytes == MAP_FAILED ||
            !(*bytes == 'P' ? inflate_members(bytes) : inflate_all(bytes, size, ISAL_GZIP)))
            return 1;
    }
    return 0;
}
