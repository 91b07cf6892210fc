#include "formats/lock.h"
#include "base/message.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    cp_lock lock = cp_lock_read(given.arena, given.bytes, given.size);
    if (lock.reason) {
        REQUIRE(!lock.entries.count && cp_printable(given.arena, lock.reason) == lock.reason);
        return;
    }
    const char *written = cp_lock_write(given.arena, &lock.entries);
    cp_lock again = cp_lock_read(given.arena, written, strlen(written));
    REQUIRE(!again.reason && cp_equal(cp_lock_write(given.arena, &again.entries), written));
}
