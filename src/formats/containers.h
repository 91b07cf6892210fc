/* Checks that static libraries and bitcode are whole. */
#ifndef CP_CONTAINERS_H
#define CP_CONTAINERS_H

#include "formats/input.h"

enum {
    CP_AR_MAGIC_SIZE = 8
};

typedef struct cp_ar_member {
    uint64_t start, size, next; /* `next` is where the next one's header is. */
    bool is_table;              /* It lists symbols or long names, and is no object. */
    bool is_index;              /* It lists symbols. */
} cp_ar_member;

/* Reads the header at `offset`. */
cp_form cp_read_ar_member(cp_input *input, uint64_t offset, cp_ar_member *member);

/* An `ar` archive, for this processor or with 0 for any. For CP_FORM_FOREIGN, `machine` names the
 * processor of its first object. */
cp_form cp_archive_check(cp_input *input, unsigned processor, const char **machine);

cp_form cp_bitcode_check(cp_input *input);

#endif
