// A shared library whose kernel calls into another object. It uses the per-thread default stream.
extern __device__ int answer;
__device__ int square(int value);

__global__ void store_square(int value) { answer = square(value); }

extern "C" int square_on_device(int value) {
  store_square<<<1, 1>>>(value);
  return cudaMemcpyFromSymbol(&value, answer, sizeof value) == cudaSuccess ? value : -1;
}
