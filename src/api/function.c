/* cupath_hit_function(), in a file of its own so that only its callers link the loader's dlsym. */
#include "os/symbols.h"
#include "result/hit.h"

cupath_function cupath_hit_function(const cupath_hit *hit, const char *name) {
    return hit && hit->handle && name ? cp_os_function(hit->handle, name) : NULL;
}
