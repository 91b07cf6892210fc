/* What a file's identity, size and dates tell. */
#ifndef CP_FILE_INFO_H
#define CP_FILE_INFO_H

#include "os/os.h"

bool cp_same_file(cp_file_info a, cp_file_info b);

/* Whether it is also of the same size and date. */
bool cp_is_unchanged(cp_file_info a, cp_file_info b);

/* Whether any later change to this file will show in its date. One within the same tick of the
 * file system's clock would not. `now` is from cp_os_now_ns(), before the file was read. */
bool cp_has_settled(cp_file_info info, int64_t now);

#endif
