/* Keeps credentials out of text that another program wrote. */
#ifndef CP_SECRETS_H
#define CP_SECRETS_H

#include "base/vector.h"

/* `text` with "..." for the private part of each address, for what follows a word such as token=,
 * and for the value of each NAME=value of `environment` whose name suggests a secret. */
const char *cp_without_secrets(cp_arena *arena, const char *text, const cp_vector *environment);

#endif
