// Calls into the CUDA runtime that the program has loaded, or else into the driver, be they
// NVIDIA's or the stand-ins.
#pragma once

#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/driver_abi.hpp"
#include "device/events.hpp"
#include "trace/format.hpp"
#include "tracer/copy.hpp"

namespace samebrot::tracer {

using device::cudaError;
using device::Handle;

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

inline const void* pointer_of(Handle handle) { return std::bit_cast<const void*>(handle); }

inline Handle or_default(Handle stream, Handle default_stream) {
  return stream == Handle::none ? default_stream : stream;
}

/// Null unless the plan says that the runtime is the stand-in.
device::Emulator* emulator();

/// It may be, even where the plan is that for a GPU.
bool is_stand_in();

bool has_runtime();
int runtime_release();
void* driver_symbol(const char* name);

int current_device();
/// These two are none where there is no such context.
Handle primary_context(int device);
Handle context_of(std::uint64_t address);
int device_of(std::uint64_t address);
bool is_managed(std::uint64_t address);

/// Work on such a stream goes into a graph, and is not done yet.
bool is_capturing(Handle stream);
void wait_for(Handle stream);
void wait_for_device();
/// False if its work is not done in time.
bool wait_for(Handle stream, std::chrono::microseconds patience);
/// The same, for the commands whose calls have returned.
bool emulator_catches_up(std::chrono::microseconds patience);
/// Has a GPU's stream call `work` in its turn, on a thread of the runtime's. False if it will not.
bool when_reached(Handle stream, std::function<void()> work);

/// On a GPU: how long the work that `start` gives the stream takes there. Nothing if that fails, or
/// is not done in time.
std::optional<std::chrono::nanoseconds> time_on(Handle stream, const void* kernel,
                                                std::chrono::microseconds patience,
                                                const std::function<bool()>& start);

void zero(void* address, std::size_t size, Handle stream);
/// The device's bytes, which may lie in `room`.
std::span<const std::byte> fetch(std::uint64_t address, std::size_t size,
                                 std::vector<std::byte>& room);
void put(std::uint64_t address, std::span<const std::byte> bytes);

void allocate(std::size_t size);
/// Zeroed, or null.
void* allocate_managed(std::size_t size);
/// Of managed memory.
void move_to_device(std::span<const std::byte> bytes);

/// A kernel of the tracer's own, for a GPU. Null if the driver cannot compile it.
void* load_kernel(const char* ptx, const char* name);
bool launch_kernel(void* kernel, api::dim3 grid, unsigned block, void** arguments, Handle stream);

/// 0 if the variable cannot be had.
std::uint64_t address_of_variable(const void* host_variable);
/// Gives them their addresses, as the host's first use of one would.
void load_managed_variables(const void* module);
/// Such as cuBLAS, on a GPU. Its launches are not seen.
bool has_closed_library();
/// Of a kernel that the program has loaded by itself. Empty if it is none.
std::string symbol_of(const void* kernel);
/// Empty if CUDA is older than 12.4.
std::vector<trace::Parameter> parameters_of(const void* kernel, bool is_loaded);
const char* error_name(cudaError error);
/// The error with which a kernel has failed, as far as is known without a wait.
cudaError device_failure();

/// For memory that the tracer did not see allocated.
bool is_device_memory(const void* pointer);
bool is_readable(const void* pointer);
/// Whether this number is an address that the host can read.
bool is_hosts_memory(std::uint64_t address);
Copy copy_of(const api::cudaMemcpy3DParms* given, Handle stream);
Copy copy_of(const api::CUDA_MEMCPY3D* given, Handle stream);
Copy copy_of(const api::CUDA_MEMCPY2D* given, Handle stream);

struct GraphContents {
  std::vector<Copy> copies;
  bool calls_host = false;
};

/// With those of the graphs within it.
GraphContents contents_of(Handle graph);

}  // namespace samebrot::tracer
