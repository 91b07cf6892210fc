/* The machine under judgement: its variables, processor, glibc and process. disk.h has its files,
 * and gpus.h its driver and GPUs.
 *
 * The value lasts for one public call, and remembers what was read during it. */
#ifndef CP_MACHINE_H
#define CP_MACHINE_H

#include "base/map.h"
#include "base/message.h"
#include "base/path.h"
#include "catalog/cuda_range.h"
#include "catalog/processors.h"
#include "os/file_info.h"

#define CP_ALL_SOURCES ((1U << (CUPATH_SOURCE_DIRECTORY + 1)) - 1)

struct cp_machine;

/* A context's options after parsing. They never change. */
typedef struct cp_config {
    int cuda;                 /* The only CUDA major to accept, or 0. */
    cp_cuda_range cuda_range; /* What --cuda accepts. `cuda` narrows it. */
    const char *cuda_origin;  /* For messages: "--cuda" or "CUPATH_CUDA". */
    int preferred_cuda;       /* Takes the place of the evidence, but excludes nothing. */
    unsigned sources;         /* A bit for each cupath_source. */
    bool debug, has_overrides, asks_once;
    cp_vector directories;            /* The caller's own, which are searched first. */
    cp_vector environment;            /* NAME=value */
    const char *python;               /* Absolute, or NULL. */
    bool names_python;                /* The user gave that. */
    const struct cp_project *project; /* The working directory's, if this call has taken it. */
    bool hosted;                      /* Python is the host, and gave the next three. */
    cp_vector python_path;
    const char *python_prefix, *python_executable;
    bool (*should_stop)(void *data); /* May be NULL. */
    void *should_stop_data;
    /* Whether a file is a bundle's copy that the search and the loader must pass over. May be NULL.
     */
    bool (*is_hidden)(struct cp_machine *machine, const char *path);
    void (*on_reading)(void *data, const char *archive, double share); /* May be NULL. */
    void *on_reading_data;

    /* What the options state about the machine. */
    const char *stated_by;    /* The first such option, as in "--root", or NULL if there is none. */
    const char *root;         /* The real path, on this host, of the machine's `/`; or NULL. */
    struct cp_archive *image; /* Where `root` is a packed image: its files. */
    const struct cp_overlay *overlay; /* An archive that is taken as installed, or NULL. */
    const cp_processor *processor;    /* NULL for this one. */
    const char *driver;               /* Its version, or NULL. */
    bool states_gpus;
    cp_vector gpus;                    /* Of cp_gpu. */
    cp_vector nodes;                   /* Each cp_stated_node. */
    const struct cp_stated_node *node; /* The one that gave `driver` and `gpus`, or NULL. */

    /* From --ignore: each value as a canonical name, and as it was typed. */
    cp_vector ignored, ignored_paths;

    /* The libraries of an imagined view, as in cp_loader. Each is NULL unless `run` is on trial. */
    const cp_map *in_front, *fallbacks;
} cp_config;

/* As in "12" or ">=12.4"; NULL if every CUDA version is accepted. */
const char *cp_cuda_asked_for(cp_arena *arena, const cp_config *config);

/* As in "wheel,conda", from a bit for each cupath_source. */
const char *cp_sources_text(cp_arena *arena, unsigned sources);

typedef struct cp_mapping {
    const void *bytes; /* NULL if nothing is mapped. */
    cp_file_info file;
} cp_mapping;

/* What a context's searches pass on to each other. It lives in their common arena. */
typedef struct cp_lasting {
    cp_map memory;
    cp_arena arena; /* Between two searches. */
    int searches;
} cp_lasting;

/* Start from {.arena = ..., .config = ...}. The rest fills on first use. */
typedef struct cp_machine {
    cp_arena *arena;
    const cp_config *config;
    /* All that an answer rests on: each path and the name of each variable that was asked about. */
    cp_vector paths_read, variables_read;
    /* The call will look for every component. Most paths are then absent, and it pays to learn that
     * from their directories. */
    bool reads_widely;
    cp_vector unreachable; /* Of cp_unreachable. */
    int64_t next_poll_ms;
    cp_lasting *lasting; /* NULL unless the call is one of a context's searches. */
    int64_t start_ns;    /* Of such a search, from cp_os_now_ns(). */
    cp_map paths, listings, memory, spare;
    /* The last few topics of `memory` by their address, since most are literals and come often. */
    struct {
        const char *topic;
        void *value;
    } recent[32];
    cp_mapping mapping; /* From cp_disk_map(). */
} cp_machine;

/* ---- machine.c ---- */

/* Lets go of what it holds outside its arena. */
void cp_machine_end(cp_machine *machine);
/* Ends a long call if its caller wants that. Each look at the disk does this by itself. */
void cp_poll_interrupt(cp_machine *machine);
/* A table in which to keep what was worked out about this machine. Each topic has its own. */
cp_map *cp_memory(cp_machine *machine, const char *topic);
/* The same, but the context's later searches get this table too. */
cp_map *cp_lasting_memory(cp_machine *machine, const char *topic);
/* The list that `fill` makes. It is called once for each topic. */
const cp_vector *cp_remembered_list(cp_machine *machine, const char *topic,
                                    void (*fill)(cp_machine *, cp_vector *));
/* The same for a table. */
const cp_map *cp_remembered_map(cp_machine *machine, const char *topic,
                                void (*fill)(cp_machine *, cp_map *));

/* ---- environment.c ---- */

/* The value of a variable, which may be empty, or NULL if it is unset. */
const char *cp_config_variable(const cp_config *config, const char *name);
/* NULL also if it is empty. */
const char *cp_config_value(const cp_config *config, const char *name);
/* A copy of the config in which a variable has this value. */
cp_config cp_config_with(cp_arena *arena, const cp_config *config, const char *name,
                         const char *value);
/* As the first two, and the machine notes that it was read. An address in the value is cut to its
 * public part, so that no message can repeat a credential. */
const char *cp_getenv_raw(cp_machine *machine, const char *name);
const char *cp_getenv(cp_machine *machine, const char *name);
/* What a report may show of any variable's value, or NULL if it is unset. */
const char *cp_shown_variable(cp_machine *machine, const char *name);
/* The tidied value of a variable that holds an absolute path, else NULL. */
const char *cp_getenv_path(cp_machine *machine, const char *name);
/* A value without the white space and quotes that people leave around it, and with `~` expanded. */
const char *cp_unwrap_value(cp_machine *machine, const char *value);

/* Appends the absolute entries of a list of directories, tidied and without repeats. */
void cp_absolute_entries(cp_machine *machine, const char *list, const char *separators,
                         cp_vector *dirs);

/* The absolute entries of PATH. */
cp_vector cp_command_dirs(cp_machine *machine);
/* The first program of that name on PATH, or NULL. */
const char *cp_which(cp_machine *machine, const char *name);

/* ---- system.c ---- */

const cp_processor *cp_processor_of(const cp_machine *machine);
/* The one that the programs under the root are built for, or NULL if there are none. */
const cp_processor *cp_processor_of_root(cp_machine *machine);
/* Its level, as in x86-64-v3, or 0 for a processor that has none. */
int cp_processor_level(const cp_machine *machine);
/* `patterns` with the processor's names in place of each `@` and `%`. NULL stays NULL. */
const char *cp_for_processor(cp_machine *machine, const char *patterns);
/* The directory that holds the system's glibc, or NULL. */
const char *cp_glibc_dir(cp_machine *machine);
/* As in "2.36", or NULL. */
const char *cp_glibc_version(cp_machine *machine);

/* ---- process.c ---- */

/* Each cp_module of this process, the program first. Under a root, those of a program there that
 * has loaded glibc alone. */
const cp_vector *cp_modules(cp_machine *machine);
/* The loaded library that owns this soname, or NULL. */
const cp_module *cp_module_named(cp_machine *machine, const char *soname);
const char *cp_module_path(cp_machine *machine, const cp_module *module);
/* Whether a library was loaded from `path`, and another file or none is there now. */
bool cp_is_loaded_from_old_file(cp_machine *machine, const char *path);
/* Each is NULL if unknown. */
const char *cp_program_path(cp_machine *machine);
const char *cp_working_dir(cp_machine *machine);
/* The tidied form of a path that a user typed. It stays relative if the working directory is gone.
 */
const char *cp_typed_path(cp_machine *machine, const char *typed);

#endif
