/* What only a framework's own source tells about its use of CUDA. A package with no row is judged
 * by its binaries and its requirements alone. The rows come from data/packages. Lists and patterns
 * are as in catalog.h. */
#ifndef CP_FRAMEWORKS_H
#define CP_FRAMEWORKS_H

#include "catalog/builds.h"
#include "catalog/catalog.h"

enum cp_framework_flag {
    CP_FALLS_BACK = 1U << 0,      /* Without one of its libraries it runs on the CPU. */
    CP_NEEDS_HEADERS = 1U << 1,   /* It gives NVRTC the runtime's headers. */
    CP_BUILT_WITH_HOST = 1U << 2, /* Its host's index has it, and their CUDA majors must agree. */
    CP_ONE_PER_RELEASE = 1U << 3, /* It has a binary for each CUDA release, and loads its host's. */
    CP_OWN_COMPILER = 1U << 4,    /* It carries its compiler, and none of its binaries uses CUDA. */
    CP_ONLY_CUDA = 1U << 5,       /* It has no build for the CPU. */
    CP_ONLY_LINUX = 1U << 6,      /* Its builds for Windows have no CUDA. */
    CP_EXACT_RELEASE = 1U << 7,   /* Of those binaries it loads only that for the very X.Y. */
    CP_BUILDS_C_MODULES = 1U << 8,   /* It compiles a module for Python with the C compiler. */
    CP_MOSTLY_FOR_CPU = 1U << 9,     /* Few who install it use the GPU through it. */
    CP_ONLY_IF_REQUESTED = 1U << 10, /* Packages that require it seldom use the GPU through it. */
    CP_BUILDS_EXTENSIONS = 1U << 11, /* Its builder of those refuses an nvcc of another major. */
};

/* A compiler, or a compiler's file, that a package seeks at run time. */
typedef struct cp_sought {
    cupath_kind kind;
    char name[12]; /* The component's. */
    /* List of patterns of the file, in the order of its search. One may start with $VARIABLE,
     * $VARIABLE:OPTION, @conda for its environment or @driver for the driver's directory, or with
     * @toolkit or @wheel for /usr/local/cuda-X.Y or the compiler's wheel of its own CUDA. A
     * relative one lies below site-packages. After one that ends in !, it looks further only if
     * that variable is unset. */
    const char *places;
    /* With either, the row holds only from that GPU on and with that sign. It then takes the place
     * of earlier rows for the component. */
    int oldest_gpu;
    const char *sign;
    bool can_be_old;    /* For a GPU that this compiler does not know, it has another way. */
    bool for_most_uses; /* Some programs do without it, so a failure is likely and not proven. */
} cp_sought;

/* What a run of releases requires, for a package that has no table of builds. A release has a row
 * for each CUDA major, first the one that it takes by default. An absent text is empty. */
typedef struct cp_framework_series {
    char first[8], end[8]; /* From release `first` up to, but without, `end`. */
    char cuda[8];          /* X, or X.Y where it is not known to serve the GPUs that came later. */
    char cudnn[8];         /* The oldest that it takes. */
    char host[12];         /* The releases of its host that it takes, as in ">=2.14". */
} cp_framework_series;

typedef struct cp_framework {
    /* List of its distributions' names, first the one that brings CUDA. `#` is the CUDA major. */
    const char *names;
    /* Takes the place of `names` for a package that is no framework. Its files show its needs, as
     * those of an unlisted one do, and the row only adds to them. */
    const char *other_names;
    const char *module; /* The directory in site-packages that `import` takes. */
    const char *conda;
    unsigned flags;
    /* List of distributions that are pieces of it, and get no verdict of their own. */
    const char *pieces;
    /* List of distributions that must have one version, if they are installed. */
    const char *in_step;
    /* The module of the framework that it imports first, and a sign that it still does. A sign is
     * FILE:TEXT, for a file below site-packages that holds the text; NULL is always there. */
    const char *host, *host_sign;

    /* List of FILE:KEY: where it records its CUDA release. */
    const char *records;
    /* For an extension that refuses a host of another X.Y: the file with its own tag, as in +cu130.
     */
    const char *tagged_in;
    /* The distribution whose version starts with the CUDA major that it uses. */
    const char *major_from;
    /* List of patterns below site-packages: the binaries that a usual use loads, first the one
     * that opens libraries. In a directory's name, `#` is the CUDA major. */
    const char *binaries;
    /* The variable that picks among its binaries for each CUDA release. */
    const char *release_variable;
    /* The oldest GPU that its kernels or its own compiler serve, as in sm_70. */
    int oldest_gpu;
    /* List of libraries, by catalog name, that it opens at run time and cannot do without. */
    const char *opens;
    /* List of libraries that its Python opens and cannot do without: each by the file name that it
     * gives the loader, or by catalog name where it has a search of its own. */
    const char *loads;
    const cp_sought *seeks; /* It ends with a zeroed one. */
    /* List of distributions that make `seeks` needless, with kernels or a back end of their own. */
    const char *replaced_by;
    /* What its host needs it for, where it is that one's helper. */
    const char *feature;
    /* List of the distributions that its usual use runs through. They are judged before it. */
    const char *runs_through;
    /* List of libraries that one or another of its builds needs. */
    const char *uses;
    /* List of libraries whose wheels it requires, wherever it requires the runtime's. */
    const char *required;
    /* List of libraries that it loads from NVIDIA's wheels by path. With the sign it does so before
     * the loader looks; without it, only where the loader finds none. */
    const char *preloads, *preload_sign;
    /* List of libraries that it refuses if they are older than its requirement on their wheel. */
    const char *checks;
    /* For extensions: a list of patterns of its libraries, and one of its symbols. */
    const char *libraries, *symbols;
    /* List of patterns of those libraries that only an extension with CUDA links. */
    const char *cuda_libraries;
    /* The variable that tells an extension's build which GPUs to compile for. */
    const char *arch_variable;

    /* List of the extras that bring CUDA. `#` is the CUDA major. */
    const char *extras;
    /* Each ends with a zeroed one. The releases are oldest first. */
    const cp_framework_release *releases;
    const cp_framework_build *builds;
    const cp_framework_series *series;
    /* Where to get it for a Jetson that none of those builds serves. */
    const char *jetson_builds;
    /* Where a build that PyPI lacks is, up to its tag, as in cu126. */
    const char *index;
    /* How else a program can make it find NVIDIA's wheels. */
    const char *preload_advice;
    /* Python that runs one small operation on the GPU. It raises OnCpuError after a fall-back. */
    const char *probe;

    /* Where facts changed: the first release that this row is for, and the row for those before. */
    const char *since;
    const struct cp_framework *earlier;
} cp_framework;

/* A host comes before those that import it. */
extern const cp_framework cp_frameworks[];
extern const size_t cp_framework_count;

/* A framework's own conda channel, named after its package. It picks every build through one
 * package, and has CUDA from another channel. */
typedef struct cp_own_channel {
    char name[8], cuda_pin[16], cpu_pin[8], options[12];
} cp_own_channel;
extern const cp_own_channel cp_framework_channel;

/* The distribution that finds libraries for others, and a list of it and those that offer that. */
extern const char cp_pathfinder[], cp_pathfinder_users[];

/* The libraries, by catalog name, that are no optional feature of whatever uses them. */
extern const char cp_basic_libraries[];

/* A library's name as NVIDIA writes it, as in cuDNN. */
const char *cp_library_title(const cp_component *library);
const char *cp_title_of_sought(cp_arena *arena, const cp_sought *sought);

/* The row of a distribution, by its canonical name, or NULL. */
const cp_framework *cp_framework_named(const char *name);

/* The row of a package that is no framework. It is empty, not NULL, where there is none. */
const cp_framework *cp_other_row(const char *name, const char *version);

/* The facts of one release. A row of cp_frameworks has those of the newest. */
const cp_framework *cp_framework_at(const cp_framework *row, const char *version);

/* Whether a distribution's name says that it is for NVIDIA's GPUs. */
bool cp_is_named_for_gpu(const char *name);

/* Whether a distribution is a piece of some framework. */
bool cp_is_framework_piece(const char *name);

/* Whether its extras are mere lists of wheels for whoever asks: a piece, or NVIDIA's metapackage.
 */
bool cp_is_list_of_wheels(const char *name);

/* The file name under which a program built for that CUDA major asks for a library. `own_major` is
 * the library's own, where that does not follow from CUDA's; 0 stands for the latest. */
const char *cp_soname_for(cp_arena *arena, const cp_component *library, int major, int own_major);

#endif
