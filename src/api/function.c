/* The functions of a loaded library, in a file of their own so that only their callers link the
 * loader's dlsym. */
#include "os/symbols.h"
#include "result/hit.h"

cupath_function cupath_hit_function(const cupath_hit *hit, const char *name) {
    return hit && hit->handle && name ? cp_os_function(hit->handle, name) : NULL;
}

/* The value in a list of " NAME=VALUE" of the macro that `name` starts with, or 0 if it has none.
 */
static int value_of(const char *macros, const char *name) {
    size_t length = strcspn(name, " /");
    for (const char *at = macros; (at = strchr(at, ' ')) != NULL; at++) {
        if (strncmp(at + 1, name, length) == 0 && at[1 + length] == '=')
            return cp_version_parse(at + length + 2).number[0];
    }
    return 0;
}

/* The driver's header comes last, since a program may take that from another release. */
static int cuda_of_headers(const char *macros) {
    static const struct {
        const char *name;
        int divisor;
    } telling[] = {{"CUDART_VERSION", 1000}, {"CUBLAS_VER_MAJOR", 1}, {"CUDA_VERSION", 1000}};
    int major = 0;
    for (size_t index = 0; !major && index < CP_COUNT(telling); index++)
        major = value_of(macros, telling[index].name) / telling[index].divisor;
    return major;
}

static bool differ(int a, int b) {
    return a && b && a != b;
}

static bool suits_headers(const cupath_hit *hit, const char *macros) {
    const cp_product *product = hit->listed ? hit->listed->product : NULL;
    /* These give a function a new name when its types change. */
    if ((product && product->flags & (CP_DRIVER | CP_ANY_MAJOR)) ||
        cp_is_among(hit->name, "nvrtc nvJitLink nvfatbin nvvm"))
        return true;
    if (cupath_hit_read(hit, NULL) != CUPATH_OK)
        return false;
    /* A product's own major counts too, as between cuDNN 8 and 9. */
    const char *own = product ? product->version_macros : NULL;
    int own_major = own && !strchr(own, '/') ? value_of(macros, own) : 0;
    cp_version version = cp_version_parse(cupath_hit_version(hit));
    version = version.count ? version : cp_file_name_version(cp_basename(hit->path));
    return !differ(cuda_of_headers(macros), cupath_hit_cuda(hit)) &&
           !differ(own_major, version.number[0]);
}

cupath_function cupath_hit_function_for(const cupath_hit *hit, const char *name,
                                        const char *macros) {
    cupath_function function = cupath_hit_function(hit, name);
    return function && (!macros || suits_headers(hit, macros)) ? function : NULL;
}
