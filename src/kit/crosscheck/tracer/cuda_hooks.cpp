// The CUDA calls that the tracer takes first. Each passes its call on to the program's runtime.
// A name that ends in _ptsz or _ptds is for programs whose threads have default streams of their
// own.
#include <mutex>

#include "tracer/hook.hpp"
#include "tracer/tracer.hpp"

namespace samebrot::tracer {
namespace {

using runtime::cudaLaunchConfig_t, runtime::cudaMemcpyKind, runtime::cudaSuccess, runtime::dim3;
using Kind = Buffer::Kind;

cudaError waited(cudaError result) {
  with_tracer([&](Tracer& tracer) { tracer.waited(result); });
  return result;
}

cudaError launch(const void* kernel, const cudaLaunchConfig_t& config, void** arguments,
                 const std::function<cudaError(void**)>& start) {
  cudaError result = cudaSuccess;
  with_tracer([&](Tracer& tracer) { result = tracer.launch(kernel, config, arguments, start); });
  return result;
}

cudaError allocated(cudaError result, void** address, std::size_t size, Kind kind,
                    Handle stream = Handle::none) {
  if (result == cudaSuccess)
    with_tracer([&](Tracer& tracer) { tracer.allocated(*address, size, kind, stream); });
  return result;
}

// The emulator's addresses are otherwise the same on every run.
void move_addresses() {
  static std::once_flag moved;
  if (!plan().unsettle) return;
  std::call_once(moved, [] {
    void* spacer = nullptr;
    reinterpret_cast<cudaError (*)(void**, std::size_t)>(real_symbol("cudaMalloc"))(&spacer,
                                                                                    1 << 20);
  });
}

void freeing(const void* address) {
  with_tracer([&](Tracer& tracer) { tracer.freeing(address); });
}

template <class Start>
cudaError copy(const Copy& rows, bool waits, const Start& start) {
  with_tracer([&](Tracer& tracer) { tracer.copying(rows); });
  const cudaError result = start();
  with_tracer([&](Tracer& tracer) {
    if (result == cudaSuccess) tracer.copied(rows, waits);
    if (waits || result != cudaSuccess) tracer.waited(result);
  });
  return result;
}

const void* variable_at(const void* host_variable, std::size_t offset) {
  const std::byte* address = nullptr;
  with_tracer([&](Tracer& tracer) { address = tracer.variable_address(host_variable); });
  return address == nullptr ? nullptr : address + offset;
}

Copy copy_of(const runtime::cudaMemcpy3DParms* given, Handle stream) {
  if (given == nullptr || given->srcArray != nullptr || given->dstArray != nullptr) return {};
  const auto rows_of = [](const runtime::cudaPitchedPtr& memory, const runtime::cudaPos& place) {
    const std::size_t slice_pitch = memory.pitch * memory.ysize;
    const std::size_t offset = place.z * slice_pitch + place.y * memory.pitch + place.x;
    return Rows{static_cast<std::byte*>(memory.ptr) + offset, memory.pitch, slice_pitch};
  };
  const auto [width, height, depth] = given->extent;
  return {rows_of(given->dstPtr, given->dstPos),
          rows_of(given->srcPtr, given->srcPos),
          width,
          height,
          depth,
          stream};
}

Handle or_default(Handle stream, Handle default_stream) {
  return stream == Handle::none ? default_stream : stream;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-macro-parentheses)

SAMEBROT_HOOK void __cudaRegisterFunction(void** module, const char* host_function,
                                          char* device_function, const char* symbol, int limit,
                                          void* thread, void* block, void* block_size,
                                          void* grid_size, int* warp_size) {
  with_tracer([&](Tracer& tracer) { tracer.add_kernel(host_function, symbol); });
  SAMEBROT_REAL(__cudaRegisterFunction)(module, host_function, device_function, symbol, limit,
                                        thread, block, block_size, grid_size, warp_size);
}

SAMEBROT_HOOK void __cudaRegisterVar(void** module, char* host_variable, char* device_address,
                                     const char* symbol, int external, std::size_t size,
                                     int constant, int global) {
  with_tracer([&](Tracer& tracer) { tracer.add_variable(host_variable, {module, symbol, size}); });
  SAMEBROT_REAL(__cudaRegisterVar)(module, host_variable, device_address, symbol, external, size,
                                   constant, global);
}

SAMEBROT_HOOK void __cudaRegisterManagedVar(void** module, void** address, char* device_address,
                                            const char* symbol, int external, std::size_t size,
                                            int constant, int global) {
  with_tracer(
      [&](Tracer& tracer) { tracer.add_variable(address, {module, symbol, size, address}); });
  SAMEBROT_REAL(__cudaRegisterManagedVar)(module, address, device_address, symbol, external, size,
                                          constant, global);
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

SAMEBROT_HOOK cudaError cudaMalloc(void** address, std::size_t size) {
  move_addresses();
  return allocated(SAMEBROT_REAL(cudaMalloc)(address, size), address, size, Kind::device);
}

SAMEBROT_HOOK cudaError cudaMallocPitch(void** address, std::size_t* pitch, std::size_t width,
                                        std::size_t height) {
  const cudaError result = SAMEBROT_REAL(cudaMallocPitch)(address, pitch, width, height);
  return result != cudaSuccess ? result : allocated(result, address, *pitch * height, Kind::device);
}

SAMEBROT_HOOK cudaError cudaMalloc3D(runtime::cudaPitchedPtr* memory, runtime::cudaExtent extent) {
  const cudaError result = SAMEBROT_REAL(cudaMalloc3D)(memory, extent);
  if (result != cudaSuccess) return result;
  return allocated(result, &memory->ptr, memory->pitch * extent.height * extent.depth,
                   Kind::device);
}

SAMEBROT_HOOK cudaError cudaMallocManaged(void** address, std::size_t size, unsigned flags) {
  move_addresses();
  return allocated(SAMEBROT_REAL(cudaMallocManaged)(address, size, flags), address, size,
                   Kind::managed);
}

SAMEBROT_HOOK cudaError cudaMallocHost(void** address, std::size_t size) {
  return allocated(SAMEBROT_REAL(cudaMallocHost)(address, size), address, size, Kind::pinned);
}

SAMEBROT_HOOK cudaError cudaHostAlloc(void** address, std::size_t size, unsigned flags) {
  return allocated(SAMEBROT_REAL(cudaHostAlloc)(address, size, flags), address, size, Kind::pinned);
}

SAMEBROT_HOOK cudaError cudaHostRegister(void* address, std::size_t size, unsigned flags) {
  return allocated(SAMEBROT_REAL(cudaHostRegister)(address, size, flags), &address, size,
                   Kind::pinned);
}

#define SAMEBROT_HOOK_FREE(function)                \
  SAMEBROT_HOOK cudaError function(void* address) { \
    freeing(address);                               \
    return SAMEBROT_REAL(function)(address);        \
  }
SAMEBROT_HOOK_FREE(cudaFree)
SAMEBROT_HOOK_FREE(cudaFreeHost)
SAMEBROT_HOOK_FREE(cudaHostUnregister)

SAMEBROT_HOOK cudaError cudaDeviceReset() {
  with_tracer([](Tracer& tracer) { tracer.freeing_all(); });
  return SAMEBROT_REAL(cudaDeviceReset)();
}

SAMEBROT_HOOK cudaError cudaDeviceSynchronize() {
  return waited(SAMEBROT_REAL(cudaDeviceSynchronize)());
}

SAMEBROT_HOOK cudaError cudaEventSynchronize(Handle event) {
  return waited(SAMEBROT_REAL(cudaEventSynchronize)(event));
}

SAMEBROT_HOOK cudaError cudaEventElapsedTime(float* milliseconds, Handle start, Handle end) {
  const cudaError result = SAMEBROT_REAL(cudaEventElapsedTime)(milliseconds, start, end);
  if (result == cudaSuccess && plan().unsettle) *milliseconds = *milliseconds * 1.5F + 13;
  return result;
}

#define SAMEBROT_HOOK_LAUNCH(function, default_stream)                                          \
  SAMEBROT_HOOK cudaError function(const void* kernel, dim3 grid, dim3 block, void** arguments, \
                                   std::size_t shared, Handle stream) {                         \
    return launch(kernel, {grid, block, shared, or_default(stream, default_stream)}, arguments, \
                  [&](void** given) {                                                           \
                    return SAMEBROT_REAL(function)(kernel, grid, block, given, shared, stream); \
                  });                                                                           \
  }

// A copy with and without a stream. The parameters and arguments come in brackets, and `rows` may
// name them and `queue`.
#define SAMEBROT_UNWRAP(...) __VA_ARGS__
#define SAMEBROT_HOOK_COPY(plain, async, default_stream, parameters, arguments, rows)     \
  SAMEBROT_HOOK cudaError plain parameters {                                              \
    const Handle queue = default_stream;                                                  \
    return copy(rows, true, [&] { return SAMEBROT_REAL(plain) arguments; });              \
  }                                                                                       \
  SAMEBROT_HOOK cudaError async(SAMEBROT_UNWRAP parameters, Handle stream) {              \
    const Handle queue = or_default(stream, default_stream);                              \
    return copy(rows, false,                                                              \
                [&] { return SAMEBROT_REAL(async)(SAMEBROT_UNWRAP arguments, stream); }); \
  }

#define SAMEBROT_HOOK_STREAMS(ptds, ptsz, default_stream)                                          \
  SAMEBROT_HOOK_LAUNCH(cudaLaunchKernel##ptsz, default_stream)                                     \
  SAMEBROT_HOOK_LAUNCH(__cudaLaunchKernel##ptsz, default_stream)                                   \
  SAMEBROT_HOOK_LAUNCH(cudaLaunchCooperativeKernel##ptsz, default_stream)                          \
  SAMEBROT_HOOK cudaError cudaLaunchKernelExC##ptsz(const cudaLaunchConfig_t* config,              \
                                                    const void* kernel, void** arguments) {        \
    return launch(kernel, *config, arguments, [&](void** given) {                                  \
      return SAMEBROT_REAL(cudaLaunchKernelExC##ptsz)(config, kernel, given);                      \
    });                                                                                            \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaGraphLaunch##ptsz(Handle graph, Handle stream) {                     \
    return launch(nullptr, {{}, {}, 0, stream}, nullptr,                                           \
                  [&](void**) { return SAMEBROT_REAL(cudaGraphLaunch##ptsz)(graph, stream); });    \
  }                                                                                                \
  SAMEBROT_HOOK cudaError cudaStreamSynchronize##ptsz(Handle stream) {                             \
    return waited(SAMEBROT_REAL(cudaStreamSynchronize##ptsz)(stream));                             \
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
  }                                                                                                \
  SAMEBROT_HOOK_COPY(cudaMemcpy##ptds, cudaMemcpyAsync##ptsz, default_stream,                      \
                     (void* to, const void* from, std::size_t size, cudaMemcpyKind kind),          \
                     (to, from, size, kind), (Copy{{to}, {from}, size, 1, 1, queue}))              \
  SAMEBROT_HOOK_COPY(cudaMemcpy2D##ptds, cudaMemcpy2DAsync##ptsz, default_stream,                  \
                     (void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,    \
                      std::size_t width, std::size_t height, cudaMemcpyKind kind),                 \
                     (to, to_pitch, from, from_pitch, width, height, kind),                        \
                     (Copy{{to, to_pitch}, {from, from_pitch}, width, height, 1, queue}))          \
  SAMEBROT_HOOK_COPY(cudaMemcpy3D##ptds, cudaMemcpy3DAsync##ptsz, default_stream,                  \
                     (const runtime::cudaMemcpy3DParms* given), (given), copy_of(given, queue))    \
  SAMEBROT_HOOK_COPY(cudaMemcpyToSymbol##ptds, cudaMemcpyToSymbolAsync##ptsz, default_stream,      \
                     (const void* variable, const void* from, std::size_t size,                    \
                      std::size_t offset, cudaMemcpyKind kind),                                    \
                     (variable, from, size, offset, kind),                                         \
                     (Copy{{variable_at(variable, offset)}, {from}, size, 1, 1, queue}))           \
  SAMEBROT_HOOK_COPY(                                                                              \
      cudaMemcpyFromSymbol##ptds, cudaMemcpyFromSymbolAsync##ptsz, default_stream,                 \
      (void* to, const void* variable, std::size_t size, std::size_t offset, cudaMemcpyKind kind), \
      (to, variable, size, offset, kind),                                                          \
      (Copy{{to}, {variable_at(variable, offset)}, size, 1, 1, queue}))

SAMEBROT_HOOK_STREAMS(, , Handle::none)
SAMEBROT_HOOK_STREAMS(_ptds, _ptsz, Handle::per_thread_stream)
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-macro-parentheses)

}  // namespace samebrot::tracer
