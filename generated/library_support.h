/* Generated from data/ by `make tables`. Do not edit. */

static const cp_library_support rows[] = {
    {&cp_cudnn, {1, {9}}, 50, false},
    {&cp_cudnn, {2, {9, 11}}, 75, false},
    {&cp_tensorrt, {1, {10}}, 70, false},
    {&cp_tensorrt_lean, {1, {10}}, 70, false},
    {&cp_tensorrt, {2, {10, 5}}, 75, false},
    {&cp_tensorrt_lean, {2, {10, 5}}, 75, false},
    {&cp_cusparselt, {0}, 80, true},
    {&cp_nvshmem, {1, {3}}, 70, true},
};
