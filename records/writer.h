/* Where a record goes. The command links the writer of JSON, and the Python module the writer of
 * objects. `key` is NULL at the top and inside a list. */
#ifndef RECORD_WRITER_H
#define RECORD_WRITER_H

#include <cupath/cupath.h>

typedef struct record_writer record_writer;

/* The two differ in a few released shapes. */
extern const bool record_is_json;

/* Each of these three lasts until record_close(). `type` is the name of the Python class. */
void record_open(record_writer *writer, const char *key, const char *type);
void record_open_list(record_writer *writer, const char *key);
void record_open_map(record_writer *writer, const char *key);
void record_close(record_writer *writer);

/* NULL is null. Bytes that are not UTF-8 come out as Python's os.fsdecode() has them. */
void record_text(record_writer *writer, const char *key, const char *text);
void record_number(record_writer *writer, const char *key, long long number);
void record_flag(record_writer *writer, const char *key, bool value);
/* `hit` may be NULL. */
void record_hit(record_writer *writer, const char *key, const cupath_hit *hit);

/* 0, which the library uses for an unknown number, is null. */
static inline void record_known_number(record_writer *writer, const char *key, long long number) {
    if (number != 0)
        record_number(writer, key, number);
    else
        record_text(writer, key, NULL);
}

#endif
