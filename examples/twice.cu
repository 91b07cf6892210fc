// A small CUDA program, for `make demo` to build and check.
__global__ void twice(float *x) {
    x[threadIdx.x] *= 2;
}

int main() {
    float *x;
    if (cudaMallocManaged(&x, sizeof *x) != cudaSuccess)
        return 1;
    *x = 21;
    twice<<<1, 1>>>(x);
    return cudaDeviceSynchronize() == cudaSuccess && *x == 42 ? 0 : 1;
}
