#include "machine/archive.h"

cp_archive *cp_archive_hold(cp_archive *archive) {
    if (archive) {
        cp_os_lock();
        archive->holders++;
        cp_os_unlock();
    }
    return archive;
}

void cp_archive_release(cp_archive *archive) {
    if (!archive)
        return;
    cp_os_lock();
    bool is_last = --archive->holders == 0;
    cp_os_unlock();
    if (is_last)
        archive->reader->close(archive);
}

const cp_member *cp_archive_member(const cp_archive *archive, const char *path) {
    const cp_member *member = archive->top;
    for (size_t length; member && *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (!cp_equal_n(".", path, length))
            member = archive->reader->child(archive, member, path, length);
    }
    return member;
}

const cp_image_settings *cp_image_settings_of(const cp_config *config) {
    static const cp_image_settings none = {0};
    return config->image && config->image->settings ? config->image->settings : &none;
}
