/* Why a rejected file is so, and what fixes it. */
#ifndef CP_REJECTED_H
#define CP_REJECTED_H

#include "doctor/doctor.h"

/* Whether CUDA_HOME or its like led to it. */
bool cp_is_from_home(const cp_candidate *file);

/* Whether the set's own copy of this component's product is damaged. What stands in for it then
 * fits badly, but only the repair is worth advising. */
bool cp_awaits_repair(cp_doctor *doctor, const cp_component *component);

/* The part that makes a library fail, where that is there but rejected; else the library. */
cp_candidate *cp_faulty_part(cp_doctor *doctor, cp_candidate *file);

/* The same, followed through rejected dependencies to the last. */
cp_candidate *cp_root_cause(cp_doctor *doctor, cp_candidate *file);

/* What makes this very file work, or NULL. */
const cp_fix *cp_fix_repair(cp_doctor *doctor, cp_candidate *file);

/* Repairs the file, or else steers other programs around it, or else installs another; or NULL. */
const cp_fix *cp_fix_rejected(cp_doctor *doctor, const cp_search *search, cp_candidate *file);

#endif
