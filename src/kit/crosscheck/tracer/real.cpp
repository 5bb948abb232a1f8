#include "tracer/real.hpp"

#include <dlfcn.h>

#include <memory>

#include "tracer/hook.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

using runtime::cudaSuccess;

void* pointer_to(std::uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

template <class Result = cudaError, class... Arguments>
Result call(const char* function, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(real_symbol(function))(arguments...);
}

// For a call that may fail, without the program seeing that as its own last error.
template <class... Arguments>
bool try_call(const char* function, Arguments... arguments) {
  if (real_symbol(function) == nullptr) return false;
  const cudaError earlier = call("cudaPeekAtLastError");
  if (call(function, arguments...) == cudaSuccess) return true;
  if (earlier == cudaSuccess) call("cudaGetLastError");
  return false;
}

}  // namespace

void* real_symbol(const char* name) {
  if (void* found = dlsym(RTLD_NEXT, name)) return found;
  // A library that the program opened later keeps its runtime to itself.
  for (const char* library : {"libcudart.so.13", "libcudart.so.12"}) {
    if (void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD)) return dlsym(handle, name);
  }
  return nullptr;
}

machine::Emulator* emulator() {
  static auto* const found =
      plan().emulated ? call<machine::Emulator*>("__cudaSamebrotEmulator") : nullptr;
  return found;
}

bool is_capturing(Handle stream) {
  static const auto ask =
      reinterpret_cast<cudaError (*)(Handle, int*)>(real_symbol("cudaStreamIsCapturing"));
  int status = 0;
  return !plan().emulated && stream != Handle::none && ask(stream, &status) == cudaSuccess &&
         status != 0;
}

// The emulator does all work at the call.
void wait_for(Handle stream) {
  if (!plan().emulated) try_call("cudaStreamSynchronize", stream);
}

bool when_reached(Handle stream, std::function<void()> work) {
  if (plan().emulated) return false;
  using Work = std::function<void()>;
  void (*const run)(void*) = [](void* given) {
    (*std::unique_ptr<Work>(static_cast<Work*>(given)))();
  };
  auto* const queued = new Work(std::move(work));
  if (try_call("cudaLaunchHostFunc", stream, run, queued)) return true;
  delete queued;
  return false;
}

void wait_for_device() {
  if (!plan().emulated) try_call("cudaDeviceSynchronize");
}

void zero(void* address, std::size_t size, Handle stream) {
  if (plan().emulated) return;
  try_call("cudaMemsetAsync", address, 0, size, stream);
  wait_for(stream);
}

std::span<const std::byte> fetch(std::uint64_t address, std::size_t size,
                                 std::vector<std::byte>& room) {
  if (plan().emulated) return {static_cast<const std::byte*>(pointer_to(address)), size};
  room.resize(size);
  if (!try_call("cudaMemcpy", room.data(), pointer_to(address), size, runtime::cudaMemcpyDefault)) {
    room.assign(size, {});
  }
  return room;
}

void put(std::uint64_t address, std::span<const std::byte> bytes) {
  try_call("cudaMemcpy", pointer_to(address), bytes.data(), bytes.size(),
           runtime::cudaMemcpyDefault);
  wait_for_device();
}

std::uint64_t address_of_variable(const void* host_variable) {
  std::uint64_t address = 0;
  return try_call("cudaGetSymbolAddress", &address, host_variable) ? address : 0;
}

std::vector<trace::Parameter> parameters_of(const void* host_function) {
  std::vector<trace::Parameter> all;
  for (trace::Parameter next;
       try_call("cudaFuncGetParamInfo", host_function, all.size(), &next.offset, &next.size);) {
    all.push_back(next);
  }
  return all;
}

const char* error_name(cudaError error) { return call<const char*>("cudaGetErrorName", error); }

}  // namespace samebrot::tracer
