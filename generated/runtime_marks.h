/* Generated from data/ by `make tables`. Do not edit. */

static const char *const marks[] = {
    "cuGetProcAddress",
    "cuLibraryLoadData",
    "cudaInitDevice",
    "cudaErrorCdpNotSupported",
    "cuCtxGetDevice_v2",
    "cudaLogsCurrent",
    "__cudaGetKernel",
};

static const int major_of_mark[] = {
    11,
    12,
    12,
    12,
    13,
    13,
    13,
};
