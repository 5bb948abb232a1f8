// Three GPUs that are all peers. It needs `--gpus 3`.
#include <cstring>

#include "checks.hpp"

namespace {

__device__ int variable = 5;
__global__ void add_variable(const int* from, int* to) { *to = *from + variable++; }

__global__ void store_after(const volatile int* flag, int* to, int value) {
  while (*flag == 0) {
  }
  *to = value;
}

int* on_gpu(int gpu, int value) {
  OK(cudaSetDevice(gpu));
  int* const place = zeros<int>(1);
  OK(cudaMemcpy(place, &value, sizeof value, cudaMemcpyDefault));
  return place;
}

struct Resets {
  Resets() = default;
  Resets(const Resets&) = delete;
  Resets& operator=(const Resets&) = delete;
  ~Resets() {
    for (const int gpu : {2, 1, 0}) {
      cudaSetDevice(gpu);
      cudaDeviceReset();
    }
  }
};

}  // namespace

TEST_CASE_FIXTURE(Resets, "each GPU has its own name, memory and variables") {
  int count = 0;
  OK(cudaGetDeviceCount(&count));
  CHECK(count == 3);
  GIVES(cudaErrorInvalidDevice, cudaSetDevice(3));
  cudaDeviceProp first{}, last{};
  OK(cudaGetDeviceProperties(&first, 0));
  OK(cudaGetDeviceProperties(&last, 2));
  CHECK(std::memcmp(&first.uuid, &last.uuid, sizeof first.uuid) != 0);
  for (const int gpu : {0, 2}) {
    int* const place = on_gpu(gpu, 100);
    add_variable<<<1, 1>>>(place, place);
    CHECK(fetch(place, 1)[0] == 105);
    cudaPointerAttributes attributes{};
    OK(cudaPointerGetAttributes(&attributes, place));
    CHECK(attributes.device == gpu);
  }
}

TEST_CASE_FIXTURE(Resets, "a copy needs no peer access, and a kernel does") {
  int *const first = on_gpu(0, 7), *const second = on_gpu(1, 0);
  OK(cudaMemcpyPeer(second, 1, first, 0, sizeof(int)));
  CHECK(fetch(second, 1)[0] == 7);
  int can = 0;
  OK(cudaDeviceCanAccessPeer(&can, 1, 0));
  CHECK(can == 1);
  GIVES(cudaErrorPeerAccessNotEnabled, cudaDeviceDisablePeerAccess(0));
  OK(cudaDeviceEnablePeerAccess(0, 0));
  GIVES(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(0, 0));
  add_variable<<<1, 1>>>(first, second);
  CHECK(fetch(second, 1)[0] == 12);
}

TEST_CASE_FIXTURE(Resets, "streams and events belong to a GPU, but a wait may cross") {
  int* const first = on_gpu(0, 1);
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  OK(cudaStreamCreate(&stream));
  OK(cudaEventCreate(&event));
  add_variable<<<1, 1, 0, stream>>>(first, first);
  OK(cudaEventRecord(event, stream));
  int* const second = on_gpu(1, 0);
  add_variable<<<1, 1, 0, stream>>>(second, second);
  CHECK(cudaGetLastError() == cudaErrorInvalidResourceHandle);
  GIVES(cudaErrorInvalidResourceHandle, cudaEventRecord(event, nullptr));
  OK(cudaDeviceEnablePeerAccess(0, 0));
  OK(cudaStreamWaitEvent(nullptr, event));
  add_variable<<<1, 1>>>(first, second);
  CHECK(fetch(second, 1)[0] == 11);
}

TEST_CASE_FIXTURE(Resets, "a reset leaves the other GPUs alone") {
  int *const kept = on_gpu(0, 3), *const lost = on_gpu(1, 4);
  OK(cudaDeviceReset());
  GIVES(cudaErrorInvalidValue, cudaFree(lost));
  CHECK(fetch(kept, 1)[0] == 3);
}

TEST_CASE_FIXTURE(Resets, "a synchronous copy between two GPUs is ordered with the work of both") {
  int *const first = on_gpu(0, 0), *const second = on_gpu(1, 0), *flag = nullptr;
  OK(cudaMallocHost(&flag, sizeof(int)));
  *flag = 0;
  OK(cudaSetDevice(0));
  store_after<<<1, 1>>>(flag, first, 7);
  OK(cudaSetDevice(2));
  OK(cudaMemcpyPeer(second, 1, first, 0, sizeof(int)));
  OK(cudaSetDevice(1));
  add_variable<<<1, 1>>>(second, second);
  *static_cast<volatile int*>(flag) = 1;
  CHECK(fetch(second, 1)[0] == 12);
}

TEST_CASE_FIXTURE(Resets, "a free waits only for the GPUs that can reach that memory") {
  int *const unrelated = on_gpu(1, 0), *const first = on_gpu(0, 0), *flag = nullptr;
  OK(cudaMallocHost(&flag, sizeof(int)));
  *flag = 0;
  store_after<<<1, 1>>>(flag, first, 7);
  OK(cudaFree(unrelated));
  *static_cast<volatile int*>(flag) = 1;
  CHECK(fetch(first, 1)[0] == 7);
}
