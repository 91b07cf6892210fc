/* What libcupath and its archive reader agree on. The reader, in archive/, is a library of its own
 * that is loaded only for an archive, because it needs more than libc. */
#ifndef CP_ARCHIVE_READER_H
#define CP_ARCHIVE_READER_H

#include "os/os.h"

#define CP_ARCHIVE_READER_FILE "libcupath-archive.so"
#define CP_ARCHIVE_READER_SYMBOL "cupath_archive_reader" /* A function that returns the reader. */

typedef enum cp_archive_kind {
    CP_ARCHIVE_IMAGE,
    CP_ARCHIVE_WHEEL,
    CP_ARCHIVE_CONDA,
} cp_archive_kind;

/* A file, link or directory, as it would be once the archive is unpacked or installed. */
typedef struct cp_member {
    const char *name;
    const char *text; /* What a link holds, or a file that the reader wrote itself. */
    struct cp_member *first_child, *next_sibling; /* Among them are removed ones, of no type. */
    uint64_t size;
    uint32_t inode;
    uint8_t type; /* A cp_file_type. */
    bool is_executable;

    /* The rest is the reader's own. */
    bool is_hard_link;
    union {
        const char *dir;          /* Until it has its place in the tree. */
        struct cp_member *parent; /* From then on. */
    };
    struct cp_member *next_in_bucket;
    struct ar_stream *stream; /* NULL if its bytes are `text`, or cannot be read. */
    uint64_t offset;
} cp_member;

/* How an image's container starts. */
typedef struct cp_image_settings {
    const char *user, *working_dir; /* Each may be NULL. */
    cp_vector variables;            /* NAME=value */
    cp_vector command;              /* The entry point's words, then the command's. */
} cp_image_settings;

/* An archive that has been read through once and found whole. Threads may share it. */
typedef struct cp_archive {
    const struct cp_archive_reader *reader;
    const char *path;
    const cp_member *top;
    const cp_image_settings *settings; /* NULL but for an image that has them. */
    size_t holders;                    /* Under cp_os_lock(). */
} cp_archive;

typedef struct cp_archive_request {
    cp_archive_kind kind;
    const char *path;
    const char *typed;  /* That path as the user gave it. */
    const char *choice; /* Which of several images, or NULL. */
    /* Called often on the caller's thread, with counts of packed bytes. False ends the work. */
    bool (*poll)(void *data, uint64_t done, uint64_t total);
    void *data;
} cp_archive_request;

/* A failure becomes the fault of `arena`, with a message that names the archive. */
typedef struct cp_archive_reader {
    const char *version; /* It must be the library's own. */
    cp_archive *(*open)(cp_arena *arena, const cp_archive_request *request);
    void (*close)(cp_archive *archive);
    /* The entry of `dir` whose name is these `length` bytes, or NULL. */
    const cp_member *(*child)(const cp_archive *archive, const cp_member *dir, const char *name,
                              size_t length);
    /* Reads `least` bytes, and up to `most` if they are at hand. Returns the count. */
    size_t (*read)(cp_arena *arena, cp_archive *archive, const cp_member *member, uint64_t offset,
                   void *buffer, size_t least, size_t most);
} cp_archive_reader;

#endif
