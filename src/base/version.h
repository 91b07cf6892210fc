/* Dotted version numbers. */
#ifndef CP_VERSION_H
#define CP_VERSION_H

#include "base/arena.h"

enum {
    CP_VERSION_NUMBERS = 4
};

/* All zeros is an unknown version. */
typedef struct cp_version {
    int count;
    int number[CP_VERSION_NUMBERS];
} cp_version;

/* Reads the numbers at the start of `text`, which may be NULL. */
cp_version cp_version_parse(const char *text);

/* Orders two versions by the numbers that both have, so 12 and 12.9 are equal. An unknown one comes
 * before any other. */
int cp_version_compare(cp_version a, cp_version b);
/* Each of these is false if either version is unknown. */
bool cp_version_same(cp_version a, cp_version b);
bool cp_version_differs(cp_version a, cp_version b);
bool cp_version_older(cp_version a, cp_version b);

/* Its first `count` numbers. */
cp_version cp_version_cut(cp_version version, int count);

const char *cp_version_text(cp_arena *arena, cp_version version);

#endif
