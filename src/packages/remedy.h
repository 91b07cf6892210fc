/* What would fix an installed package. */
#ifndef CP_REMEDY_H
#define CP_REMEDY_H

#include "judge/subject.h"

typedef struct cp_remedy {
    const cp_fix *fix;      /* NULL if there is no command. */
    const char *advice;     /* Sentences, or NULL. */
    cp_vector alternatives; /* As in cp_wording. */
    bool installs_extra;    /* The package's own, which also brings what it compiles with. */
} cp_remedy;

/* For all the problems of one of `packages`, and at no cost to the others. */
cp_remedy cp_remedy_for(const cp_subject *package, const cp_vector *packages);

#endif
