/* The libraries that a program keeps in a directory of its own, and opens by path. */
#ifndef CP_PLUGINS_H
#define CP_PLUGINS_H

#include "judge/subject.h"

/* The lib/NAME that a library lies in, or one level below, where that is the directory of a program
 * NAME. Else NULL. */
const char *cp_plugin_dir_around(cp_machine *machine, const char *path);

/* The cp_link_map's `supply` for a cp_attempt of a plug-in. Its program lets the loader search the
 * plug-in's own directory, and the one around that. */
const char *cp_supply_plugin(void *attempt, const cp_binding *request, const cp_pick *pick);

/* Appends the needs of the back ends for CUDA among these cp_inspection. False if there is none. */
bool cp_need_back_ends(cp_subject *subject, const cp_vector *files);

/* The same for those in the directory of a program that has no kernels of its own. */
void cp_need_plugins(cp_subject *subject, const cp_attempt *program);

#endif
