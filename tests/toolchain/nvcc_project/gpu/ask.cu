// It includes nothing, since nvcc declares printf and min by itself.
__device__ int answer(int n);

__global__ void ask(int n) { printf("the answer is %d\n", answer(n)); }

int run_kernel() {
  ask<<<1, 1>>>(min(6, 9));
  return cudaDeviceSynchronize();
}
