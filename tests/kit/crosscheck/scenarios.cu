// Built twice, with IS_B as 0 and as 1. The first argument picks how the two builds differ.
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr int count = 256;
constexpr bool is_b = IS_B;

template <class Value>
Value* on_device() {
  Value* values = nullptr;
  if (cudaMalloc(&values, count * sizeof(Value)) != cudaSuccess) std::exit(9);
  return values;
}

template <class Value>
Value* managed() {
  Value* values = nullptr;
  if (cudaMallocManaged(&values, count * sizeof(Value)) != cudaSuccess) std::exit(9);
  return values;
}

template <class Value>
std::vector<Value> read_back(const Value* values) {
  std::vector<Value> copy(count);
  cudaMemcpy(copy.data(), values, count * sizeof(Value), cudaMemcpyDeviceToHost);
  return copy;
}

__global__ void fill(float* values, float first) { values[threadIdx.x] = first + threadIdx.x; }

__global__ void advance(float* values, int round) {
  float value = __fadd_rn(values[threadIdx.x], 0.1F);
  const float nudge = round == 300 && threadIdx.x >= 37 && threadIdx.x < 40 ? 1e-9F : 0;
  // parts
  value = is_b ? __fadd_ru(value, nudge) : __fadd_rn(value, nudge);
  // stores
  values[threadIdx.x] = value;
}

__global__ void total(const float* values, float* sum) {
  __shared__ float terms[count];
  const float x = values[threadIdx.x];
  // fuses
  terms[threadIdx.x] = is_b ? __fmaf_rn(x, x, -9.1F) : __fadd_rn(__fmul_rn(x, x), -9.1F);
  __syncthreads();
  // sums
  if (threadIdx.x == 0) *sum = __fadd_rn(terms[3], terms[0] - terms[0]);
}

__global__ void scribble(float* scratch) { scratch[threadIdx.x] = is_b ? 1 : 2; }

__global__ void gate(const volatile int* is_open) {
  while (*is_open == 0) {
  }
}

struct Padded {
  char tag;
  double value;
  const void* pointer;
};

__global__ void update(Padded* items, Padded like, float* target) {
  items[threadIdx.x].value += like.value;
  if (threadIdx.x % 2 == 0) items[threadIdx.x].pointer = target + threadIdx.x;
}

__device__ float table[count];
__global__ void fill_table() { table[threadIdx.x] = is_b && threadIdx.x == 5 ? 1.5F : 1; }

float* filled(float first = 0) {
  float* values = on_device<float>();
  fill<<<1, count>>>(values, first);
  return values;
}

void drift() {
  float* values = filled();
  for (int round = 0; round < 400; ++round) advance<<<1, count>>>(values, round);
  read_back(values);
}

void sum_of_others() {
  float* sum = on_device<float>();
  total<<<1, count>>>(filled(0.0166F), sum);
  std::printf("%a\n", read_back(sum)[0]);
}

// Nothing that the program means differs, and nearly everything else does.
void harmless() {
  if (is_b) on_device<double>();
  std::vector<Padded> items(count);
  std::memset(items.data(), is_b ? 0x11 : 0x22, count * sizeof(Padded));
  for (Padded& item : items) {
    item.tag = 'x';
    item.value = 1;
    item.pointer = &item;
  }
  auto* copies = on_device<Padded>();
  cudaMemcpy(copies, items.data(), count * sizeof(Padded), cudaMemcpyHostToDevice);
  float* scratch = on_device<float>();
  scribble<<<1, count>>>(scratch);
  update<<<1, count>>>(copies, items[0], scratch);
  read_back(on_device<float>());
  std::printf("%g\n%p\n", read_back(copies)[7].value, static_cast<void*>(scratch));
}

void upload(float special) {
  std::vector<float> values(count, 1);
  values[9] = special;
  float* copies = on_device<float>();
  cudaMemcpy(copies, values.data(), count * sizeof(float), cudaMemcpyHostToDevice);
  advance<<<1, count>>>(copies, 0);
  read_back(copies);
}

void scribble_managed(bool reads) {
  float* values = managed<float>();
  scribble<<<1, count>>>(values);
  cudaDeviceSynchronize();
  std::puts(reads && values[0] > 5 ? "large" : "small");
}

// The emulator ends each launch before its call returns, so it gets no gate.
void queued_copy(float first, bool has_gate) {
  float* copy = nullptr;
  int* is_open = nullptr;
  cudaMallocHost(&copy, count * sizeof(float));
  cudaMallocHost(&is_open, sizeof(int));
  const float* values = filled(first);
  *is_open = 0;
  if (std::getenv("SAMEBROT_EMULATED") == nullptr && has_gate) gate<<<1, 1>>>(is_open);
  cudaMemcpyAsync(copy, values, count * sizeof(float), cudaMemcpyDeviceToHost);
  *is_open = 1;
  cudaDeviceSynchronize();
}

void variable() {
  fill_table<<<1, count>>>();
  std::vector<float> copy(count);
  cudaMemcpyFromSymbol(copy.data(), table, sizeof table);
}

void sequence() {
  float* values = filled();
  if (is_b) advance<<<1, count>>>(values, 0);
  scribble<<<1, 1>>>(values);
  read_back(values);
}

// Crosscheck has malloc give zeros in its later runs.
bool is_first_run() { return std::getenv("MALLOC_PERTURB_") == nullptr; }

// It times nothing, so that only a jump of the clock makes the line vary.
void timed() {
  read_back(filled());
  const auto start = std::chrono::steady_clock::now();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("done\ntook %.2f s\n", taken.count() + (is_b ? 1 : 0));
}

void write_files(bool differ) {
  read_back(filled());
  std::FILE* log = std::fopen("log.txt", "a");
  std::fputs("ran\n", log);
  std::fclose(log);
  std::FILE* result = std::fopen("result.part", "wb");
  std::fwrite(differ && is_b ? "ab\0d" : "ab\0c", 1, 4, result);
  std::fclose(result);
  std::rename("result.part", "result.bin");
}

void echo() {
  float first = 0;
  if (!(std::cin >> first)) std::exit(4);
  std::printf("%g\n", read_back(filled(first))[1]);
}

void many(std::size_t launches, std::size_t bytes) {
  std::vector<char> host(bytes);
  float* values = nullptr;
  cudaMalloc(&values, bytes);
  cudaMemcpy(values, host.data(), bytes, cudaMemcpyHostToDevice);
  for (std::size_t launch = 0; launch < launches; ++launch) fill<<<1, 32>>>(values, 1);
  cudaMemcpy(host.data(), values, bytes, cudaMemcpyDeviceToHost);
}

}  // namespace

int main(int, char** arguments) {
  const std::map<std::string, void (*)()> scenarios{
      {"drift", drift},
      {"sum", sum_of_others},
      {"harmless", harmless},
      {"argument", [] { read_back(filled(is_b ? 2 : 1)); }},
      {"upload", [] { upload(is_b ? 2 : 1); }},
      {"managed", [] { scribble_managed(true); }},
      {"managed-scratch", [] { scribble_managed(false); }},
      {"queued", [] { queued_copy(is_b ? 2 : 1, false); }},
      {"gated", [] { queued_copy(1, true); }},
      {"variable", variable},
      {"sequence", sequence},
      {"unrepeatable", [] { read_back(filled(static_cast<float>(getpid()))); }},
      {"once", [] { read_back(filled(is_b && is_first_run() ? 2 : 1)); }},
      {"timed", timed},
      {"files", [] { write_files(false); }},
      {"other-files", [] { write_files(true); }},
      {"echo", echo},
      {"host", [] { std::printf("%g\n", read_back(filled())[1] + is_b); }},
      {"status", [] { std::exit(filled() != nullptr && is_b ? 3 : 0); }},
      {"abort", [] { filled() != nullptr&& is_b ? std::abort() : void(); }},
      {"overrun",
       [] { fill<<<1, count>>>(is_b ? nullptr : filled(), 0), cudaDeviceSynchronize(); }},
      {"hang", [] { write_files(false), sleep(is_b ? 600 : 0); }},
      {"idle", [] {}},
      {"many-launches", [] { many(100'000, 1024); }},
      {"many-bytes", [] { many(1, std::size_t{1} << 30); }}};
  std::printf("%s starts\n", arguments[0]);
  scenarios.at(arguments[1])();
}
