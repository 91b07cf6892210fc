#include "catalog/processors.h"

#include "base/arena.h"

static const cp_processor processors[] = {
    {"x86_64", "x86_64", "/lib64/ld-linux-x86-64.so.2", 62, 0x0303},
    {"aarch64", "sbsa", "/lib/ld-linux-aarch64.so.1", 183, 0x0A03},
    {"powerpc64le", "ppc64le", "/lib64/ld64.so.2", 21, 0x0503},
};

const cp_processor *cp_processor_at(size_t index) {
    return index < CP_COUNT(processors) ? &processors[index] : NULL;
}

const cp_processor *cp_native_processor(void) {
#if defined(__x86_64__) || defined(_M_X64)
    return &processors[0];
#elif defined(__aarch64__) || defined(_M_ARM64)
    return &processors[1];
#elif defined(__powerpc64__)
    return &processors[2];
#else
#error "CUDA does not exist for this processor"
#endif
}
