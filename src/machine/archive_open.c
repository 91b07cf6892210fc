/* Finds and loads the reader, and opens an archive with it. */
#include "machine/archive.h"

#include "machine/disk.h"
#include "os/symbols.h"
#include "os/writing.h"

#include <cupath/version.h>

/* The program, library or Python module that holds this code, or NULL. */
static const char *own_file(cp_machine *host) {
    static const char own_data = 0;
    const cp_module *own = NULL;
    CP_EACH(const cp_module, module, cp_modules(host)) {
        if (module->address <= (uintptr_t)&own_data && (!own || module->address > own->address))
            own = module;
    }
    return own ? cp_disk_real_path(host, cp_module_path(host, own)) : NULL;
}

/* Where CMake's build, CMake's install and pip put the reader, as seen from that file. */
static cp_vector reader_paths(cp_machine *host, const char *own) {
    cp_vector dirs = {0}, paths = {0};
    CP_EACH_WORD(host->arena, pattern,
                 ". ../lib*/python3*/*-packages/cupath ../cupath ../lib* ../lib/*-linux-* "
                 "../archive") {
        cp_disk_glob(host, cp_parent(host->arena, own), pattern, &dirs);
    }
    CP_EACH(const char, dir, &dirs) {
        const char *path = cp_join(host->arena, dir, CP_ARCHIVE_READER_FILE);
        /* Beside a copy of the command in /tmp, anyone can put a file. */
        if (cp_disk_is_file(host, path) && (cp_os_owner(host->arena, path) != CP_OWNER_OTHER ||
                                            cp_os_owner(host->arena, own) == CP_OWNER_OTHER))
            cp_push(host->arena, &paths, path);
    }
    return paths;
}

/* NULL, with the reason, if there is none of this release. */
static const cp_archive_reader *load_reader(cp_arena *arena, const char **reason) {
    cp_machine host = {.arena = arena, .config = &(cp_config){0}};
    const char *own = own_file(&host), *failure = NULL;
    cp_vector paths = own && cp_is_absolute(own) ? reader_paths(&host, own) : (cp_vector){0};
    bool is_installed = paths.count;
    /* A program that links the static library finds it as it finds any other. */
    cp_push(arena, &paths, CP_ARCHIVE_READER_FILE);
    CP_EACH(const char, path, &paths) {
        const char *words = "it is of another release of cupath";
        void *library = cp_os_load(arena, path, CP_LOAD_PRIVATE, &words);
        cp_function entry = library ? cp_os_function(library, CP_ARCHIVE_READER_SYMBOL) : NULL;
        const cp_archive_reader *reader =
            entry ? ((const cp_archive_reader *(*)(void))entry)() : NULL;
        if (reader && cp_equal(reader->version, CUPATH_VERSION))
            return reader;
        failure = failure ? failure : words;
    }
    static const char remedy[] = "install libarchive-dev, libisal-dev, libzstd-dev, libjansson-dev "
                                 "and nettle-dev, or their like, and build cupath again";
    *reason =
        !cp_os_glibc_version() && failure ? failure
        : is_installed
            ? cp_format(arena, "cupath's reader of archives does not load (%s); %s", failure,
                        remedy)
            : cp_format(arena, "this cupath was built without its reader of archives; %s", remedy);
    return NULL;
}

typedef struct watch {
    cp_machine *machine;
    const char *path;
} watch;

static void tell_share(const watch *on, double share) {
    const cp_config *config = on->machine->config;
    if (config->on_reading)
        config->on_reading(config->on_reading_data, on->path, share);
}

static bool poll_caller(void *data, uint64_t done, uint64_t total) {
    const watch *on = data;
    if (done < total)
        tell_share(on, (double)done / (double)total);
    cp_poll_interrupt(on->machine);
    return !on->machine->arena->fault;
}

cp_archive *cp_archive_open(cp_machine *machine, cp_archive_request request) {
    cp_arena *arena = machine->arena;
    const char *reason = "that needs cupath for Linux";
    const cp_archive_reader *reader = CP_IS_WINDOWS ? NULL : load_reader(arena, &reason);
    if (!reader)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena, "cannot read %s: %s", request.typed, reason));
    if (!reader || arena->fault)
        return NULL;
    watch on = {machine, request.path};
    request.poll = poll_caller;
    request.data = &on;
    cp_archive *archive = reader->open(arena, &request);
    tell_share(&on, 1);
    return cp_archive_hold(archive);
}
