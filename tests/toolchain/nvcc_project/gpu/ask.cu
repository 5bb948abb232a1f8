// It includes nothing, since nvcc declares printf and min by itself.
__device__ int answer(int n);

// A kernel names it before the host does, which clang cannot link without help.
static __device__ int given;

__global__ void ask() { printf("the answer is %d\n", answer(given)); }

int run_kernel() {
  const int n = min(6, 9);
  cudaMemcpyToSymbol(given, &n, sizeof n);
  ask<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
