#include "os/file_info.h"

bool cp_same_file(cp_file_info a, cp_file_info b) {
    return a.inode && a.inode == b.inode && a.device == b.device;
}

bool cp_is_unchanged(cp_file_info a, cp_file_info b) {
    return a.type == b.type && a.inode == b.inode && a.device == b.device && a.size == b.size &&
           a.modified_ns == b.modified_ns && a.changed_ns == b.changed_ns;
}

bool cp_has_settled(cp_file_info info, int64_t now) {
    const int64_t second = 1000000000, kernel_tick = second / 50;
    /* A date without a fraction is from a file system that may count in two seconds. */
    int64_t changed = info.changed_ns ? info.changed_ns : info.modified_ns;
    return now - changed > (changed % second ? kernel_tick : 2 * second);
}
