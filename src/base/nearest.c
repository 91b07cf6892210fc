#include "base/nearest.h"

#include "base/text.h"

static int least(int a, int b) {
    return a < b ? a : b;
}

int cp_edit_distance(const char *a, const char *b) {
    enum {
        LONGEST = 64
    };
    size_t height = strlen(a), width = strlen(b);
    if (height >= LONGEST || width >= LONGEST)
        return LONGEST;
    int rows[3][LONGEST] = {{0}};
    for (size_t i = 0; i <= height; i++) {
        int *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= width; j++) {
            row[j] = (int)(i + j);
            if (i && j)
                row[j] = least(least(row[j - 1], above[j]) + 1,
                               above[j - 1] + (cp_lower(a[i - 1]) != cp_lower(b[j - 1])));
            if (i > 1 && j > 1 && cp_lower(a[i - 1]) == cp_lower(b[j - 2]) &&
                cp_lower(a[i - 2]) == cp_lower(b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[height % 3][width];
}

void cp_nearest_offer(cp_nearest *nearest, const char *candidate) {
    int distance = cp_edit_distance(nearest->word, candidate);
    if (strlen(nearest->word) > 2 && cp_after_any_case(candidate, nearest->word))
        distance = least(distance, 1);
    if (distance <= nearest->most_edits && (size_t)distance < strlen(nearest->word) &&
        (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
