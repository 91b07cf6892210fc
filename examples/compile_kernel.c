/* Compiles a kernel to PTX with whichever NVRTC and CUDA headers this machine has. It needs no GPU,
 * and links nothing of NVIDIA's, so it starts anywhere:
 *
 *     cc compile_kernel.c -I"$(cupath find header nvrtc)" $(pkg-config --cflags --libs cupath) */
#include <cupath/cupath.h>

#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

static const char kernel[] = "#include <cuda_fp16.h>\n"
                             "extern \"C\" __global__ void twice(__half *x) {\n"
                             "    x[threadIdx.x] = __hadd(x[threadIdx.x], x[threadIdx.x]);\n"
                             "}\n";

/* Prints the PTX, or else the compiler's log. */
static bool print_ptx(const cupath_hit *nvrtc, const char *include_directory) {
    nvrtcProgram program;
    if (CUPATH_FUNCTION(nvrtc, nvrtcCreateProgram)(&program, kernel, "twice.cu", 0, NULL, NULL))
        return false;
    const char *options[] = {"--gpu-architecture=compute_75", "-I", include_directory};
    bool compiled =
        CUPATH_FUNCTION(nvrtc, nvrtcCompileProgram)(program, 3, options) == NVRTC_SUCCESS;

    CUPATH_POINTER(nvrtcGetPTXSize)
    get_size = compiled ? CUPATH_FUNCTION(nvrtc, nvrtcGetPTXSize)
                        : CUPATH_FUNCTION(nvrtc, nvrtcGetProgramLogSize);
    CUPATH_POINTER(nvrtcGetPTX)
    get_text =
        compiled ? CUPATH_FUNCTION(nvrtc, nvrtcGetPTX) : CUPATH_FUNCTION(nvrtc, nvrtcGetProgramLog);
    size_t size;
    char *text = get_size(program, &size) == NVRTC_SUCCESS ? malloc(size) : NULL;
    bool printed = text && get_text(program, text) == NVRTC_SUCCESS && fputs(text, stdout) != EOF;
    free(text);
    CUPATH_FUNCTION(nvrtc, nvrtcDestroyProgram)(&program);
    return compiled && printed;
}

int main(void) {
    /* What `cupath bundle` copied beside the program comes first. */
    const char *own[] = {"$ORIGIN/cuda", NULL};
    cupath_options options = {.size = sizeof options, .directories = own};
    cupath_context *context = NULL;
    cupath_hit *nvrtc = NULL;
    cupath_hit *headers = NULL;
    char *error = NULL;
    bool done = false;

    if (cupath_context_new(&options, &context, &error) == CUPATH_OK &&
        cupath_load(context, "nvrtc", &nvrtc, &error) == CUPATH_OK &&
        cupath_find(context, CUPATH_HEADER, "cudart", NULL, &headers, &error) == CUPATH_OK) {
        printf("// NVRTC:   %s\n", cupath_hit_path(nvrtc));
        printf("// headers: %s\n", cupath_hit_path(headers));
        done = print_ptx(nvrtc, cupath_hit_path(headers));
    } else {
        fprintf(stderr, "%s\n", error ? error : "out of memory");
    }

    cupath_string_free(error);
    cupath_hit_free(headers);
    cupath_hit_free(nvrtc);
    cupath_context_free(context);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
