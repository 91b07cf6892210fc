/* What may be printed of an address. Servers take credentials in the user, the password, the path
 * and the query, in no fixed form, so only what is known to be public is kept. */
#ifndef CP_ADDRESS_H
#define CP_ADDRESS_H

#include "base/text.h"

/* The scheme, the host, and the start of the path as far as it is made of the usual words of
 * indexes and channels. "..." stands for the rest, as in https://example.org/.... A local path
 * stays whole. */
const char *cp_public_address(cp_arena *arena, const char *address);

/* Whether that leaves nothing out. Only such an address may go into a fix: for any other, leave the
 * option out, so that the tool uses its own configuration. */
bool cp_is_public_address(cp_arena *arena, const char *address);

/* `text` with each SCHEME://... in it cut to its public part. */
const char *cp_with_public_addresses(cp_arena *arena, const char *text);

#endif
