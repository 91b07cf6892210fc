#include "tree.h"

#include "base/path.h"

#include <stdlib.h>

enum {
    BUCKETS = 1 << 18
};

cp_member *list_member(cp_arena *arena, ar_reading *reading, ar_listing *list, const char *path,
                       cp_member draft) {
    size_t end = strnlen(path, LONGEST_PATH);
    if (end == LONGEST_PATH || (draft.text && strnlen(draft.text, LONGEST_PATH) == LONGEST_PATH))
        refuse(arena, "the name or link of %.60s... is over the limit of %d bytes", path,
               LONGEST_PATH);
    while (end && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start && path[start - 1] != '/')
        start--;
    /* Members mostly come a directory at a time, and then share its name. */
    bool shares = list->last && cp_equal_n(list->last->dir, path, start);
    count_member(arena, reading,
                 (shares ? end - start : end) + (draft.text ? strlen(draft.text) : 0));
    draft.name = cp_copy_n(arena, path + start, end - start);
    if (!*draft.name || cp_equal(draft.name, ".") || cp_equal(draft.name, ".."))
        return NULL;
    draft.dir = shares ? list->last->dir : cp_copy_n(arena, path, start);
    draft.text = cp_copy(arena, draft.text);
    cp_member *member = arena->fault ? NULL : cp_duplicate(arena, &draft, sizeof draft);
    if (member) {
        *(list->last ? &list->last->next_sibling : &list->first) = member;
        list->last = member;
    }
    return member;
}

/* Addresses differ from run to run, so no archive can be made to fill one bucket. */
static cp_member **bucket_of(const ar_reading *reading, const cp_member *dir, const char *name,
                             size_t length) {
    uint64_t hash = (uintptr_t)dir;
    for (size_t index = 0; index < length; index++) {
        hash = (hash ^ (unsigned char)name[index]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return &reading->buckets[hash % BUCKETS];
}

cp_member *tree_new(ar_reading *reading) {
    if (!reading->buckets && !(reading->buckets = (cp_member **)calloc(BUCKETS, sizeof(void *))))
        cp_fail(&reading->arena, CUPATH_NO_MEMORY, "out of memory");
    cp_member *top = CP_MAKE(&reading->arena, cp_member, .name = "", .type = CP_FILE_DIRECTORY,
                             .inode = ++reading->inodes);
    return reading->arena.fault ? NULL : top;
}

cp_member *tree_child(const ar_reading *reading, const cp_member *dir, const char *name,
                      size_t length) {
    cp_member *member = *bucket_of(reading, dir, name, length);
    while (member && (member->parent != dir || !cp_equal_n(member->name, name, length)))
        member = member->next_in_bucket;
    return member;
}

static void remove_member(ar_reading *reading, cp_member *member) {
    if (!member || !member->type)
        return;
    cp_member **link = bucket_of(reading, member->parent, member->name, strlen(member->name));
    while (*link != member)
        link = &(*link)->next_in_bucket;
    *link = member->next_in_bucket;
    member->type = CP_FILE_ABSENT;
}

static cp_member *insert(ar_reading *reading, cp_member *dir, cp_member *member) {
    if (!member)
        return NULL;
    cp_member **bucket = bucket_of(reading, dir, member->name, strlen(member->name));
    member->parent = dir;
    member->inode = member->inode ? member->inode : ++reading->inodes;
    member->next_sibling = dir->first_child;
    member->next_in_bucket = *bucket;
    return dir->first_child = *bucket = member;
}

typedef struct ar_walk {
    ar_reading *reading;
    cp_member *top;
    bool makes_dirs;
    int links_left;
} ar_walk;

static cp_member *make_dir(ar_reading *reading, cp_member *dir, const char *name, size_t length) {
    cp_arena *arena = &reading->arena;
    count_member(arena, reading, length);
    cp_member *made = CP_MAKE(arena, cp_member, .name = cp_copy_n(arena, name, length),
                              .type = CP_FILE_DIRECTORY);
    return arena->fault ? NULL : insert(reading, dir, made);
}

/* As the kernel does under chroot: the top is its own parent, and absolute paths start there. */
static cp_member *descend(ar_walk *walk, cp_member *at, const char *path, size_t size) {
    const char *end = path + size;
    at = *path == '/' ? walk->top : at;
    for (size_t length; at && (path += strspn(path, "/")) < end; path += length) {
        length = strcspn(path, "/");
        cp_member *dir = at;
        if (dir->type != CP_FILE_DIRECTORY)
            return NULL;
        if (cp_equal_n("..", path, length))
            at = dir->parent ? dir->parent : dir;
        else if (!cp_equal_n(".", path, length))
            at = tree_child(walk->reading, dir, path, length);
        if (!at && walk->makes_dirs)
            at = make_dir(walk->reading, dir, path, length);
        if (at && at->type == CP_FILE_LINK)
            at = walk->links_left-- > 0 ? descend(walk, dir, at->text, strlen(at->text)) : NULL;
    }
    return at;
}

cp_member *tree_find(ar_reading *reading, cp_member *top, const char *path) {
    return descend(&(ar_walk){reading, top, false, CP_MOST_LINKS}, top, path, strlen(path));
}

/* Makes it another name of the file that it stands for. */
static void join_hard_link(ar_reading *reading, cp_member *top, cp_member *link) {
    const char *name = cp_basename(link->text);
    const cp_member *dir = descend(&(ar_walk){reading, top, false, CP_MOST_LINKS}, top, link->text,
                                   (size_t)(name - link->text));
    const cp_member *file = dir ? tree_child(reading, dir, name, strlen(name)) : NULL;
    if (!file || file->type == CP_FILE_DIRECTORY) {
        refuse(&reading->arena, "it is damaged: %s%s is a hard link to %s, which it lacks",
               link->dir, link->name, link->text);
        return;
    }
    name = link->name;
    *link = *file;
    link->name = name;
}

void tree_add(ar_reading *reading, cp_member *top, ar_listing members) {
    const char *dir_name = NULL;
    cp_member *dir = NULL;
    for (cp_member *member = members.first, *next; member && !reading->arena.fault; member = next) {
        next = member->next_sibling;
        if (member->dir != dir_name) {
            dir_name = member->dir;
            dir = descend(&(ar_walk){reading, top, true, CP_MOST_LINKS}, top, dir_name,
                          strlen(dir_name));
        }
        if (!dir || dir->type != CP_FILE_DIRECTORY) {
            refuse(&reading->arena, "it is damaged: %s is no directory, and holds %s", dir_name,
                   member->name);
            return;
        }
        if (member->is_hard_link)
            join_hard_link(reading, top, member);
        cp_member *old = tree_child(reading, dir, member->name, strlen(member->name));
        if (old && old->type == CP_FILE_DIRECTORY && member->type == CP_FILE_DIRECTORY)
            continue;
        remove_member(reading, old);
        insert(reading, dir, member);
    }
}

/* A whiteout acts on the lower layers alone, wherever it stands in its own. Links are not followed:
 * a layer that has entries below a link's name replaces that link with a directory. */
void tree_white_out(ar_reading *reading, cp_member *top, ar_listing *members) {
    for (cp_member **link = &members->first, *member; (member = *link) != NULL;) {
        const char *name = cp_after(member->name, ".wh.");
        if (!name) {
            link = &member->next_sibling;
            continue;
        }
        *link = member->next_sibling;
        cp_member *dir =
            descend(&(ar_walk){reading, top, false, 0}, top, member->dir, strlen(member->dir));
        if (dir && cp_equal(name, ".wh..opq")) {
            for (; dir->first_child; dir->first_child = dir->first_child->next_sibling)
                remove_member(reading, dir->first_child);
        } else if (dir) {
            remove_member(reading, tree_child(reading, dir, name, strlen(name)));
        }
    }
}
