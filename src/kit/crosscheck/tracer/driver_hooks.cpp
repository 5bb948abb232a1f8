// The calls that the tracer takes first and that only the driver has. Names end in _ptsz as in
// cuda_hooks.cpp.
#include <dlfcn.h>

#include <cstring>
#include <map>
#include <mutex>

#include "api/forms.hpp"
#include "tracer/hook.hpp"
#include "tracer/notices.hpp"

namespace samebrot::tracer {
namespace {

using device::cudaSuccess;

/// In place of `arguments`, `extra` may give them packed.
template <class Start>
cudaError launch_function(const void* function, const api::cudaLaunchConfig_t& config,
                          void** arguments, void** extra, const Start& start) {
  constexpr std::uint64_t buffer_key = 1;
  std::vector<void*> unpacked;
  for (void** entry = extra;
       !plan().emulated && arguments == nullptr && entry != nullptr && *entry != nullptr;
       entry += 2) {
    if (address_of(*entry) != buffer_key) continue;
    for (const trace::Parameter& parameter : parameters_of(function, true))
      unpacked.push_back(static_cast<std::byte*>(entry[1]) + parameter.offset);
  }
  if (!unpacked.empty()) arguments = unpacked.data();
  return launch(function, config, arguments,
                [&](void** given) { return start(given, unpacked.empty() ? extra : nullptr); });
}

void* hook_named(const char* name) {
  static void* const tracer =
      dlopen(file_of(reinterpret_cast<void*>(&hook_named)), RTLD_LAZY | RTLD_NOLOAD);
  return dlsym(tracer, name);
}

/// Gives the program the hook, where there is one, of a function that it has looked up by name.
cudaError found(cudaError result, const char* symbol, void** function, int release,
                std::uint64_t flags, bool has_own_stream) {
  if (result != cudaSuccess || *function == nullptr) return result;
  const std::string form =
      api::form_of(symbol, release, flags, has_own_stream,
                   [](const std::string& name) { return driver_symbol(name.c_str()); });
  if (void* const hook = hook_named(form.c_str())) *function = hook;
  return result;
}

cudaError found_variable(cudaError result, Handle module, const char* symbol, std::uint64_t address,
                         std::size_t size) {
  if (result != cudaSuccess) return result;
  const Buffer::Kind kind = is_managed(address) ? Buffer::Kind::managed : Buffer::Kind::device;
  with_tracer([&](Tracer& tracer) {
    tracer.add_loaded_variable({pointer_of(module), symbol, size, nullptr, address}, kind);
  });
  return result;
}

/// By device. The runtime's own hold on a primary context is not among them.
int count_retains(int device, int change) {
  static auto& retains = *new std::map<int, int>;
  const std::scoped_lock lock(the_tracer().mutex);
  return retains[device] += change;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)

// For lookup_hook.cpp. NVIDIA's libraries keep what they find, and so does any other that stands
// between a hook and CUDA, or the same call would be traced twice.
SAMEBROT_HOOK void* samebrot_hook_for(const char* name, void* function, const char* asker) {
  void* const hook = is_nvidias(asker) ? nullptr : hook_named(name);
  if (hook == nullptr) return function;
  const void* const behind = real_symbol(name);
  return behind == nullptr || std::strcmp(file_of(behind), asker) == 0 ? function : hook;
}

// The emulator is listened to from the first hook on.
SAMEBROT_HOOK cudaError cuInit(unsigned flags) { return SAMEBROT_REAL(cuInit)(flags); }

SAMEBROT_HOOK cudaError cuGetExportTable(const void** table, const void* id) {
  static std::once_flag noted;
  if (!is_nvidias(file_of(__builtin_return_address(0)))) {
    std::call_once(noted, [] {
      guarded([] {
        record({Event::Kind::unfollowed,
                name("has the static CUDA runtime in place of the shared one")});
      });
    });
  }
  return SAMEBROT_REAL(cuGetExportTable)(table, id);
}

SAMEBROT_HOOK cudaError cuMemAllocPitch_v2(void** address, std::size_t* pitch, std::size_t width,
                                           std::size_t height, unsigned element) {
  const cudaError result =
      SAMEBROT_REAL(cuMemAllocPitch_v2)(address, pitch, width, height, element);
  return result != cudaSuccess ? result
                               : allocated(result, address, *pitch * height, Buffer::Kind::device);
}

// Its bytes may be another mapping's results, so they are not cleared.
SAMEBROT_HOOK cudaError cuMemMap(void* address, std::size_t size, std::size_t offset, Handle memory,
                                 std::uint64_t flags) {
  const cudaError result = SAMEBROT_REAL(cuMemMap)(address, size, offset, memory, flags);
  if (result == cudaSuccess && !plan().emulated) {
    with_tracer([&](Tracer& tracer) {
      tracer.buffers().add(address_of(address), size, Buffer::Kind::device, false);
    });
  }
  return result;
}

SAMEBROT_HOOK cudaError cuMemUnmap(std::byte* address, std::size_t size) {
  with_tracer([&](Tracer& tracer) {
    for (std::size_t done = 0; !plan().emulated && done < size;) {
      const Buffer* const buffer = tracer.buffers().find(address_of(address + done));
      if (buffer == nullptr) break;
      tracer.freeing(address + std::exchange(done, done + buffer->size));
    }
  });
  return SAMEBROT_REAL(cuMemUnmap)(address, size);
}

#define SAMEBROT_HOOK_VARIABLE(function)                                                       \
  SAMEBROT_HOOK cudaError function(std::uint64_t* address, std::size_t* size, Handle module,   \
                                   const char* symbol) {                                       \
    std::uint64_t own_address = 0;                                                             \
    std::size_t own_size = 0;                                                                  \
    if (address == nullptr) return SAMEBROT_REAL(function)(address, size, module, symbol);     \
    const cudaError result = SAMEBROT_REAL(function)(&own_address, &own_size, module, symbol); \
    if (result == cudaSuccess) *address = own_address;                                         \
    if (result == cudaSuccess && size != nullptr) *size = own_size;                            \
    return found_variable(result, module, symbol, own_address, own_size);                      \
  }
SAMEBROT_HOOK_VARIABLE(cuModuleGetGlobal_v2)
SAMEBROT_HOOK_VARIABLE(cuLibraryGetGlobal)
SAMEBROT_HOOK_VARIABLE(cudaLibraryGetGlobal)
SAMEBROT_HOOK_VARIABLE(cuLibraryGetManaged)
SAMEBROT_HOOK_VARIABLE(cudaLibraryGetManaged)

#define SAMEBROT_HOOK_UNLOAD(function)                                              \
  SAMEBROT_HOOK cudaError function(Handle module) {                                 \
    if (plan().emulated) emulator()->wait_until_idle();                             \
    with_tracer([&](Tracer& tracer) { tracer.remove_module(pointer_of(module)); }); \
    return SAMEBROT_REAL(function)(module);                                         \
  }
SAMEBROT_HOOK_UNLOAD(cuModuleUnload)
SAMEBROT_HOOK_UNLOAD(cuLibraryUnload)
SAMEBROT_HOOK_UNLOAD(cudaLibraryUnload)

SAMEBROT_HOOK cudaError cuCtxDestroy_v2(Handle context) {
  if (context != Handle::none) ending_context(context);
  return SAMEBROT_REAL(cuCtxDestroy_v2)(context);
}

SAMEBROT_HOOK cudaError cuDevicePrimaryCtxReset_v2(int device) {
  ending_context(primary_context(device), device);
  return SAMEBROT_REAL(cuDevicePrimaryCtxReset_v2)(device);
}

SAMEBROT_HOOK cudaError cuDevicePrimaryCtxRetain(Handle* context, int device) {
  const cudaError result = SAMEBROT_REAL(cuDevicePrimaryCtxRetain)(context, device);
  if (result == cudaSuccess) count_retains(device, 1);
  return result;
}

SAMEBROT_HOOK cudaError cuDevicePrimaryCtxRelease_v2(int device) {
  const auto release = [&] { return SAMEBROT_REAL(cuDevicePrimaryCtxRelease_v2)(device); };
  const Handle context = count_retains(device, -1) == 0 ? primary_context(device) : Handle::none;
  if (context == Handle::none) return release();
  if (!has_runtime()) {
    ending_context(context);
    return release();
  }
  // Whether the runtime holds it too shows only afterwards.
  std::vector<std::uint64_t> addresses;
  with_tracer([&](Tracer& tracer) {
    tracer.moving_pages();
    for (const auto& [address, buffer] : tracer.buffers().all()) {
      if (context_of(address) == context) addresses.push_back(address);
    }
  });
  const cudaError result = release();
  if (primary_context(device) == Handle::none)
    with_tracer([&](Tracer& tracer) { tracer.lost(addresses); });
  return result;
}

SAMEBROT_HOOK cudaError cuGetProcAddress_v2(const char* symbol, void** function, int release,
                                            std::uint64_t flags, int* status) {
  return found(SAMEBROT_REAL(cuGetProcAddress_v2)(symbol, function, release, flags, status), symbol,
               function, release, flags, false);
}

SAMEBROT_HOOK cudaError cuGetProcAddress(const char* symbol, void** function, int release,
                                         std::uint64_t flags) {
  return found(SAMEBROT_REAL(cuGetProcAddress)(symbol, function, release, flags), symbol, function,
               release, flags, false);
}

#define SAMEBROT_HOOK_DRIVER_STREAMS(ptsz, default_stream)                                        \
  SAMEBROT_HOOK cudaError cuLaunchKernel##ptsz(                                                   \
      const void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,        \
      unsigned y, unsigned z, unsigned shared, Handle stream, void** arguments, void** extra) {   \
    return launch_function(                                                                       \
        function,                                                                                 \
        {{grid_x, grid_y, grid_z}, {x, y, z}, shared, or_default(stream, default_stream)},        \
        arguments, extra, [&](void** given, void** packed) {                                      \
          return SAMEBROT_REAL(cuLaunchKernel##ptsz)(function, grid_x, grid_y, grid_z, x, y, z,   \
                                                     shared, stream, given, packed);              \
        });                                                                                       \
  }                                                                                               \
  SAMEBROT_HOOK cudaError cuLaunchCooperativeKernel##ptsz(                                        \
      const void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,        \
      unsigned y, unsigned z, unsigned shared, Handle stream, void** arguments) {                 \
    return launch(                                                                                \
        function,                                                                                 \
        {{grid_x, grid_y, grid_z}, {x, y, z}, shared, or_default(stream, default_stream)},        \
        arguments, [&](void** given) {                                                            \
          return SAMEBROT_REAL(cuLaunchCooperativeKernel##ptsz)(function, grid_x, grid_y, grid_z, \
                                                                x, y, z, shared, stream, given);  \
        });                                                                                       \
  }                                                                                               \
  SAMEBROT_HOOK cudaError cuLaunchKernelEx##ptsz(                                                 \
      const api::CUlaunchConfig* config, const void* function, void** arguments, void** extra) {  \
    const auto start = [&](void** given, void** packed) {                                         \
      return SAMEBROT_REAL(cuLaunchKernelEx##ptsz)(config, function, given, packed);              \
    };                                                                                            \
    if (config == nullptr) return start(arguments, extra);                                        \
    return launch_function(                                                                       \
        function, {config->grid, config->block, 0, or_default(config->hStream, default_stream)},  \
        arguments, extra, start);                                                                 \
  }                                                                                               \
  SAMEBROT_HOOK cudaError cudaGetDriverEntryPointByVersion##ptsz(                                 \
      const char* symbol, void** function, int release, std::uint64_t flags, int* status) {       \
    return found(SAMEBROT_REAL(cudaGetDriverEntryPointByVersion##ptsz)(symbol, function, release, \
                                                                       flags, status),            \
                 symbol, function, release, flags, default_stream != Handle::none);               \
  }                                                                                               \
  SAMEBROT_HOOK cudaError cudaGetDriverEntryPoint##ptsz(const char* symbol, void** function,      \
                                                        std::uint64_t flags, int* status) {       \
    return found(SAMEBROT_REAL(cudaGetDriverEntryPoint##ptsz)(symbol, function, flags, status),   \
                 symbol, function, runtime_release(), flags, default_stream != Handle::none);     \
  }

SAMEBROT_HOOK_DRIVER_STREAMS(, Handle::none)
SAMEBROT_HOOK_DRIVER_STREAMS(_ptsz, Handle::per_thread_stream)
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

}  // namespace samebrot::tracer
