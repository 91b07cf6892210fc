/* What to tell the user when a search finds nothing usable. */
#ifndef CP_MISS_H
#define CP_MISS_H

#include "resolve/choice.h"

/* The status, and a message that says what to do. With `is_brief` it leaves out the places and the
 * rejected copies. */
cupath_status cp_describe_miss(cp_resolver *resolver, cp_search *search, bool is_brief,
                               const char **message);
/* Makes those the resolver's fault. */
void cp_fail_with_miss(cp_resolver *resolver, cp_search *search);
/* For calls that take the whole set: a miss is NULL, but a bad override is a fault. */
cp_candidate *cp_choose_for_set(cp_resolver *resolver, cp_search *search);

/* The same, but every miss is the call's fault. */
cp_candidate *cp_choose_or_fail(cp_resolver *resolver, cp_search *search);

#endif
