// What a kernel takes of the card. PTX does not say, so it is read from what ptxas made of the PTX.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binary/cubin.hpp"
#include "binary/fatbin.hpp"
#include "machine/program.hpp"

namespace samebrot::device {

struct Footprint {
  std::uint32_t registers = 0, barriers = 0;
  /// The stack that the driver sets aside. Recursion and alloca may need more.
  std::uint32_t stack_bytes = 0;
  /// For each of Kernel::functions.
  std::vector<std::uint32_t> frame_bytes;
};

/// `cubins` are one that is linked, or those of the objects that would be.
Footprint footprint_in(std::span<const fatbin::Cubin> cubins, const machine::Kernel& kernel);

/// Has ptxas do for the kernel what the driver would, or for all of an object that is to be linked.
/// Stops the program if there is no ptxas.
fatbin::Cubin assemble(const fatbin::Image& ptx, const std::string& kernel, bool to_be_linked);

}  // namespace samebrot::device
