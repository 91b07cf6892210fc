/* One public call's work: the searches that it made and everything that they learnt.
 *
 * Every fact is worked out on first use and depends only on the machine, never on which question
 * came first. */
#ifndef CP_RESOLVER_H
#define CP_RESOLVER_H

#include "facts/facts.h"
#include "sources/places.h"

#include <cupath/doctor.h>

/* How a usable candidate falls short, mildest first. A worse one outweighs all milder ones. */
typedef enum cp_misfit_kind {
    CP_MISFIT_APART,      /* Not from its library's installation, which has its own copy. */
    CP_MISFIT_NO_PARTNER, /* No copy of some related component could fit it. */
    CP_MISFIT_RELATION,   /* It breaks a cp_relation with `other`, the chosen anchor. */
    CP_MISFIT_INCOMPLETE, /* A part of it is missing or broken. */
    CP_MISFIT_GPU,        /* It cannot compile for a visible GPU, or its release dropped that. */
    CP_MISFIT_DRIVER,     /* Not the driver that works here. */
    CP_MISFIT_BLOCKED, /* A loaded library owns the soname of a dependency and cannot serve it. */
    CP_MISFIT_MAJOR,   /* Not of the preferred CUDA major. */
} cp_misfit_kind;

typedef struct cp_misfit {
    cp_misfit_kind kind;
    const char *reason;
    cp_candidate *other; /* May be NULL. */
} cp_misfit;

/* The copies of one component, found only as far as they are asked for. */
typedef struct cp_search {
    const cp_component *component;
    const char *file_name; /* Narrows it to a library of this name, or headers with this file. */
    const char *arch;      /* For bitcode, as in "90a". */
    unsigned sources;

    cp_vector candidates;
    cp_vector places;            /* Each cp_place that was looked in. */
    cp_vector other_arches;      /* Of bitcode that was passed over, as in "sm_90". */
    const cp_place *unreachable; /* The first such place that the user named, or NULL. */
    size_t found_before_unreachable;
    const cp_stage *stage;
    size_t next_stage, next_place;
    bool has_choice;
    cp_candidate *choice;
} cp_search;

/* What decided the CUDA major. */
typedef struct cp_evidence {
    int major;            /* 0 if nothing did. */
    cp_candidate *sample; /* A toolkit component of that major; NULL for an explicit request. */
    const char *client;   /* The Python package that picked among several majors, or NULL. */
    bool had_rivals;      /* The sample's source holds other majors that can run. */
    int passed_over;      /* A major that came first or is newer but cannot run here, or 0. */
} cp_evidence;

/* Why a candidate does not suit the driver or the GPUs. The reason is NULL if it does. */
typedef struct cp_hardware_fit {
    cp_candidate *candidate;
    const char *reason;
} cp_hardware_fit;

/* Of dependencies, which are followed by recursion. */
enum {
    CP_DEEPEST = 32
};

/* It points into itself, so it must not be copied. Only resolve/ changes it. */
typedef struct cp_resolver {
    cp_arena *arena;
    cp_machine *machine;
    const cp_config *config;

    cp_map searches, neighbours;
    const cp_evidence *evidence;
    cp_vector hardware_fits; /* Each cp_hardware_fit that its choices rest on. */
    cp_map by_choices;       /* What others have worked out from the files and its choices alone. */
    cp_vector earlier;       /* Those five as they were on other nodes. See move.c. */
    int depth;
    cp_vector passed; /* The candidates found usable on the way to the verdict in hand. */

    cp_arena own_arena;
    cp_machine own_machine;
    cupath_child_runner *run_child; /* Tries packages for real, under --probe. Else NULL. */
    void *run_child_data;
} cp_resolver;

void cp_resolver_begin(cp_resolver *resolver, const cp_config *config);

/* Frees it all, and returns its fault with a message for the caller of a public function. */
cupath_status cp_resolver_end(cp_resolver *resolver, char **error);

/* A new resolver whose memory and faults are those of `outer`. End it with cp_machine_end(). NULL
 * only after a fault. */
cp_resolver *cp_resolver_within(cp_resolver *outer, const cp_config *config);

/* The resolver's one search for every copy of a component. NULL only after a fault, and every
 * function that takes a search accepts that. */
cp_search *cp_search_for(cp_resolver *resolver, const cp_component *component);

/* The same in every source: --sources limits answers, not what the machine is. */
cp_search *cp_search_everywhere(cp_resolver *resolver, const cp_component *component);
/* A search for what a user typed. Records a fault and returns NULL if that makes no sense. */
cp_search *cp_search_for_request(cp_resolver *resolver, cupath_kind kind, const char *name,
                                 const char *arch);

/* The kind that a name alone stands for. Records a fault if there is none, or no obvious one. */
cupath_kind cp_kind_meant(cp_arena *arena, const char *name);

/* Candidate number `index` in search order, or NULL past the last. */
cp_candidate *cp_candidate_at(cp_resolver *resolver, cp_search *search, size_t index);

/* The same, but NULL once the loaded libraries and the override are past. */
cp_candidate *cp_pinned_at(cp_resolver *resolver, cp_search *search, size_t index);
/* The search's override, usable or not, or NULL. */
cp_candidate *cp_override_of(cp_resolver *resolver, cp_search *search);

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared. */
#define CP_EACH_CANDIDATE(resolver, item, search)                                                  \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (cp_candidate * item; (item = cp_candidate_at((resolver), (search), item##_index));    \
             item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- stages.c ---- */

/* Stage number `index` of the search order, or NULL past the last. It is empty unless its source
 * is among `sources` and it can hold `component`, where NULL stands for the toolkit's. */
const cp_stage *cp_stage_at(cp_machine *machine, size_t index, unsigned sources,
                            const cp_component *component);

/* ---- scan.c ---- */

/* The copies in one place, with its source and variable. */
cp_vector cp_scan(cp_machine *machine, cp_query query, const cp_place *place);

bool cp_place_can_hold(const cp_place *place, const cp_component *component);

/* ---- flaws.c ---- */

/* What is wrong with the file itself, whatever else is installed. Stores the reason. */
cp_flaw cp_own_flaw(cp_machine *machine, cp_candidate *candidate, const char **reason);
/* Whether it is in the process, whatever has become of its file. */
bool cp_is_loaded(const cp_candidate *candidate);
/* True unless both majors are known and differ. */
bool cp_majors_agree(cp_machine *machine, cp_candidate *a, cp_candidate *b);
/* Why these headers cannot be used with that library, or NULL. */
const char *cp_header_mismatch(cp_machine *machine, cp_candidate *headers, cp_candidate *library);

#endif
