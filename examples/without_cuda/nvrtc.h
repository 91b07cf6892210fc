/* Declares the few NVRTC functions that the example calls, so that cupath's own build needs no
 * CUDA. A real program uses NVIDIA's header: cc -I"$(cupath find header nvrtc)" ... */
#ifndef EXAMPLE_NVRTC_H
#define EXAMPLE_NVRTC_H

#include <stddef.h>

typedef enum {
    NVRTC_SUCCESS
} nvrtcResult;
typedef struct program *nvrtcProgram;

nvrtcResult nvrtcCreateProgram(nvrtcProgram *, const char *, const char *, int, const char *const *,
                               const char *const *);
nvrtcResult nvrtcCompileProgram(nvrtcProgram, int, const char *const *);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram, size_t *);
nvrtcResult nvrtcGetPTX(nvrtcProgram, char *);
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram, size_t *);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram, char *);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *);

#endif
