/* Checks that static libraries and bitcode are whole. */
#ifndef CP_CONTAINERS_H
#define CP_CONTAINERS_H

#include "formats/input.h"

/* An `ar` archive. For CP_FORM_FOREIGN, `machine` names the processor of its first object. */
cp_form cp_archive_check(cp_input *input, unsigned processor, const char **machine);

cp_form cp_bitcode_check(cp_input *input);

#endif
