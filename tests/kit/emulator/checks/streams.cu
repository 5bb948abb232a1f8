// Races with other streams, and with the host.
#include <cstdio>

#include "scenario.cuh"

namespace {

__global__ void fill(int* values, int value) {
  // race: two_streams, copy_beside_kernel, free_beside_kernel, graph_branches, read_of_managed
  values[rank_in_grid()] = value;  // race: early_free, early_free_after_graph
}

__global__ void add_to(const int* from, int* to) {
  // race: two_streams, graph_branches, write_of_managed
  to[rank_in_grid()] += from[rank_in_grid()];
}

__device__ int variable;

void follow(cudaStream_t later, cudaStream_t earlier) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, earlier);
  cudaStreamWaitEvent(later, event);
}

}  // namespace

TWINS(two_streams) {
  int *const values = zeros(64), *const sums = zeros(64);
  cudaStream_t first = new_stream(), second = new_stream();
  fill<<<1, 64, 0, first>>>(values, 7);
  if (fixed) follow(second, first);
  add_to<<<1, 64, 0, second>>>(values, sums);
  return value_at(sums) == 7;
}

TWINS(copy_beside_kernel) {
  int *const values = zeros(64), result = 0;
  fill<<<1, 64, 0, fixed ? nullptr : new_stream()>>>(values, 7);
  cudaMemcpy(&result, values, sizeof result, cudaMemcpyDeviceToHost);
  return result == 7;
}

TWINS(free_beside_kernel) {
  cudaStream_t first = new_stream(), second = new_stream();
  int* values = nullptr;
  cudaMallocAsync(&values, 64 * sizeof(int), first);
  fill<<<1, 64, 0, first>>>(values, 7);
  return cudaFreeAsync(values, fixed ? first : second) == cudaSuccess;
}

TWINS(early_free) {
  int* values = nullptr;
  cudaMallocAsync(&values, 64 * sizeof(int), nullptr);
  fill<<<1, 64>>>(values, 7);
  if (fixed) cudaDeviceSynchronize();
  return cudaFree(values) == cudaSuccess;
}

TWINS(early_free_after_graph) {
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  int* values = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&values, 64 * sizeof(int), stream);
  fill<<<1, 64, 0, stream>>>(values, 7);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);
  if (fixed) cudaStreamSynchronize(stream);
  return cudaFree(values) == cudaSuccess;
}

TWINS(graph_branches) {
  int *const values = zeros(64), *const sums = zeros(64);
  cudaStream_t first = new_stream(), second = new_stream();
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  if (!fixed) follow(second, first);
  fill<<<1, 64, 0, first>>>(values, 7);
  if (fixed) follow(second, first);
  add_to<<<1, 64, 0, second>>>(values, sums);
  follow(first, second);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, first);
  return value_at(sums) == 7;
}

TWINS(read_of_managed) {
  int* const values = managed(4096);
  fill<<<16, 256>>>(values, 7);
  if (fixed) cudaDeviceSynchronize();
  return look_at(values + 2000) == 7;
}

TWINS(write_of_managed) {
  int *const values = managed(64), *const sums = zeros(64);
  values[5] = 7;
  add_to<<<1, 64>>>(values, sums);
  if (fixed) cudaStreamSynchronize(nullptr);
  values[5] = 8;
  return value_at(sums + 5) == 7;
}

TWINS(read_of_pinned) {  // race without a line: read_of_pinned
  int* const result = pinned(1);
  cudaMemcpyAsync(result, counting(8) + 7, sizeof(int), cudaMemcpyDeviceToHost, new_stream());
  if (fixed) cudaDeviceSynchronize();
  return look_at(result) == 7;
}

TWINS(system_call_on_pinned) {  // race without a line: system_call_on_pinned
  constexpr std::size_t count = 1 << 14;
  int* const values = pinned(count);
  std::FILE* const file = std::tmpfile();
  std::setvbuf(file, nullptr, _IONBF, 0);
  cudaMemcpyAsync(values, counting(count), count * sizeof(int), cudaMemcpyDeviceToHost);
  if (fixed) cudaDeviceSynchronize();
  const bool is_written = std::fwrite(values, sizeof(int), count, file) == count;
  if (!is_written) std::puts("the write has failed");
  return std::fclose(file) == 0 && is_written;
}

TWINS(source_filled_again) {  // race without a line: source_filled_again
  int *const source = pinned(1), *const values = unwritten(2);
  for (const int turn : {0, 1}) {
    *source = turn + 6;
    cudaMemcpyAsync(values + turn, source, sizeof(int), cudaMemcpyHostToDevice);
    if (fixed) cudaStreamSynchronize(nullptr);
  }
  return value_at(values) == 6;
}

TWINS(device_pointer) {
  int* const values = fixed ? managed(1) : unwritten(1);
  cudaMemset(values, 0, sizeof(int));
  cudaDeviceSynchronize();
  return *static_cast<volatile int*>(values) == 0;  // host-access: device_pointer
}

TWINS(address_of_variable) {
  void* address = nullptr;
  cudaGetSymbolAddress(&address, variable);
  if (fixed) return value_at(static_cast<int*>(address)) == 0;
  return *static_cast<volatile int*>(address) == 0;  // host-access: address_of_variable
}

// The chunks share pages, and the host works on each while the others are under way.
HARMLESS(chunks_in_streams) {
  constexpr int chunks = 4, each = 1500;
  int *const host = pinned(std::size_t{chunks} * each), *const values =
                                                            zeros(std::size_t{chunks} * each);
  std::FILE* const file = std::tmpfile();
  std::setvbuf(file, nullptr, _IONBF, 0);
  cudaStream_t streams[chunks];
  for (std::ptrdiff_t chunk = 0; chunk < chunks; ++chunk) {
    int *const on_host = host + chunk * each, *const on_device = values + chunk * each;
    for (int index = 0; index < each; ++index) on_host[index] = index;
    streams[chunk] = new_stream();
    cudaMemcpyAsync(on_device, on_host, each * sizeof(int), cudaMemcpyDefault, streams[chunk]);
    add_to<<<3, each / 3, 0, streams[chunk]>>>(on_device, on_device);
    cudaMemcpyAsync(on_host, on_device, each * sizeof(int), cudaMemcpyDefault, streams[chunk]);
  }
  bool is_right = true;
  for (std::ptrdiff_t chunk = 0; chunk < chunks; ++chunk) {
    cudaStreamSynchronize(streams[chunk]);
    is_right = is_right && std::fwrite(host + chunk * each, sizeof(int), each, file) == each;
    for (int index = 0; index < each; ++index)
      is_right = is_right && host[chunk * each + index]++ == 2 * index;
  }
  return std::fclose(file) == 0 && is_right;
}

HARMLESS(host_reads_an_input) {
  int *const values = managed(2048), *const sums = zeros(2048);
  values[9] = 7;
  add_to<<<8, 256>>>(values, sums);
  return look_at(values + 9) == value_at(sums + 9);
}

HARMLESS(host_function) {
  int* const result = pinned(1);
  cudaMemcpyAsync(result, counting(8) + 6, sizeof(int), cudaMemcpyDeviceToHost);
  cudaLaunchHostFunc(nullptr, [](void* value) { ++*static_cast<int*>(value); }, result);
  return value_at(result) == 7;
}

HARMLESS(streams_store_one_value) {
  int *const values = zeros(64), *const sums = zeros(192);
  for (const int offset : {0, 64, 128}) {
    cudaStream_t stream = new_stream();
    fill<<<1, 64, 0, stream>>>(values, 7);
    add_to<<<1, 64, 0, stream>>>(values, sums + offset);
  }
  return value_at(sums + 128) == 7;
}

HARMLESS(wait_for_an_elapsed_time) {
  int* const values = managed(4096);
  cudaEvent_t end = nullptr;
  cudaEventCreate(&end);
  fill<<<16, 256>>>(values, 7);
  cudaEventRecord(end);
  for (float time = 0; cudaEventElapsedTime(&time, end, end) == cudaErrorNotReady;) {
  }
  return look_at(values) == 7;
}
