/* The two places where views live: a directory that the user names, and the user's cache. */
#ifndef CP_VIEW_PLACES_H
#define CP_VIEW_PLACES_H

#include "view/contents.h"

typedef struct cp_view {
    const char *path;
    int major;
    cp_vector notes;
} cp_view;

/* ---- directory.c ---- */

/* `dir` may be relative. */
void cp_view_in_directory(cp_resolver *resolver, const char *dir, cp_view *view);

/* As cp_contents_gather(), but finding nothing is a fault. Fills in all of `view` but its path. */
bool cp_view_gather(cp_contents *contents, cp_resolver *resolver, const cp_program_needs *needs,
                    cp_view *view);

/* The absolute form of a path that the user gave. */
const char *cp_given_path(cp_machine *machine, const char *path);

/* ---- memo.c ---- */

typedef struct cp_memo {
    const char *cache, *path, *question;
    int64_t started_ns;
} cp_memo;

/* Comes before the search. */
cp_memo cp_memo_for(cp_resolver *resolver, const char *cache, const cp_program_needs *needs);

/* Whether an earlier search still stands. If so, its view is whole. */
bool cp_memo_recall(cp_resolver *resolver, const cp_memo *memo, cp_view *view);

void cp_memo_keep(const cp_memo *memo, const cp_contents *contents, const cp_view *view);

/* ---- cache.c ---- */

/* `resolver` has a configuration from outside views. `command` may be NULL. */
void cp_view_in_cache(cp_resolver *resolver, const char *command, cp_view *view);

#endif
