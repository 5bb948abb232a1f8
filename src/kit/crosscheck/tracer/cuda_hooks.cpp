// The CUDA calls, but for copies, that the tracer takes first. Each passes its call on to the
// program's runtime or driver. In the emulator, listener.cpp hears of allocations and launches
// instead. A name that ends in _ptsz or _ptds is for programs whose threads have default streams of
// their own. Calls that the runtime has no twin for are in driver_hooks.cpp.
#include "tracer/hook.hpp"
#include "tracer/notices.hpp"

namespace samebrot::tracer {

using api::cudaLaunchConfig_t, device::cudaSuccess, api::dim3;
using Kind = Buffer::Kind;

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

SAMEBROT_HOOK cudaError cudaDeviceReset() {
  ending_context(primary_context(current_device()), current_device());
  return SAMEBROT_REAL(cudaDeviceReset)();
}

// One hook for a call of the runtime's and one for the driver's twin. `real` is what either calls.
#define SAMEBROT_HOOK_AS(function, parameters, body) \
  SAMEBROT_HOOK cudaError function parameters {      \
    const auto real = SAMEBROT_REAL(function);       \
    return body;                                     \
  }
#define SAMEBROT_HOOK_TWINS(runtime, driver, parameters, body) \
  SAMEBROT_HOOK_AS(runtime, parameters, body)                  \
  SAMEBROT_HOOK_AS(driver, parameters, body)

SAMEBROT_HOOK_TWINS(cudaMalloc, cuMemAlloc_v2, (void** address, std::size_t size),
                    (move_addresses(), allocated(real(address, size), address, size, Kind::device)))
SAMEBROT_HOOK_TWINS(cudaMallocManaged, cuMemAllocManaged,
                    (void** address, std::size_t size, unsigned flags),
                    (move_addresses(),
                     allocated(real(address, room_for(size), flags), address, size, Kind::managed)))
SAMEBROT_HOOK_TWINS(cudaMallocHost, cuMemAllocHost_v2, (void** address, std::size_t size),
                    allocated(real(address, room_for(size)), address, size, Kind::pinned))
SAMEBROT_HOOK_TWINS(cudaHostAlloc, cuMemHostAlloc,
                    (void** address, std::size_t size, unsigned flags),
                    allocated(real(address, room_for(size), flags), address, size, Kind::pinned))
SAMEBROT_HOOK_TWINS(cudaHostRegister, cuMemHostRegister_v2,
                    (void* address, std::size_t size, unsigned flags),
                    allocated(real(address, size, flags), &address, size, Kind::registered))

#define SAMEBROT_HOOK_FREES(runtime, driver)            \
  SAMEBROT_HOOK_TWINS(runtime, driver, (void* address), \
                      (freeing(address), waited(real(address), {Handle::none})))
SAMEBROT_HOOK_FREES(cudaFree, cuMemFree_v2)
SAMEBROT_HOOK_FREES(cudaFreeHost, cuMemFreeHost)
SAMEBROT_HOOK_FREES(cudaHostUnregister, cuMemHostUnregister)

SAMEBROT_HOOK_TWINS(cudaDeviceSynchronize, cuCtxSynchronize, (), waited(real(), {}))
SAMEBROT_HOOK_AS(cuCtxSynchronize_v2, (Handle context), waited(real(context), {}))
SAMEBROT_HOOK_TWINS(cudaEventSynchronize, cuEventSynchronize, (Handle event),
                    waited(real(event), {Handle::none}))
SAMEBROT_HOOK_TWINS(cudaEventQuery, cuEventQuery, (Handle event),
                    waited(real(event), {Handle::none, true}))

#define SAMEBROT_HOOK_LAUNCH(function, default_stream)                                          \
  SAMEBROT_HOOK cudaError function(const void* kernel, dim3 grid, dim3 block, void** arguments, \
                                   std::size_t shared, Handle stream) {                         \
    return launch(kernel, {grid, block, shared, or_default(stream, default_stream)}, arguments, \
                  [&](void** given) {                                                           \
                    return SAMEBROT_REAL(function)(kernel, grid, block, given, shared, stream); \
                  });                                                                           \
  }

#define SAMEBROT_HOOK_CALLBACKS(runtime, driver, default_stream)                    \
  SAMEBROT_HOOK_TWINS(                                                              \
      runtime, driver, (Handle stream, void* function, void* data, unsigned flags), \
      calling_back(real(stream, function, data, flags), or_default(stream, default_stream)))

#define SAMEBROT_HOOK_STREAMS(ptsz, default_stream)                                               \
  SAMEBROT_HOOK_LAUNCH(cudaLaunchKernel##ptsz, default_stream)                                    \
  SAMEBROT_HOOK_LAUNCH(__cudaLaunchKernel##ptsz, default_stream)                                  \
  SAMEBROT_HOOK_LAUNCH(cudaLaunchCooperativeKernel##ptsz, default_stream)                         \
  SAMEBROT_HOOK cudaError cudaLaunchKernelExC##ptsz(const cudaLaunchConfig_t* config,             \
                                                    const void* kernel, void** arguments) {       \
    const Handle stream = or_default(config->stream, default_stream);                             \
    return launch(kernel, {config->gridDim, config->blockDim, 0, stream}, arguments,              \
                  [&](void** given) {                                                             \
                    return SAMEBROT_REAL(cudaLaunchKernelExC##ptsz)(config, kernel, given);       \
                  });                                                                             \
  }                                                                                               \
  SAMEBROT_HOOK_TWINS(cudaGraphLaunch##ptsz, cuGraphLaunch##ptsz, (Handle graph, Handle stream),  \
                      launch_graph(graph, or_default(stream, default_stream),                     \
                                   [&](void**) { return real(graph, stream); }))                  \
  SAMEBROT_HOOK_TWINS(cudaStreamSynchronize##ptsz, cuStreamSynchronize##ptsz, (Handle stream),    \
                      waited(real(stream), {or_default(stream, default_stream)}))                 \
  SAMEBROT_HOOK_TWINS(cudaStreamQuery##ptsz, cuStreamQuery##ptsz, (Handle stream),                \
                      waited(real(stream), {or_default(stream, default_stream), true}))           \
  SAMEBROT_HOOK_TWINS(                                                                            \
      cudaLaunchHostFunc##ptsz, cuLaunchHostFunc##ptsz,                                           \
      (Handle stream, void* function, void* data),                                                \
      calling_back(real(stream, function, data), or_default(stream, default_stream)))             \
  SAMEBROT_HOOK_CALLBACKS(cudaStreamAddCallback##ptsz, cuStreamAddCallback##ptsz, default_stream) \
  SAMEBROT_HOOK_CALLBACKS(cudaLaunchHostFunc_v2##ptsz, cuLaunchHostFunc_v2##ptsz, default_stream) \
  SAMEBROT_HOOK_TWINS(cudaMallocAsync##ptsz, cuMemAllocAsync##ptsz,                               \
                      (void** address, std::size_t size, Handle stream),                          \
                      allocated(real(address, size, stream), address, size, Kind::device,         \
                                or_default(stream, default_stream)))                              \
  SAMEBROT_HOOK_TWINS(cudaMallocFromPoolAsync##ptsz, cuMemAllocFromPoolAsync##ptsz,               \
                      (void** address, std::size_t size, Handle pool, Handle stream),             \
                      allocated(real(address, size, pool, stream), address, size, Kind::device,   \
                                or_default(stream, default_stream)))                              \
  SAMEBROT_HOOK_TWINS(cudaFreeAsync##ptsz, cuMemFreeAsync##ptsz, (void* address, Handle stream),  \
                      (freeing(address), real(address, stream)))

SAMEBROT_HOOK_STREAMS(, Handle::none)
SAMEBROT_HOOK_STREAMS(_ptsz, Handle::per_thread_stream)
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-macro-parentheses)

}  // namespace samebrot::tracer
