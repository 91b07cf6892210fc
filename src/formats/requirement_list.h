/* A list of requirements: pip's requirements.txt, or what `conda list` exports. */
#ifndef CP_REQUIREMENT_LIST_H
#define CP_REQUIREMENT_LIST_H

#include "formats/requirement.h"

typedef enum cp_line_kind {
    CP_LINE_PACKAGE,
    CP_LINE_INDEX, /* For these five, `text` is the option's value. */
    CP_LINE_EXTRA_INDEX,
    CP_LINE_LINKS,
    CP_LINE_INCLUDE,
    CP_LINE_CONSTRAINTS,
    CP_LINE_UNREADABLE, /* `text` says why. It never quotes the line, which may hold a secret. */
} cp_line_kind;

typedef struct cp_list_line {
    cp_line_kind kind;
    size_t number;
    const char *text;
    cp_requirement requirement;
    const char *address;     /* Where it is taken from, if not from an index. Never print it. */
    const char *conda_build; /* NULL unless it is conda's package. */
    cp_vector askers;        /* The canonical names in the "# via" comments after it. */
} cp_list_line;

typedef struct cp_requirement_list {
    cp_vector lines; /* Each cp_list_line that says something. */
    /* Where the text is a lock or the like, it has no lines, and these are set. */
    const char *other_format;   /* As in "uv's lock". */
    const char *export_command; /* It writes a list to standard output, or to `exported_file`. */
    const char *exported_file;
} cp_requirement_list;

/* The bytes are UTF-8 or, after a byte order mark, UTF-16, as Windows PowerShell writes it. */
cp_requirement_list cp_requirement_list_read(cp_arena *arena, const void *bytes, size_t size);

#endif
