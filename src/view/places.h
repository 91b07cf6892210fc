/* The two places where views live: a directory that the user names, and the user's cache. */
#ifndef CP_VIEW_PLACES_H
#define CP_VIEW_PLACES_H

#include "view/contents.h"

typedef struct cp_view {
    const char *path;
    int major;
    cp_vector notes, warnings;
    /* The rest is for a cached view. */
    cp_vector library_dirs; /* To put in front of the loader's path. */
    const char *auditor;    /* For LD_AUDIT, or NULL. */
    bool has_stub_sonames, runs_cmake;
} cp_view;

/* ---- directory.c ---- */

/* `dir` may be relative. */
void cp_view_in_directory(cp_resolver *resolver, const char *dir, cp_view *view);

/* Chooses and fills the contents. Finding nothing is a fault. */
bool cp_view_gather(cp_contents *contents, cp_resolver *resolver, bool is_cached);

/* The absolute form of a path that the user gave. */
const char *cp_given_path(cp_machine *machine, const char *path);

/* ---- identity.c ---- */

/* What tells one cached view from another. */
typedef struct cp_identity {
    const char *key;         /* The environment and the options. */
    const char *environment; /* Its directory, or "" if there is none. */
    cp_vector shared_dirs;   /* Those of the environment, which every node sees alike. */
    const char *host, *hardware;
    int major;
} cp_identity;

cp_identity cp_identity_of(cp_resolver *resolver);

/* ---- slots.c: these take the arena for their faults ---- */

/* Makes or updates this node's view of that identity in `cache`, and returns its path. */
const char *cp_place_in_cache(cp_arena *arena, const char *cache, const cp_identity *identity,
                              const cp_tree *tree);

/* Any view of that environment which has just this tree, or NULL. Nothing is written. */
const char *cp_find_in_cache(cp_arena *arena, const char *cache, const cp_identity *identity,
                             const cp_tree *tree);

/* Where a view keeps the library directories that were made for its commands. */
extern const char cp_commands_dir[];

/* Removes the views whose environment is gone. A failure only leaves them. */
void cp_prune_cache(const char *cache, const char *host);

/* ---- memo.c ---- */

typedef struct cp_memo {
    const char *question;
    int64_t started_ns;
} cp_memo;

/* Comes before the search. `wish` is the cache that the user would rather have. */
cp_memo cp_memo_for(cp_machine *machine, const char *wish, const cp_command *command);

/* Whether an earlier search still stands. If so, its view is whole. */
bool cp_memo_recall(cp_machine *machine, const char *cache, const cp_memo *memo, cp_view *view);

/* `machines` are those that the search read, and `made` the directories of its view. */
void cp_memo_keep(const cp_memo *memo, const char *cache, const cp_vector *machines,
                  const cp_vector *made, const cp_view *view);

/* ---- cache.c ---- */

/* `resolver` has a configuration from outside views. `words` is as for cp_read_command(). */
void cp_view_in_cache(cp_resolver *resolver, const char *const *words, cp_view *view);

#endif
