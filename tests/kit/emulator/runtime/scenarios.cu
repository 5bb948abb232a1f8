// A user's program, which does what its first argument says. tests/cli/test_emulate.py runs it.
#undef NDEBUG
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void greet(int number) { printf("device %d\n", number); }
__global__ void store(int* values, int index) { values[index] = 1; }
__global__ void insist(int truth) { assert(truth); }
__global__ void trap() { asm volatile("trap;"); }

__global__ void await(const volatile int* flag) {
  while (*flag == 0) {
  }
}

void launch_graph_after_free(void* memory) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(memory, 0, 4, cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaFree(memory);
  cudaGraphLaunch(executable, nullptr);
}

__global__ void sample(unsigned long long texture, int* values) {
  asm("tex.1d.v4.s32.s32 {%0, %1, %2, %3}, [%4, {%5}];"
      : "=r"(values[0]), "=r"(values[1]), "=r"(values[2]), "=r"(values[3])
      : "l"(texture), "r"(0));
}

void sample_on_other_gpu(void* memory) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, cudaCreateChannelDesc<int>(), 400};
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  cudaSetDevice(1);
  cudaDeviceEnablePeerAccess(0, 0);
  sample<<<1, 1>>>(texture, static_cast<int*>(memory));
}

int main(int argc, char** argv) {
  const auto asked = [&](const char* word) { return argc > 1 && std::strcmp(argv[1], word) == 0; };
  if (asked("echo")) {
    for (int i = 2; i < argc; ++i) std::printf("<%s>\n", argv[i]);
    for (int c = 0; (c = std::getchar()) != EOF;) std::putchar(c);
    return 42;
  }
  std::puts("start");
  void* memory = nullptr;
  cudaMalloc(&memory, 400);
  if (asked("greet")) greet<<<1, 1>>>(7);
  if (asked("overrun")) store<<<1, 1>>>(static_cast<int*>(memory), 100);
  if (asked("assert")) insist<<<1, 1>>>(0);
  if (asked("trap")) trap<<<1, 1>>>();
  if (asked("texture")) sample<<<1, 1>>>(0, static_cast<int*>(memory));
  if (asked("other-gpu") && cudaSetDevice(1) == cudaSuccess)
    store<<<1, 1>>>(static_cast<int*>(memory), 0);
  if (asked("other-texture")) sample_on_other_gpu(memory);
  if (asked("wait")) await<<<1, 1>>>(static_cast<int*>(memory));
  if (asked("graphics")) cudaGraphicsUnregisterResource(nullptr);
  if (asked("stale-graph")) launch_graph_after_free(memory);
  if (asked("greet-and-leave")) {
    greet<<<1, 1>>>(8);
    return 0;
  }
  std::printf("launched %s\n", cudaGetErrorName(cudaGetLastError()));
  std::printf("waited %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  std::printf("freed %s\n", cudaGetErrorName(cudaFree(memory)));
}
