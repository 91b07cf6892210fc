/* Drivers and GPUs as people type them. What has no certain meaning is a fault, whose message has
 * the nearest valid form. `option` is for that message. */
#ifndef CP_TYPED_HARDWARE_H
#define CP_TYPED_HARDWARE_H

#include "machine/gpus.h"

/* The `bus` of a GPU that an option states. */
extern const char cp_stated_bus[];

/* The version, in `keep`. */
const char *cp_parse_driver(cp_machine *machine, cp_arena *keep, const char *option,
                            const char *typed);

/* Each cp_gpu of a list, in `keep`. */
cp_vector cp_parse_gpus(cp_machine *machine, cp_arena *keep, const char *option, const char *list);

/* Whether it names exactly one GPU. */
bool cp_is_typed_gpu(cp_arena *arena, const char *typed);

#endif
