/* The calls of os.h, for a machine whose files may be under a directory of this host, in an image,
 * or under an overlay. Links resolve inside the root, so nothing outside it is reached. */
#ifndef CP_ROOT_H
#define CP_ROOT_H

#include "formats/input.h"
#include "machine/machine.h"

/* Of the entry itself or, with `follows`, of the file behind it. */
cp_file_info cp_root_stat(cp_machine *machine, const char *path, bool follows);
const char *cp_root_read_link(cp_machine *machine, const char *path);
const char *cp_root_real_path(cp_machine *machine, const char *path);
bool cp_root_is_executable(cp_machine *machine, const char *path);
bool cp_root_open(cp_machine *machine, const char *path, const cp_file_info *known,
                  cp_input *input);
cp_file_type cp_root_list(cp_machine *machine, const char *path, cp_vector *names);
/* This host's path for the file, or NULL if it is absent or in an archive. */
const char *cp_root_host_path(cp_machine *machine, const char *path);

#endif
