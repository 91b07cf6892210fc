/* libarchive reads the headers, from bytes that we unpack for it. So we know where each member lies
 * and can come back to it. */
#include "containers.h"

#include <archive.h>
#include <archive_entry.h>

enum {
    RECORD = 512
};

typedef struct ar_tar {
    ar_scanner *scanner;
    ar_job *job;
    struct archive *reader;
    bool has_ended;
    uint64_t counted; /* How much of it has counted toward the limit. */
} ar_tar;

static void count_up_to(ar_tar *tar, uint64_t offset) {
    if (offset > tar->counted) {
        count_unpacked(tar->scanner->arena, tar->scanner->reading, offset - tar->counted);
        tar->counted = offset;
    }
}

/* Some tools, such as `umoci insert`, leave out the last padding and the end mark. Zeros stand in
 * for those, and list_tar() decides whether anything else is missing. */
static la_ssize_t give_block(struct archive *reader, void *data, const void **bytes) {
    static const char zeros[3 * RECORD];
    ar_tar *tar = data;
    (void)reader;
    if (tar->has_ended)
        return 0;
    size_t size = scan_block(tar->scanner);
    count_up_to(tar, tar->scanner->decoder->produced);
    tar->has_ended = !size;
    *bytes = size ? (const void *)tar->scanner->decoder->output : zeros;
    return tar->scanner->arena->fault ? -1 : (la_ssize_t)(size ? size : sizeof zeros);
}

static la_int64_t skip(struct archive *reader, void *data, la_int64_t wanted) {
    ar_decoder *at = ((ar_tar *)data)->scanner->decoder;
    uint64_t left = at->stream->packed_size - at->produced;
    (void)reader;
    if (at->stream->codec != CODEC_NONE || (uint64_t)wanted > left)
        return 0;
    at->produced += (uint64_t)wanted;
    return wanted;
}

static void keep_content(ar_tar *tar, const cp_member *member) {
    ar_sieve sieve = {.size = member->size};
    const void *bytes;
    size_t size;
    la_int64_t offset;
    while (archive_read_data_block(tar->reader, &bytes, &size, &offset) == ARCHIVE_OK)
        scan_keep(tar->scanner, &sieve, member->offset + (uint64_t)offset, bytes, size);
}

/* Returns where its content ends. */
static uint64_t add_entry(ar_tar *tar, struct archive_entry *entry) {
    const char *path = archive_entry_pathname(entry), *same = archive_entry_hardlink(entry);
    mode_t type = archive_entry_filetype(entry);
    cp_member draft = {.type = CP_FILE_OTHER,
                       .offset = (uint64_t)archive_filter_bytes(tar->reader, 0),
                       .is_executable = (archive_entry_perm(entry) & 0111) != 0};
    if (same) {
        draft.is_hard_link = true;
        draft.text = same;
    } else if (type == AE_IFLNK && (draft.text = archive_entry_symlink(entry)) != NULL) {
        draft.type = CP_FILE_LINK;
    } else if (type == AE_IFDIR) {
        draft.type = CP_FILE_DIRECTORY;
    } else if (type == AE_IFREG) {
        draft.type = CP_FILE_REGULAR;
        draft.size = (uint64_t)archive_entry_size(entry);
        /* The bytes of a sparse file do not lie in one row. */
        draft.stream = archive_entry_sparse_count(entry) ? NULL : tar->job->stream;
    }
    uint64_t end = draft.offset + (draft.stream ? draft.size : 0);
    count_up_to(tar, end);
    const cp_member *member = list_member(tar->scanner->arena, tar->scanner->reading,
                                          &tar->job->members, path ? path : "", draft);
    if (member && member->stream && stream_is_packed(member->stream))
        keep_content(tar, member);
    return end;
}

static void list_tar(ar_scanner *scanner, ar_job *job) {
    ar_tar tar = {scanner, job, archive_read_new(), false, 0};
    const char *name = job->stream->name;
    if (!tar.reader) {
        cp_fail(scanner->arena, CUPATH_NO_MEMORY, "out of memory");
        return;
    }
    archive_read_support_format_tar(tar.reader);
    int status = archive_read_open2(tar.reader, &tar, NULL, give_block, skip, NULL);
    uint64_t end = 0;
    /* A warning says that a name is not of the locale's character set. Its bytes are kept. */
    for (struct archive_entry *entry;
         (status == ARCHIVE_OK || status == ARCHIVE_WARN) && !scanner->arena->fault;) {
        status = archive_read_next_header(tar.reader, &entry);
        if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
            end = add_entry(&tar, entry);
    }
    if (status != ARCHIVE_EOF && !end)
        refuse(scanner->arena, "%s is no tar archive, plain or compressed with gzip or zstd", name);
    else if (status != ARCHIVE_EOF)
        refuse(scanner->arena, "%s is %s", name,
               tar.has_ended ? "truncated" : "damaged: a tar header makes no sense");
    archive_read_free(tar.reader);
    /* A checksum comes last. */
    for (const void *rest; give_block(NULL, &tar, &rest) > 0;)
        continue;
    job->stream->size = scanner->decoder->produced;
    if (job->stream->size < end + (job->is_vouched_for ? 0 : RECORD))
        refuse(scanner->arena, "%s is truncated", name);
}

ar_job *tar_job(ar_reading *reading, ar_stream *from, bool is_vouched_for) {
    if (!from)
        return NULL;
    stream_identify(&reading->arena, &reading->scratch, from);
    return CP_MAKE(&reading->arena, ar_job, list_tar, from, .is_vouched_for = is_vouched_for);
}
