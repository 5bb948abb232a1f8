__device__ int factor = 7;

__device__ int answer(int n) { return n * factor; }
