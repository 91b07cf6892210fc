/* The writer of records as one JSON document on standard output. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "records.h"

enum {
    CLI_JSON_DEEPEST = 512 /* A tree from check has two levels for each of its 200. */
};

/* Starts zeroed. */
struct record_writer {
    int depth;
    bool after_value;
    char closers[CLI_JSON_DEEPEST];
};

#endif
