/* A zip's directory, by PKWARE's APPNOTE. libarchive tells neither a member's packed size nor its
 * checksum, and it takes both to unpack members on several threads and to come back to them. */
#include "containers.h"

#include "base/text.h"
#include "formats/input.h"

#include <isa-l/crc.h>

enum {
    END_SIZE = 22,
    LONGEST_COMMENT = 0xFFFF,
    LOCATOR_SIZE = 20,
    END64_SIZE = 56,
    ENTRY_SIZE = 46,
    LOCAL_SIZE = 30,
    IS_ENCRYPTED = 1,
    STORED = 0,
    DEFLATED = 8,
    ZIP64_FIELD = 1
};

typedef struct ar_zip {
    ar_reading *reading;
    ar_stream *whole;
    cp_input input;
    uint64_t next, end;  /* Of the directory. */
    uint64_t bytes_left; /* Members may not share bytes, or a small file could take for ever. */
    ar_listing members;
    cp_vector jobs;
} ar_zip;

static bool read_record(ar_zip *zip, uint64_t offset, const char *magic, void *record,
                        size_t size) {
    return cp_input_read(&zip->input, offset, record, size) && memcmp(record, magic, 4) == 0;
}

static bool find_directory(ar_zip *zip) {
    unsigned char end[END_SIZE], locator[LOCATOR_SIZE], end64[END64_SIZE];
    uint64_t size = zip->input.size, at = size - END_SIZE;
    while (!read_record(zip, at, "PK\5\6", end, sizeof end) ||
           cp_le16(end + 20) > size - at - END_SIZE) {
        if (size < END_SIZE || !at-- || size - at > END_SIZE + LONGEST_COMMENT)
            return false;
    }
    bool is_large = read_record(zip, at - LOCATOR_SIZE, "PK\6\7", locator, sizeof locator) &&
                    read_record(zip, cp_le64(locator + 8), "PK\6\6", end64, sizeof end64);
    size = is_large ? cp_le64(end64 + 40) : cp_le32(end + 12);
    zip->bytes_left = zip->next = is_large ? cp_le64(end64 + 48) : cp_le32(end + 16);
    zip->end = zip->next + size;
    if (is_large && cp_le64(end64 + 32) > MOST_MEMBERS)
        refuse(zip->input.arena, "it is over the limit of %d members", MOST_MEMBERS);
    return cp_input_holds(&zip->input, zip->next, size);
}

/* Each of the three that does not fit in 32 bits follows in an extra field, in this order. */
static void widen(ar_zip *zip, uint64_t at, uint64_t end, uint64_t *numbers[3]) {
    unsigned char field[4], number[8];
    while (at + sizeof field <= end && cp_input_read(&zip->input, at, field, sizeof field)) {
        uint64_t next = at + sizeof field + cp_le16(field + 2);
        at += sizeof field;
        for (size_t index = 0; index < 3 && cp_le16(field) == ZIP64_FIELD; index++) {
            if (*numbers[index] == UINT32_MAX && at + sizeof number <= next &&
                cp_input_read(&zip->input, at, number, sizeof number)) {
                *numbers[index] = cp_le64(number);
                at += sizeof number;
            }
        }
        at = next;
    }
}

static void check_member(ar_scanner *scanner, ar_job *job) {
    ar_sieve sieve = {.size = job->stream->size};
    uint64_t offset = 0;
    uint32_t crc = 0;
    for (size_t size; offset <= sieve.size && (size = scan_block(scanner)) != 0; offset += size) {
        crc = crc32_gzip_refl(crc, scanner->decoder->output, size);
        scan_keep(scanner, &sieve, offset, scanner->decoder->output, size);
    }
    if (offset != sieve.size || crc != job->crc)
        refuse(scanner->arena, "%s is damaged: its checksum is wrong", job->stream->name);
}

/* Where the bytes of the member with this local header start, or 0. */
static uint64_t content_start(ar_zip *zip, uint64_t header, const char *name) {
    unsigned char local[LOCAL_SIZE];
    char own_name[LONGEST_PATH];
    size_t length = strnlen(name, sizeof own_name);
    bool is_sound = read_record(zip, header, "PK\3\4", local, sizeof local) &&
                    cp_input_read(&zip->input, header + sizeof local, own_name, length) &&
                    memcmp(own_name, name, length) == 0;
    return is_sound ? header + sizeof local + cp_le16(local + 26) + cp_le16(local + 28) : 0;
}

static bool read_entry(ar_zip *zip) {
    cp_arena *arena = zip->input.arena;
    unsigned char entry[ENTRY_SIZE];
    if (!read_record(zip, zip->next, "PK\1\2", entry, sizeof entry))
        return false;
    uint64_t size = cp_le32(entry + 24), packed = cp_le32(entry + 20), header = cp_le32(entry + 42);
    uint64_t extra = zip->next + sizeof entry + cp_le16(entry + 28);
    const char *name =
        (const char *)cp_input_slice(&zip->input, zip->next + sizeof entry, cp_le16(entry + 28));
    widen(zip, extra, extra + cp_le16(entry + 30), (uint64_t *[]){&size, &packed, &header});
    zip->next = extra + cp_le16(entry + 30) + cp_le16(entry + 32);
    uint64_t start = name ? content_start(zip, header, name) : 0;
    if (!start || strlen(name) != cp_le16(entry + 28) || packed > zip->bytes_left ||
        !cp_input_holds(&zip->input, start, packed))
        return false;
    zip->bytes_left -= packed;
    unsigned method = cp_le16(entry + 10);
    if (cp_le16(entry + 8) & IS_ENCRYPTED)
        refuse(arena, "%s is encrypted", name);
    if (method != STORED && method != DEFLATED)
        refuse(arena, "%s is compressed by zip's method %u, and only deflate is known", name,
               method);
    count_unpacked(arena, zip->reading, size);
    /* An installer writes a link in a zip as a file that holds the link's text. */
    cp_member draft = {.type = CP_FILE_DIRECTORY};
    if (!cp_ends_with(name, "/"))
        draft = (cp_member){.type = CP_FILE_REGULAR,
                            .size = size,
                            .is_executable = (cp_le16(entry + 40) & 0111) != 0,
                            .stream = stream_within(zip->reading, zip->whole, start, packed, name)};
    if (draft.stream) {
        draft.stream->size = size;
        draft.stream->codec = method == DEFLATED ? CODEC_DEFLATE : CODEC_NONE;
        cp_push(arena, &zip->jobs,
                CP_MAKE(arena, ar_job, check_member, draft.stream, .crc = cp_le32(entry + 16)));
    }
    list_member(arena, zip->reading, &zip->members, name, draft);
    return true;
}

ar_listing read_zip(ar_reading *reading, ar_stream *from) {
    cp_arena *arena = &reading->arena;
    ar_zip zip = {.reading = reading, .whole = from};
    if (!from)
        return zip.members;
    cp_input_from_file(&zip.input, arena, from->file);
    unsigned char start[4];
    if (!find_directory(&zip))
        refuse(arena, read_record(&zip, 0, "PK\3\4", start, sizeof start)
                          ? "it is truncated: the zip's directory is missing"
                          : "it is no zip archive");
    while (zip.next < zip.end && !arena->fault) {
        if (!read_entry(&zip))
            refuse(arena, "it is damaged: the zip's directory does not match its members");
    }
    run_jobs(reading, &zip.jobs);
    return zip.members;
}
