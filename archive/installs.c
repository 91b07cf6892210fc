/* Wheels and conda packages, as their installers would lay them out. */
#include "containers.h"

#include "base/path.h"

#include <stdlib.h>

static bool has_dots(const char *path) {
    size_t length = strlen(path);
    return cp_equal(path, "..") || cp_after(path, "../") || strstr(path, "/../") ||
           (length > 2 && cp_equal(path + length - 3, "/.."));
}

/* These lie among a real machine's files, and no installer takes a name that leads elsewhere. */
static void require_plain_names(ar_reading *reading, ar_listing members) {
    for (const cp_member *member = members.first; member; member = member->next_sibling) {
        if (*member->dir == '/' || has_dots(member->dir))
            refuse(&reading->arena, "the name of its member %s%s leads outside it", member->dir,
                   member->name);
    }
}

static void add_member(ar_reading *reading, cp_member *top, const char *path, cp_member draft,
                       const char *text) {
    ar_listing one = {0};
    cp_member *member = list_member(&reading->arena, reading, &one, path, draft);
    if (member)
        member->text = text;
    tree_add(reading, top, one);
}

/* What is in NAME.data/platlib and purelib goes to the top. A link takes that directory's place,
 * because RECORD lists its files by their names in the wheel. */
cp_member *read_wheel(ar_reading *reading) {
    cp_arena *arena = &reading->arena;
    ar_listing members = read_zip(reading, stream_of_file(reading, reading->request->path, "it"));
    cp_member *top = tree_new(reading);
    cp_vector moved = {0};
    require_plain_names(reading, members);
    for (cp_member *member = members.first; member && top; member = member->next_sibling) {
        const char *rest = strchr(member->dir, '/');
        if (!rest || rest - member->dir < 5 || !cp_after(rest - 5, ".data/") ||
            !(cp_after(rest, "/platlib/") || cp_after(rest, "/purelib/")))
            continue;
        rest += strlen("/platlib");
        const char *dir = cp_copy_n(arena, member->dir, (size_t)(rest - member->dir));
        if (!moved.count || !cp_equal(moved.items[moved.count - 1], dir))
            cp_push(arena, &moved, dir);
        member->dir = rest + 1;
    }
    tree_add(reading, top, members);
    CP_EACH(const char, dir, &moved) {
        add_member(reading, top, dir, (cp_member){.type = CP_FILE_LINK}, "..");
    }
    return top;
}

/* Whether a link stays within the prefix, whatever the links on its way hold. */
static bool stays_inside(const cp_member *link) {
    const char *rest = link->text;
    const cp_member *dir = link->parent;
    for (; dir && (cp_after(rest, "../") || cp_equal(rest, "..")); dir = dir->parent)
        rest += 2 + strspn(rest + 2, "/");
    return dir && *rest != '/' && !has_dots(rest);
}

/* What conda would write in conda-meta: the package's own index, and the list of its files. */
static void add_record(ar_reading *reading, cp_member *top, json_t *index, json_t *files) {
    cp_arena *arena = &reading->arena;
    const char *name, *version, *build;
    if (json_unpack(index, "{s:s, s:s, s:s}", "name", &name, "version", &version, "build",
                    &build) != 0) {
        refuse(arena, "it is damaged: info/index.json lacks a name, a version or a build");
        return;
    }
    const char *file = cp_format(arena, "%s-%s-%s.json", name, version, build);
    char *text = json_object_set(index, "files", files) == 0 ? json_dumps(index, 0) : NULL;
    if (text)
        add_member(
            reading, top, cp_join(arena, "conda-meta", cp_replace_char(arena, file, '/', '_')),
            (cp_member){.type = CP_FILE_REGULAR, .size = strlen(text)}, cp_copy(arena, text));
    else
        cp_fail(arena, CUPATH_NO_MEMORY, "out of memory");
    free(text);
}

static ar_job *inner_tar(ar_reading *reading, ar_listing members, const char *pattern) {
    const cp_member *member = members.first;
    while (member && (*member->dir || !cp_match(pattern, member->name)))
        member = member->next_sibling;
    return tar_job(reading, stream_of_member(reading, member, member ? member->name : pattern),
                   true);
}

static void install_files(ar_reading *reading, cp_member *top, ar_listing members, json_t *files) {
    cp_arena *arena = &reading->arena;
    cp_vector all = {0};
    require_plain_names(reading, members);
    for (cp_member *member = members.first; member; member = member->next_sibling) {
        /* Licences are packed beside the files, and never installed. */
        if (member->type == CP_FILE_DIRECTORY || cp_after(member->dir, "info/"))
            continue;
        cp_push(arena, &all, member);
        const char *path = cp_concat(arena, member->dir, member->name, "");
        json_array_append_new(files, json_string(cp_after(path, "./") ? path + 2 : path));
    }
    tree_add(reading, top, members);
    for (size_t index = 0; index < all.count && !arena->fault; index++) {
        cp_member *link = all.items[index];
        if (link->type == CP_FILE_LINK && !stays_inside(link))
            link->text = link->name; /* It now leads to itself, and so nowhere. */
    }
}

cp_member *read_conda(ar_reading *reading) {
    cp_arena *arena = &reading->arena;
    ar_listing outer = read_zip(reading, stream_of_file(reading, reading->request->path, "it"));
    ar_job *info = inner_tar(reading, outer, "info-*.tar.zst"),
           *content = inner_tar(reading, outer, "pkg-*.tar.zst");
    cp_vector jobs = {0};
    cp_push(arena, &jobs, info);
    cp_push(arena, &jobs, content);
    run_jobs(reading, &jobs);
    cp_member *top = tree_new(reading), *about = tree_new(reading);
    if (!info || !content || arena->fault)
        return NULL;
    tree_add(reading, about, info->members);
    const char *name = "info/index.json";
    json_t *files = json_array(),
           *index =
               read_json(reading, stream_of_member(reading, tree_find(reading, about, name), name));
    install_files(reading, top, content->members, files);
    if (index)
        add_record(reading, top, index, files);
    json_decref(index);
    json_decref(files);
    return top;
}
