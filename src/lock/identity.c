#include "base/checksum.h"
#include "formats/elf.h"
#include "lock/snapshot.h"

enum {
    BLOCK = 16 * 1024,
    MOST_BLOCKS = 64
};

/* Every rank of a job reads these files at once, and some are a gigabyte. So a file over 1 MiB
 * counts by its size and by blocks spread from its first byte to its last. */
static const char *checksum(cp_input *input) {
    unsigned char block[BLOCK];
    for (size_t at = 0; at < 8; at++)
        block[at] = (unsigned char)(input->size >> (8 * at));
    uint64_t sum = cp_checksum_add(CP_EMPTY_CHECKSUM, block, 8);
    bool is_sampled = input->size > (uint64_t)BLOCK * MOST_BLOCKS;
    for (uint64_t index = 0; index < MOST_BLOCKS && index * BLOCK < input->size; index++) {
        uint64_t offset =
            is_sampled ? (input->size - BLOCK) * index / (MOST_BLOCKS - 1) : index * BLOCK;
        size_t size = input->size - offset < BLOCK ? (size_t)(input->size - offset) : BLOCK;
        if (!cp_input_read(input, offset, block, size)) {
            cp_fail(input->arena, CUPATH_IO_ERROR,
                    cp_phrase(input->arena, "%s shrank while it was read", input->file->path));
            return NULL;
        }
        sum = cp_checksum_add(sum, block, size);
    }
    return cp_format(input->arena, "sum:%016llx", (unsigned long long)sum);
}

static const char *identity_of(cp_machine *machine, const char *path, const cp_binary *binary) {
    cp_input input;
    if (!cp_disk_open(machine, path, &input))
        return NULL;
    const char *id = binary->elf ? cp_elf_build_id(&input, binary) : NULL;
    id = id ? cp_concat(machine->arena, "id:", id, "") : checksum(&input);
    cp_input_close(&input);
    return id;
}

const char *cp_file_identity(cp_machine *machine, const cp_inspection *file) {
    return identity_of(machine, file->path, &file->binary);
}

const char *cp_build_identity(cp_resolver *resolver, const cp_candidate *candidate) {
    const cp_binary *binary = cp_binary_of(resolver->machine, candidate);
    /* A tool that is a script may have the place of its installation written into it. */
    if (candidate->component->kind == CUPATH_TOOL && binary->form == CP_FORM_OTHER)
        return NULL;
    return identity_of(resolver->machine, candidate->file, binary);
}
