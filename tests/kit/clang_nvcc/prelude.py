"""What a small program needs of CUDA, for -nocudainc."""

# The toolkit's own headers would take ten times as long as all the rest.
PRELUDE = """
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
struct dim3 { dim3(unsigned n = 1) : x(n), y(1), z(1) {} unsigned x, y, z; };
extern "C" int __cudaPushCallConfiguration(dim3, dim3, unsigned long = 0, void* = 0);
extern "C" int cudaLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
extern "C" int cudaGetSymbolAddress(void**, const void*);
"""
