// Calls into the CUDA runtime that the program has loaded, be it NVIDIA's or the stand-in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "machine/observer.hpp"
#include "runtime/abi.hpp"
#include "trace/format.hpp"

namespace samebrot::tracer {

using runtime::cudaError;
using runtime::Handle;

/// Null unless the plan says that the runtime is the stand-in.
machine::Emulator* emulator();

/// Work on such a stream goes into a graph, and is not done yet.
bool is_capturing(Handle stream);
void wait_for(Handle stream);
void wait_for_device();
/// Has a GPU's stream call `work` in its turn, on a thread of the runtime's. False if it will not.
bool when_reached(Handle stream, std::function<void()> work);

void zero(void* address, std::size_t size, Handle stream);
/// The device's bytes, which may lie in `room`.
std::span<const std::byte> fetch(std::uint64_t address, std::size_t size,
                                 std::vector<std::byte>& room);
void put(std::uint64_t address, std::span<const std::byte> bytes);

/// 0 if the variable cannot be had.
std::uint64_t address_of_variable(const void* host_variable);
/// Empty if the runtime is older than 12.4.
std::vector<trace::Parameter> parameters_of(const void* host_function);
const char* error_name(cudaError error);

}  // namespace samebrot::tracer
