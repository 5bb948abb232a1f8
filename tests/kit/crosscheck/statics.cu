// Names that belong to one file, which each compiler spells in its own way.
#ifndef RESULT
#define RESULT 7
#endif

static __device__ int table[4];

static __global__ void prepare() { table[0] = 1; }

static __global__ void finish(int place) { table[place] = RESULT; }

int main() {
  prepare<<<1, 1>>>();
  finish<<<1, 1>>>(2);
  int copy[4];
  return cudaMemcpyFromSymbol(copy, table, sizeof copy);
}
