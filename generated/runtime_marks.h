/* Generated from data/ by `make tables`. Do not edit. */

static const char *const marks[] = {
    "cu|GetProcAddress",
    "cu|LibraryLoadData",
    "cu|daInitDevice",
    "cu|daErrorCdpNotSupported",
    "cu|CtxGetDevice_v2",
    "cu|daLogsCurrent",
    "__|cudaGetKernel",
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
