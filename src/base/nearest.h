/* What a mistyped word meant. */
#ifndef CP_NEAREST_H
#define CP_NEAREST_H

/* The edits that turn one word into the other, ignoring case. A swap of neighbours is one edit.
 * Large for long words. */
int cp_edit_distance(const char *a, const char *b);

/* Set `word` and `most_edits`, and zero the rest. */
typedef struct cp_nearest {
    const char *word;
    int most_edits;
    const char *best; /* NULL while nothing is near enough. */
    int distance;
} cp_nearest;

/* A candidate that only continues the word counts as one edit away. The first of equals stays. */
void cp_nearest_offer(cp_nearest *nearest, const char *candidate);

#endif
