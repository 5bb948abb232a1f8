// Atomics whose results do and do not hang on their order. The arguments are a kernel's name, and
// the number of blocks and of threads. A fourth names a kernel to run before it, or is "streams" to
// run it in two more streams too.
#include <array>
#include <cstdio>
#include <map>
#include <samebrot/sum.hpp>
#include <string>

namespace {

__device__ unsigned number() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ float term() { return __fdiv_rn(1, static_cast<float>(number() + 3)); }

__global__ void add(float* sum, float*) {
  // adds
  atomicAdd(sum, term());
}

__global__ void add_by_swapping(float* sum, float*) {
  auto* bits = reinterpret_cast<int*>(sum);
  for (int seen = *bits, assumed = ~seen; seen != assumed;) {
    assumed = seen;
    seen = atomicCAS(bits, assumed, __float_as_int(__fadd_rn(__int_as_float(assumed), term())));
  }
}

__global__ void add_in_block(float* sums, float*) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  if (threadIdx.x % warpSize == 0) atomicAdd(&sum, term());
  __syncthreads();
  sums[blockIdx.x] = sum;
}

__global__ void append(float* list, float* length) {
  // appends
  list[atomicAdd(reinterpret_cast<unsigned*>(length), 1U)] = term();
}

// All but the first leave it as it is.
__global__ void elect(float* votes, float* winner) {
  if (atomicCAS(reinterpret_cast<unsigned*>(winner), 0U, 1U) == 0) *votes = 1;
}

__global__ void print_ticket(float*, float* next) {
  printf("%u has %u\n", number(), atomicAdd(reinterpret_cast<unsigned*>(next), 1U));
}

__global__ void count(float* sum, float*) { atomicAdd(sum, static_cast<float>(number() % 7)); }
__global__ void count_whole(float* sum, float*) { atomicAdd(reinterpret_cast<int*>(sum), 1); }
__global__ void add_in_scratch(float*, float* scratch) { atomicAdd(scratch, term()); }

__global__ void add_exactly(float* sum, float*) {
  reinterpret_cast<samebrot::Sum<float>*>(sum)->atomic_add(number() % 3 == 0 ? -term() : term());
}

__global__ void take_tasks(float* results, float* next) {
  const unsigned task = atomicAdd(reinterpret_cast<unsigned*>(next), 1U);
  results[task] = static_cast<float>(task);
}

// Each block waits for the one before it, as in a scan.
__global__ void chain(float* results, float* done) {
  auto* turn = reinterpret_cast<unsigned*>(done);
  while (atomicAdd(turn, 0U) != blockIdx.x) {
  }
  results[blockIdx.x] = 1;
  atomicAdd(turn, 1U);
}

__global__ void borrow(float* results, float*) {
  void* volatile piece = malloc(1 << 16);
  results[number()] = piece == nullptr ? 0 : 1;
}

// The heap has room for the large piece only if the small ones lie together.
__global__ void large_after_small(float* results, float* done) {
  [[maybe_unused]] void* volatile piece = malloc(64);
  if (atomicAdd(reinterpret_cast<unsigned*>(done), 1U) + 1 == gridDim.x * blockDim.x)
    *results = (piece = malloc(4 << 20)) == nullptr ? 0 : 1;
}

}  // namespace

int main(int argument_count, char** arguments) {
  const std::map<std::string, void (*)(float*, float*)> kernels{
      {"add", add},
      {"add_by_swapping", add_by_swapping},
      {"add_in_block", add_in_block},
      {"append", append},
      {"elect", elect},
      {"print_ticket", print_ticket},
      {"count", count},
      {"count_whole", count_whole},
      {"add_exactly", add_exactly},
      {"add_in_scratch", add_in_scratch},
      {"take_tasks", take_tasks},
      {"borrow", borrow},
      {"large_after_small", large_after_small},
      {"chain", chain}};
  std::array<float, 1024> copy{};
  float *results = nullptr, *scratch = nullptr;
  for (float** buffer : {&results, &scratch}) {
    cudaMalloc(buffer, sizeof copy);
    cudaMemset(*buffer, 0, sizeof copy);
  }
  const std::string before = argument_count > 4 ? arguments[4] : "";
  if (before == "streams") {
    for (int turn = 0; turn < 2; ++turn) {
      cudaStream_t stream = nullptr;
      cudaStreamCreate(&stream);
      kernels.at(arguments[1])<<<1, 1, 0, stream>>>(results, scratch);
    }
  } else if (!before.empty()) {
    kernels.at(before)<<<1, 1>>>(scratch, scratch);
  }
  kernels.at(arguments[1])<<<std::stoi(arguments[2]), std::stoi(arguments[3])>>>(results, scratch);
  cudaMemcpy(copy.data(), results, sizeof copy, cudaMemcpyDeviceToHost);
}
