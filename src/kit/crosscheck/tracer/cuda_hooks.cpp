// The CUDA calls, but for copies, that the tracer takes first. Each passes its call on to the
// program's runtime. In the emulator, listener.cpp hears of allocations and launches instead. A
// name that ends in _ptsz or _ptds is for programs whose threads have default streams of their own.
#include <chrono>
#include <mutex>

#include "tracer/hook.hpp"
#include "tracer/listener.hpp"
#include "tracer/tracer.hpp"

namespace samebrot::tracer {
namespace {

using api::cudaLaunchConfig_t, device::cudaSuccess, api::dim3;
using Kind = Buffer::Kind;

cudaError waited(cudaError result, const Wait& wait) {
  with_tracer([&](Tracer& tracer) { tracer.waited(result, wait); });
  return result;
}

cudaError calling_back(cudaError result, Handle stream) {
  with_tracer([&](Tracer& tracer) { tracer.calling_back(stream); });
  return result;
}

std::size_t room_for(std::size_t size) {
  with_tracer([&](Tracer& tracer) { size = tracer.room_for(size); });
  return size;
}

cudaError launch(const void* kernel, const cudaLaunchConfig_t& config, void** arguments,
                 const Tracer::Start& start) {
  cudaError result = plan().emulated ? start(arguments) : cudaSuccess;
  if (!plan().emulated) {
    with_tracer([&](Tracer& tracer) { result = tracer.launch(kernel, config, arguments, start); });
  } else if (result != cudaSuccess) {
    // A survey gives it time, as to a slow host function.
    const std::chrono::seconds patience(plan().survey ? plan().patience_seconds : 0);
    const bool is_out_of_turn = !emulator_catches_up(patience);
    with_tracer([&](Tracer& tracer) { tracer.refused(kernel, config, result, is_out_of_turn); });
  }
  return result;
}

cudaError launch_graph(Handle graph, Handle stream, const Tracer::Start& start) {
  if (plan().emulated) return start(nullptr);
  cudaError result = cudaSuccess;
  with_tracer([&](Tracer& tracer) { result = tracer.launch_graph(graph, stream, start); });
  return result;
}

cudaError allocated(cudaError result, void** address, std::size_t size, Kind kind,
                    Handle stream = Handle::none) {
  if (result == cudaSuccess && !plan().emulated)
    with_tracer([&](Tracer& tracer) { tracer.allocated(*address, size, kind, stream); });
  return result;
}

// The emulator's addresses are otherwise the same on every run.
void move_addresses() {
  static std::once_flag moved;
  if (!plan().unsettle) return;
  std::call_once(moved, [] {
    const Unheard unheard;
    void* spacer = nullptr;
    reinterpret_cast<cudaError (*)(void**, std::size_t)>(real_symbol("cudaMalloc"))(&spacer,
                                                                                    1 << 20);
  });
}

void freeing(const void* address) {
  if (!plan().emulated) with_tracer([&](Tracer& tracer) { tracer.freeing(address); });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-macro-parentheses)

SAMEBROT_HOOK void __cudaRegisterFunction(void** module, const char* host_function,
                                          char* device_function, const char* symbol, int limit,
                                          void* thread, void* block, void* block_size,
                                          void* grid_size, int* warp_size) {
  with_tracer([&](Tracer& tracer) { tracer.add_kernel(host_function, symbol); });
  SAMEBROT_REAL(__cudaRegisterFunction)
  (module, host_function, device_function, symbol, limit, thread, block, block_size, grid_size,
   warp_size);
}

SAMEBROT_HOOK void __cudaRegisterVar(void** module, char* host_variable, char* device_address,
                                     const char* symbol, int external, std::size_t size,
                                     int constant, int global) {
  with_tracer([&](Tracer& tracer) { tracer.add_variable(host_variable, {module, symbol, size}); });
  SAMEBROT_REAL(__cudaRegisterVar)
  (module, host_variable, device_address, symbol, external, size, constant, global);
}

SAMEBROT_HOOK void __cudaRegisterManagedVar(void** module, void** address, char* device_address,
                                            const char* symbol, int external, std::size_t size,
                                            int constant, int global) {
  with_tracer(
      [&](Tracer& tracer) { tracer.add_variable(address, {module, symbol, size, address}); });
  SAMEBROT_REAL(__cudaRegisterManagedVar)
  (module, address, device_address, symbol, external, size, constant, global);
}

SAMEBROT_HOOK void __cudaUnregisterFatBinary(void** module) {
  with_tracer([&](Tracer& tracer) { tracer.remove_module(module); });
  SAMEBROT_REAL(__cudaUnregisterFatBinary)(module);
}

SAMEBROT_HOOK cudaError __cudaGetKernel(const void** handle, const void* host_function) {
  const cudaError result = SAMEBROT_REAL(__cudaGetKernel)(handle, host_function);
  if (result == cudaSuccess)
    with_tracer([&](Tracer& tracer) { tracer.add_kernel_handle(*handle, host_function); });
  return result;
}

SAMEBROT_HOOK cudaError cudaGetSymbolAddress(void** address, const void* host_variable) {
  with_tracer([&](Tracer& tracer) { tracer.variable_address(host_variable); });
  return SAMEBROT_REAL(cudaGetSymbolAddress)(address, host_variable);
}

SAMEBROT_HOOK cudaError cudaMalloc(void** address, std::size_t size) {
  move_addresses();
  return allocated(SAMEBROT_REAL(cudaMalloc)(address, size), address, size, Kind::device);
}

SAMEBROT_HOOK cudaError cudaMallocPitch(void** address, std::size_t* pitch, std::size_t width,
                                        std::size_t height) {
  const cudaError result = SAMEBROT_REAL(cudaMallocPitch)(address, pitch, width, height);
  return result != cudaSuccess ? result : allocated(result, address, *pitch * height, Kind::device);
}

SAMEBROT_HOOK cudaError cudaMalloc3D(api::cudaPitchedPtr* memory, api::cudaExtent extent) {
  const cudaError result = SAMEBROT_REAL(cudaMalloc3D)(memory, extent);
  if (result != cudaSuccess) return result;
  return allocated(result, &memory->ptr, memory->pitch * extent.height * extent.depth,
                   Kind::device);
}

SAMEBROT_HOOK cudaError cudaMallocManaged(void** address, std::size_t size, unsigned flags) {
  move_addresses();
  return allocated(SAMEBROT_REAL(cudaMallocManaged)(address, room_for(size), flags), address, size,
                   Kind::managed);
}

SAMEBROT_HOOK cudaError cudaMallocHost(void** address, std::size_t size) {
  return allocated(SAMEBROT_REAL(cudaMallocHost)(address, room_for(size)), address, size,
                   Kind::pinned);
}

SAMEBROT_HOOK cudaError cudaHostAlloc(void** address, std::size_t size, unsigned flags) {
  return allocated(SAMEBROT_REAL(cudaHostAlloc)(address, room_for(size), flags), address, size,
                   Kind::pinned);
}

SAMEBROT_HOOK cudaError cudaHostRegister(void* address, std::size_t size, unsigned flags) {
  return allocated(SAMEBROT_REAL(cudaHostRegister)(address, size, flags), &address, size,
                   Kind::registered);
}

#define SAMEBROT_HOOK_FREE(function)                                 \
  SAMEBROT_HOOK cudaError function(void* address) {                  \
    freeing(address);                                                \
    return waited(SAMEBROT_REAL(function)(address), {Handle::none}); \
  }
SAMEBROT_HOOK_FREE(cudaFree)
SAMEBROT_HOOK_FREE(cudaFreeHost)
SAMEBROT_HOOK_FREE(cudaHostUnregister)

SAMEBROT_HOOK cudaError cudaDeviceReset() {
  if (plan().emulated) emulator()->wait_until_idle();
  with_tracer([](Tracer& tracer) { tracer.freeing_all(); });
  return SAMEBROT_REAL(cudaDeviceReset)();
}

SAMEBROT_HOOK cudaError cudaDeviceSynchronize() {
  return waited(SAMEBROT_REAL(cudaDeviceSynchronize)(), {});
}

SAMEBROT_HOOK cudaError cudaEventSynchronize(Handle event) {
  return waited(SAMEBROT_REAL(cudaEventSynchronize)(event), {Handle::none});
}

SAMEBROT_HOOK cudaError cudaEventQuery(Handle event) {
  return waited(SAMEBROT_REAL(cudaEventQuery)(event), {Handle::none, true});
}

#define SAMEBROT_HOOK_LAUNCH(function, default_stream)                                          \
  SAMEBROT_HOOK cudaError function(const void* kernel, dim3 grid, dim3 block, void** arguments, \
                                   std::size_t shared, Handle stream) {                         \
    return launch(kernel, {grid, block, shared, or_default(stream, default_stream)}, arguments, \
                  [&](void** given) {                                                           \
                    return SAMEBROT_REAL(function)(kernel, grid, block, given, shared, stream); \
                  });                                                                           \
  }

#define SAMEBROT_HOOK_STREAMS(ptsz, default_stream)                                                \
  SAMEBROT_HOOK_LAUNCH(cudaLaunchKernel##ptsz, default_stream)                                     \
  SAMEBROT_HOOK_LAUNCH(__cudaLaunchKernel##ptsz, default_stream)                                   \
  SAMEBROT_HOOK_LAUNCH(cudaLaunchCooperativeKernel##ptsz, default_stream)                          \
  SAMEBROT_HOOK cudaError cudaLaunchKernelExC##ptsz(const cudaLaunchConfig_t* config,              \
                                                    const void* kernel, void** arguments) {        \
    const Handle stream = or_default(config->stream, default_stream);                              \
    return launch(kernel, {config->gridDim, config->blockDim, 0, stream}, arguments,               \
                  [&](void** given) {                                                              \
                    return SAMEBROT_REAL(cudaLaunchKernelExC##ptsz)(config, kernel, given);        \
                  });                                                                              \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaGraphLaunch##ptsz(Handle graph, Handle stream) {                     \
    return launch_graph(graph, or_default(stream, default_stream), [&](void**) {                   \
      return SAMEBROT_REAL(cudaGraphLaunch##ptsz)(graph, stream);                                  \
    });                                                                                            \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaStreamSynchronize##ptsz(Handle stream) {                             \
    return waited(SAMEBROT_REAL(cudaStreamSynchronize##ptsz)(stream),                              \
                  {or_default(stream, default_stream)});                                           \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaStreamQuery##ptsz(Handle stream) {                                   \
    return waited(SAMEBROT_REAL(cudaStreamQuery##ptsz)(stream),                                    \
                  {or_default(stream, default_stream), true});                                     \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaLaunchHostFunc##ptsz(Handle stream, void* function, void* data) {    \
    return calling_back(SAMEBROT_REAL(cudaLaunchHostFunc##ptsz)(stream, function, data),           \
                        or_default(stream, default_stream));                                       \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaStreamAddCallback##ptsz(Handle stream, void* function, void* data,   \
                                                      unsigned flags) {                            \
    return calling_back(SAMEBROT_REAL(cudaStreamAddCallback##ptsz)(stream, function, data, flags), \
                        or_default(stream, default_stream));                                       \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaMallocAsync##ptsz(void** address, std::size_t size, Handle stream) { \
    return allocated(SAMEBROT_REAL(cudaMallocAsync##ptsz)(address, size, stream), address, size,   \
                     Kind::device, or_default(stream, default_stream));                            \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaMallocFromPoolAsync##ptsz(void** address, std::size_t size,          \
                                                        Handle pool, Handle stream) {              \
    return allocated(SAMEBROT_REAL(cudaMallocFromPoolAsync##ptsz)(address, size, pool, stream),    \
                     address, size, Kind::device, or_default(stream, default_stream));             \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaFreeAsync##ptsz(void* address, Handle stream) {                      \
    freeing(address);                                                                              \
    return SAMEBROT_REAL(cudaFreeAsync##ptsz)(address, stream);                                    \
  }

SAMEBROT_HOOK_STREAMS(, Handle::none)
SAMEBROT_HOOK_STREAMS(_ptsz, Handle::per_thread_stream)
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-macro-parentheses)

}  // namespace samebrot::tracer
