/* Generated from data/ by `make tables`. Do not edit. */

static const cp_library_support rows[] = {
    {&cp_cudnn, {1, {9}}, 50, 0, false},
    {&cp_cudnn, {2, {9, 11}}, 75, 0, false},
    {&cp_tensorrt, {1, {8}}, 0, 90, false},
    {&cp_tensorrt_lean, {1, {8}}, 0, 90, false},
    {&cp_tensorrt, {1, {10}}, 70, 90, false},
    {&cp_tensorrt_lean, {1, {10}}, 70, 90, false},
    {&cp_tensorrt, {2, {10, 5}}, 75, 90, false},
    {&cp_tensorrt_lean, {2, {10, 5}}, 75, 90, false},
    {&cp_tensorrt, {2, {10, 8}}, 75, 0, false},
    {&cp_tensorrt_lean, {2, {10, 8}}, 75, 0, false},
    {&cp_cusparselt, {0}, 80, 0, true},
    {&cp_nvshmem, {1, {3}}, 70, 0, true},
};
