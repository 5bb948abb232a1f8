// The other object of plugin.cu's library.
__device__ int answer;

__device__ int square(int value) { return value * value; }
