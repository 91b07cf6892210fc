#include "formats/containers.h"

#include "base/text.h"
#include "formats/elf.h"
#include "formats/pe.h"

#include <stdlib.h>

enum {
    MOST_MEMBERS = 1 << 17,
    MEMBER_HEADER_SIZE = 60,
    MOST_BLOCKS = 1024
};

/* The offset of the last member that GNU's symbol index names, which spares a walk over the rest.
 */
static uint64_t last_indexed_member(cp_input *input, uint64_t index_at) {
    unsigned char word[4];
    uint64_t number = 0;
    for (int step = 0; step < 2; step++) {
        if (!cp_input_read(input, index_at + number * 4, word, sizeof word))
            return 0;
        number =
            (uint64_t)word[0] << 24 | (uint64_t)word[1] << 16 | (uint64_t)word[2] << 8 | word[3];
    }
    return number;
}

static bool processor_differs(cp_input *input, uint64_t object, unsigned processor,
                              const char **machine) {
    return processor &&
           (CP_IS_WINDOWS ? cp_coff_identify(input, object, machine)
                          : cp_elf_identify(input, object, processor, machine)) == CP_FORM_FOREIGN;
}

cp_form cp_read_ar_member(cp_input *input, uint64_t offset, cp_ar_member *member) {
    char header[MEMBER_HEADER_SIZE];
    if (!cp_input_read(input, offset, header, sizeof header))
        return CP_FORM_TRUNCATED;
    if (memcmp(header + 58, "`\n", 2) != 0)
        return CP_FORM_DAMAGED;
    uint64_t start = offset + sizeof header, size = strtoull(header + 48, NULL, 10);
    *member = (cp_ar_member){start, size, start + size + (size & 1),
                             .is_table = header[0] == '/' && !cp_is_digit(header[1]),
                             .is_index = header[0] == '/' && header[1] == ' '};
    return cp_input_holds(input, start, size) ? CP_FORM_SOUND : CP_FORM_TRUNCATED;
}

cp_form cp_archive_check(cp_input *input, unsigned processor, const char **machine) {
    char magic[CP_AR_MAGIC_SIZE];
    if (!cp_input_read(input, 0, magic, sizeof magic))
        return CP_FORM_OTHER;
    if (memcmp(magic, "!<thin>\n", sizeof magic) == 0)
        return CP_FORM_SOUND;
    if (memcmp(magic, "!<arch>\n", sizeof magic) != 0)
        return CP_FORM_OTHER;

    uint64_t at = sizeof magic, last_indexed = 0;
    for (size_t members = 0; at < input->size; members++) {
        cp_ar_member member;
        cp_form form =
            members == MOST_MEMBERS ? CP_FORM_DAMAGED : cp_read_ar_member(input, at, &member);
        if (form != CP_FORM_SOUND)
            return form;
        at = member.next;
        if (member.is_table) {
            if (members == 0 && member.is_index)
                last_indexed = last_indexed_member(input, member.start);
        } else if (processor_differs(input, member.start, processor, machine)) {
            return CP_FORM_FOREIGN;
        } else if (last_indexed > at) {
            at = last_indexed;
        }
    }
    return last_indexed >= input->size ? CP_FORM_TRUNCATED : CP_FORM_SOUND;
}

/* A bitstream is its magic and then blocks, each opened by a word whose low two bits are 1 and a
 * word that gives its length in words. */
cp_form cp_bitcode_check(cp_input *input) {
    unsigned char words[16];
    uint64_t at = 0, end = input->size;
    if (cp_input_read(input, 0, words, sizeof words) && cp_le32(words) == 0x0B17C0DE) {
        at = cp_le32(words + 8);
        end = at + cp_le32(words + 12);
        if (end > input->size)
            return CP_FORM_TRUNCATED;
    }
    if (!cp_input_read(input, at, words, 4) || memcmp(words, "BC\xC0\xDE", 4) != 0)
        return CP_FORM_OTHER;
    at += 4;
    if (at + 8 > end)
        return CP_FORM_TRUNCATED;
    for (size_t blocks = 0; blocks < MOST_BLOCKS && at + 8 <= end; blocks++) {
        if (!cp_input_read(input, at, words, 8))
            return CP_FORM_TRUNCATED;
        if ((words[0] & 3) != 1)
            break;
        at += 8 + (uint64_t)cp_le32(words + 4) * 4;
    }
    return at > end ? CP_FORM_TRUNCATED : CP_FORM_SOUND;
}
