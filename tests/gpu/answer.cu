// Succeeds only if its kernel ran.
#include <cstdio>

__global__ void answer(int *out) { *out = 42; }

int main() {
    int *out = nullptr, value = 0;
    cudaError_t status = cudaMalloc(&out, sizeof value);
    if (status == cudaSuccess) {
        answer<<<1, 1>>>(out);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess)
        status = cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
    std::puts(cudaGetErrorName(status));
    return value != 42;
}
