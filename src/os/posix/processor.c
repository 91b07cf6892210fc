/* The levels are those of the x86-64 psABI. Asking costs a trap in a virtual machine, which is why
 * the compiler's own test, which asks at every start, is not used. */
#include "os/os.h"

#ifdef __x86_64__
#include <cpuid.h>

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

int cp_os_processor_level(void) {
    enum {
        AVX_STATE = 0x6,
        AVX512_STATE = 0xE0
    };
    unsigned basic = 0, structured = 0, extended = 0, state = 0, a, b, c, d;
    __get_cpuid(1, &a, &b, &basic, &d);
    __get_cpuid_count(7, 0, &a, &structured, &c, &d);
    __get_cpuid(0x80000001, &a, &b, &extended, &d);
    if (!has_all(basic,
                 bit_SSE3 | bit_SSSE3 | bit_CMPXCHG16B | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT))
        return 1;
    if (basic & bit_OSXSAVE)
        __asm__("xgetbv" : "=a"(state), "=d"(d) : "c"(0));
    if (!has_all(basic, bit_AVX | bit_F16C | bit_FMA | bit_MOVBE) ||
        !has_all(structured, bit_AVX2 | bit_BMI | bit_BMI2) || !(extended & bit_LZCNT) ||
        !has_all(state, AVX_STATE))
        return 2;
    unsigned avx512 =
        bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | (unsigned)bit_AVX512VL;
    return has_all(structured, avx512) && has_all(state, AVX512_STATE) ? 4 : 3;
}
#else
int cp_os_processor_level(void) {
    return 0;
}
#endif
