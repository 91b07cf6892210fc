/* tar and zip, and the archives that are made of them. Faults go to the reading's arena. */
#ifndef ARCHIVE_CONTAINERS_H
#define ARCHIVE_CONTAINERS_H

#include "tree.h"

#include <jansson.h>

/* ---- reading.c ---- */

/* A reading with nothing read yet, or NULL. */
ar_reading *reading_new(const cp_archive_request *request);
void reading_free(ar_reading *reading);

/* These give a stream of bytes as they are, or NULL after a fault. `name` is for messages. */
ar_stream *stream_within(ar_reading *reading, ar_stream *parent, uint64_t start, uint64_t size,
                         const char *name);
ar_stream *stream_of_file(ar_reading *reading, const char *path, const char *name);
ar_stream *stream_of_member(ar_reading *reading, const cp_member *member, const char *name);

/* A job that compares a stream's packed bytes with a digest. NULL if either is. */
ar_job *digest_job(ar_reading *reading, const ar_stream *from, const char *digest);

/* For json_decref(), or NULL after a fault. */
json_t *read_json(ar_reading *reading, ar_stream *from);

/* ---- tar.c ---- */

/* A job that lists a tar, which may be compressed. NULL after a fault. */
ar_job *tar_job(ar_reading *reading, ar_stream *from, bool is_vouched_for);

/* ---- zip.c ---- */

/* Lists a zip, and checks every member. */
ar_listing read_zip(ar_reading *reading, ar_stream *from);

/* ---- Each of these returns the tree of the request's archive. ---- */

cp_member *read_image(ar_reading *reading);
cp_member *read_wheel(ar_reading *reading);
cp_member *read_conda(ar_reading *reading);

#endif
