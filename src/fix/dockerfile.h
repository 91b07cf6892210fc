/* A fix for an image, as the lines to add to its Dockerfile. */
#ifndef CP_DOCKERFILE_H
#define CP_DOCKERFILE_H

#include "fix/action.h"

/* Printable lines with newlines between, or NULL for no fix. `user` is the image's, or NULL. */
const char *cp_fix_for_dockerfile(cp_arena *arena, const cp_fix *fix, const char *user);

#endif
