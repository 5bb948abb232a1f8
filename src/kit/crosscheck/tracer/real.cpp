#include "tracer/real.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>

#include "tracer/hook.hpp"
#include "tracer/listener.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

using device::cudaSuccess;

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

template <class... Arguments>
bool try_driver(const char* function, Arguments... arguments) {
  void* const found = driver_symbol(function);
  return found != nullptr && reinterpret_cast<int (*)(Arguments...)>(found)(arguments...) == 0;
}

template <class Value, int attribute>
Value attribute_of(std::uint64_t address) {
  Value value{};
  try_driver("cuPointerGetAttribute", &value, attribute, address);
  return value;
}

// For a call whose twin in the driver takes the same arguments.
struct Twins {
  const char *runtime, *driver;
};

template <class... Arguments>
bool try_either(Twins names, Arguments... arguments) {
  return has_runtime() ? try_call(names.runtime, arguments...)
                       : try_driver(names.driver, arguments...);
}

void* either(Twins names) {
  return has_runtime() ? real_symbol(names.runtime) : driver_symbol(names.driver);
}

cudaError query(Handle stream) {
  static void* const ask = either({"cudaStreamQuery", "cuStreamQuery"});
  return reinterpret_cast<cudaError (*)(Handle)>(ask)(stream);
}

// The driver's takes no direction, and so ignores it.
bool copy_bytes(void* to, const void* from, std::size_t size) {
  return try_either({"cudaMemcpy", "cuMemcpy"}, to, from, size, api::cudaMemcpyDefault);
}

template <class Condition>
bool comes_true(std::chrono::microseconds patience, const Condition& condition) {
  // The C library's clocks may be made to jump.
  const auto now = [] {
    timespec time{};
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  const auto end = now() + patience;
  while (!condition()) {
    if (now() > end) return false;
  }
  return true;
}

bool starts_with_any(std::string_view file, std::initializer_list<const char*> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return file.starts_with(start); });
}

bool is_closed(std::string_view file) {
  return starts_with_any(file, {"libcublas", "libcudnn", "libcufft", "libcurand", "libcusolver",
                                "libcusparse", "libcutensor", "libnccl", "libnpp", "libnvjpeg"});
}

}  // namespace

void* real_symbol(const char* name) {
  if (void* found = dlsym(RTLD_NEXT, name)) return found;
  // A library that the program opened later keeps its runtime to itself.
  for (const char* library : {"libcudart.so.13", "libcudart.so.12", "libcuda.so.1",
                              "libcublas.so.13", "libcublas.so.12", "libcusparse.so.12"}) {
    void* const handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (void* found = handle == nullptr ? nullptr : dlsym(handle, name)) return found;
  }
  return nullptr;
}

const char* file_of(const void* code) {
  Dl_info library{};
  return dladdr(code, &library) != 0 ? library.dli_fname : "";
}

bool is_nvidias(const char* path) {
  const std::string_view file = basename(path);
  return is_closed(file) || file == "samebrot-device.so" ||
         starts_with_any(file, {"libcuda.", "libcudart.", "libcudadebugger.", "libcupti.",
                                "libnvidia-", "libnvrtc", "libnvJitLink."});
}

bool is_cudas(const void* code) {
  const std::string_view file = basename(file_of(code));
  return file.starts_with("libcuda") || file == "samebrot-device.so";
}

void* real_cuda_function(const char* name) {
  static std::once_flag subscribed;
  std::call_once(subscribed, [] {
    if (emulator() == nullptr) return;
    emulator()->subscribe(the_listener());
    emulator()->set_order(plan().order, plan().other_schedule);
    if (plan().survey) emulator()->set_patience(plan().patience_seconds);
  });
  return real_symbol(name);
}

device::Emulator* emulator() {
  static auto* const found = plan().emulated && is_stand_in()
                                 ? call<device::Emulator*>("__cudaSamebrotEmulator")
                                 : nullptr;
  return found;
}

bool is_stand_in() {
  // A program that uses only the driver has not loaded the runtime, which the tracer asks through.
  static const bool is = [] {
    if (plan().emulated && real_symbol("cudaMalloc") == nullptr)
      dlopen("libcudart.so.13", RTLD_LAZY);
    return real_symbol("__cudaSamebrotEmulator") != nullptr;
  }();
  return is;
}

// It is asked once, since a miss searches the disk.
bool has_runtime() {
  static const bool has = is_stand_in() || real_symbol("cudaMalloc") != nullptr;
  return has;
}

int runtime_release() {
  int release = 0;
  try_call("cudaRuntimeGetVersion", &release);
  return release;
}

void* driver_symbol(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return driver == nullptr ? nullptr : dlsym(driver, name);
}

int current_device() {
  int device = 0;
  try_call("cudaGetDevice", &device);
  return device;
}

Handle primary_context(int device) {
  unsigned flags = 0;
  int is_active = 0;
  Handle context = Handle::none;
  if (try_driver("cuDevicePrimaryCtxGetState", device, &flags, &is_active) && is_active != 0 &&
      try_driver("cuDevicePrimaryCtxRetain", &context, device))
    try_driver("cuDevicePrimaryCtxRelease_v2", device);
  return context;
}

Handle context_of(std::uint64_t address) { return attribute_of<Handle, 1>(address); }
int device_of(std::uint64_t address) { return attribute_of<int, 9>(address); }
bool is_managed(std::uint64_t address) { return attribute_of<int, 8>(address) != 0; }

bool is_capturing(Handle stream) {
  static const auto ask = reinterpret_cast<cudaError (*)(Handle, int*)>(
      either({"cudaStreamIsCapturing", "cuStreamIsCapturing"}));
  int status = 0;
  return !plan().emulated && stream != Handle::none && ask(stream, &status) == cudaSuccess &&
         status != 0;
}

// The emulator tells of work only once it is done.
void wait_for(Handle stream) {
  if (!plan().emulated) try_either({"cudaStreamSynchronize", "cuStreamSynchronize"}, stream);
}

bool wait_for(Handle stream, std::chrono::microseconds patience) {
  constexpr int not_ready = 600;
  return comes_true(patience, [&] { return query(stream) != not_ready; });
}

bool emulator_catches_up(std::chrono::microseconds patience) {
  // It asks under the device's lock, so it leaves that free in between.
  return emulator() == nullptr || comes_true(patience, [] {
           const bool is_behind = emulator()->is_behind();
           if (is_behind) std::this_thread::sleep_for(std::chrono::milliseconds(1));
           return !is_behind;
         });
}

bool when_reached(Handle stream, std::function<void()> work) {
  if (plan().emulated) return false;
  using Work = std::function<void()>;
  void (*const run)(void*) = [](void* given) {
    (*std::unique_ptr<Work>(static_cast<Work*>(given)))();
  };
  auto* const queued = new Work(std::move(work));
  if (try_either({"cudaLaunchHostFunc", "cuLaunchHostFunc"}, stream, run, queued)) return true;
  delete queued;
  return false;
}

std::optional<std::chrono::nanoseconds> time_on(Handle stream, const void* kernel,
                                                std::chrono::microseconds patience,
                                                const std::function<bool()>& start) {
  // The first launch would otherwise load the kernel, on the clock.
  std::array<std::uint64_t, 64> attributes{};
  if (kernel != nullptr) try_call("cudaFuncGetAttributes", attributes.data(), kernel);
  constexpr Twins create{"cudaEventCreateWithFlags", "cuEventCreate"},
      mark{"cudaEventRecord", "cuEventRecord"};
  std::array<Handle, 2> events{};
  const bool is_ready = try_either(create, &events.front(), 0U) &&
                        try_either(create, &events.back(), 0U) &&
                        try_either(mark, events.front(), stream);
  float milliseconds = 0;
  const bool is_timed = start() && is_ready && try_either(mark, events.back(), stream) &&
                        wait_for(stream, patience) &&
                        try_either({"cudaEventElapsedTime", "cuEventElapsedTime"}, &milliseconds,
                                   events.front(), events.back());
  for (const Handle event : events) try_either({"cudaEventDestroy", "cuEventDestroy_v2"}, event);
  if (!is_timed) return std::nullopt;
  return std::chrono::nanoseconds(static_cast<std::int64_t>(milliseconds * 1e6));
}

void wait_for_device() {
  if (!plan().emulated) try_either({"cudaDeviceSynchronize", "cuCtxSynchronize"});
}

void zero(void* address, std::size_t size, Handle stream) {
  if (plan().emulated) return;
  try_either({"cudaMemsetAsync", "cuMemsetD8Async"}, address, 0, size, stream);
  wait_for(stream);
}

std::span<const std::byte> fetch(std::uint64_t address, std::size_t size,
                                 std::vector<std::byte>& room) {
  if (plan().emulated) return {emulator()->bytes_at(address), size};
  room.resize(size);
  if (!copy_bytes(room.data(), pointer_to(address), size)) {
    room.assign(size, {});
  }
  return room;
}

void put(std::uint64_t address, std::span<const std::byte> bytes) {
  if (plan().emulated) {
    std::memcpy(emulator()->bytes_at(address), bytes.data(), bytes.size());
    return;
  }
  copy_bytes(pointer_to(address), bytes.data(), bytes.size());
  wait_for_device();
}

void allocate(std::size_t size) {
  void* address = nullptr;
  try_either({"cudaMalloc", "cuMemAlloc_v2"}, &address, size);
}

void* allocate_managed(std::size_t size) {
  constexpr unsigned for_any_stream = 1;
  void* address = nullptr;
  if (!try_either({"cudaMallocManaged", "cuMemAllocManaged"}, &address, size, for_any_stream))
    return nullptr;
  zero(address, size, Handle::none);
  return address;
}

// The runtime's function has other parameters in each release.
void move_to_device(std::span<const std::byte> bytes) {
  int device = 0;
  if (try_driver("cuCtxGetDevice", &device))
    try_driver("cuMemPrefetchAsync", bytes.data(), bytes.size(), device, Handle::none);
  wait_for(Handle::none);
}

void* load_kernel(const char* ptx, const char* name) {
  void *library = nullptr, *kernel = nullptr, *loaded = nullptr;
  const bool is_loaded =
      try_driver("cuLibraryLoadData", &library, ptx, nullptr, nullptr, 0U, nullptr, nullptr, 0U) &&
      try_driver("cuLibraryGetKernel", &kernel, library, name) &&
      try_driver("cuKernelGetFunction", &loaded, kernel);
  return is_loaded ? kernel : nullptr;
}

bool launch_kernel(void* kernel, api::dim3 grid, unsigned block, void** arguments, Handle stream) {
  return try_driver("cuLaunchKernel", kernel, grid.x, grid.y, grid.z, block, 1U, 1U, 0U, stream,
                    arguments, nullptr);
}

std::uint64_t address_of_variable(const void* host_variable) {
  std::uint64_t address = 0;
  return try_call("cudaGetSymbolAddress", &address, host_variable) ? address : 0;
}

void load_managed_variables(const void* module) { call<char>("__cudaInitModule", module); }

bool has_closed_library() {
  const auto matches = [](dl_phdr_info* library, std::size_t, void*) -> int {
    return is_closed(basename(library->dlpi_name)) ? 1 : 0;
  };
  return !plan().emulated && dl_iterate_phdr(matches, nullptr) != 0;
}

std::string symbol_of(const void* kernel) {
  const char* symbol = nullptr;
  return try_driver("cuFuncGetName", &symbol, kernel) ||
                 try_driver("cuKernelGetName", &symbol, kernel)
             ? symbol
             : "";
}

std::vector<trace::Parameter> parameters_of(const void* kernel, bool is_loaded) {
  std::vector<trace::Parameter> all;
  for (trace::Parameter next;; all.push_back(next)) {
    const auto ask = [&](const char* function) {
      return try_driver(function, kernel, all.size(), &next.offset, &next.size);
    };
    if (!(is_loaded
              ? ask("cuFuncGetParamInfo") || ask("cuKernelGetParamInfo")
              : try_call("cudaFuncGetParamInfo", kernel, all.size(), &next.offset, &next.size)))
      return all;
  }
}

const char* error_name(cudaError error) {
  if (has_runtime()) return call<const char*>("cudaGetErrorName", error);
  const char* text = "";
  try_driver("cuGetErrorName", error, &text);
  return text;
}

cudaError device_failure() {
  if (plan().emulated) return static_cast<cudaError>(emulator()->failure());
  return query(Handle::none);
}

bool is_device_memory(const void* pointer) {
  if (!has_runtime()) {
    constexpr int its_type = 2;
    api::CUmemorytype type{};
    return try_driver("cuPointerGetAttribute", &type, its_type, pointer) &&
           type == api::CU_MEMORYTYPE_DEVICE;
  }
  // CUDA 13 has added to the struct.
  struct {
    api::cudaPointerAttributes known;
    std::array<std::uint64_t, 16> later;
  } attributes{};
  return pointer != nullptr && try_call("cudaPointerGetAttributes", &attributes, pointer) &&
         attributes.known.type >= api::cudaMemoryTypeDevice;
}

bool is_readable(const void* pointer) {
  char byte = 0;
  const iovec to{&byte, 1}, from{const_cast<void*>(pointer), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

bool is_hosts_memory(std::uint64_t address) {
  // Most numbers are too small or too large to be worth asking about.
  if (address >> 32 == 0 || address >> 48 != 0) return false;
  return !is_device_memory(pointer_to(address)) && is_readable(pointer_to(address));
}

Copy copy_of(const api::cudaMemcpy3DParms* given, Handle stream) {
  if (given == nullptr || given->dstArray != Handle::none) return {};
  const auto rows_of = [](const api::cudaPitchedPtr& memory, const api::cudaPos& place) {
    const std::size_t slice_pitch = memory.pitch * memory.ysize;
    const std::size_t offset = place.z * slice_pitch + place.y * memory.pitch + place.x;
    return Rows{static_cast<std::byte*>(memory.ptr) + offset, memory.pitch, slice_pitch};
  };
  const auto [width, height, depth] = given->extent;
  Copy copy{rows_of(given->dstPtr, given->dstPos), {}, width, height, depth, stream};
  copy.is_opaque = given->srcArray != Handle::none;
  if (!copy.is_opaque) {
    copy.from = rows_of(given->srcPtr, given->srcPos);
    return copy;
  }
  // An array's width is in elements. Their format is the bits of four channels, and a kind.
  std::array<unsigned, 5> format{};
  try_call("cudaArrayGetInfo", format.data(), nullptr, nullptr, given->srcArray);
  copy.width *= (format[0] + format[1] + format[2] + format[3]) / 8;
  return copy;
}

Copy copy_of(const api::CUDA_MEMCPY3D* given, Handle stream) {
  if (given == nullptr || given->to.type == api::CU_MEMORYTYPE_ARRAY) return {};
  const auto rows_of = [](const api::Side3D& side) {
    if (side.type == api::CU_MEMORYTYPE_ARRAY) return Rows{};
    const auto* start =
        static_cast<std::byte*>(side.type == api::CU_MEMORYTYPE_HOST ? side.host : side.device);
    const std::size_t slice_pitch = side.pitch * side.height;
    return Rows{start + side.z * slice_pitch + side.y * side.pitch + side.x, side.pitch,
                slice_pitch};
  };
  return {rows_of(given->to),
          rows_of(given->from),
          given->WidthInBytes,
          given->Height,
          given->Depth,
          stream,
          given->from.type == api::CU_MEMORYTYPE_ARRAY};
}

Copy copy_of(const api::CUDA_MEMCPY2D* given, Handle stream) {
  if (given == nullptr) return {};
  const api::CUDA_MEMCPY3D deep = api::in_three_axes(*given);
  return copy_of(&deep, stream);
}

GraphContents contents_of(Handle graph) {
  constexpr int copy_node = 1, host_node = 3, graph_node = 4;
  GraphContents contents;
  for (std::vector<Handle> graphs{graph}; !graphs.empty();) {
    graph = graphs.back();
    graphs.pop_back();
    std::size_t count = 0;
    try_driver("cuGraphGetNodes", graph, nullptr, &count);
    std::vector<Handle> nodes(count);
    if (count != 0) try_driver("cuGraphGetNodes", graph, nodes.data(), &count);
    for (const Handle node : nodes) {
      int type = 0;
      try_driver("cuGraphNodeGetType", node, &type);
      api::CUDA_MEMCPY3D given{};
      if (type == copy_node && try_driver("cuGraphMemcpyNodeGetParams", node, &given))
        contents.copies.push_back(copy_of(&given, Handle::none));
      if (type == host_node) contents.calls_host = true;
      if (type == graph_node && try_driver("cuGraphChildGraphNodeGetGraph", node, &graph))
        graphs.push_back(graph);
    }
  }
  return contents;
}

}  // namespace samebrot::tracer
