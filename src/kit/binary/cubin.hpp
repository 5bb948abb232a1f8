// What a cubin says of its functions, in its ELF sections and attributes. No machine code is read.
// A damaged one throws InputError.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace samebrot::fatbin {

struct Usage {
  /// Until a cubin is linked, these leave out what the function calls in other objects.
  std::uint32_t registers = 0, barriers = 0;
  /// As its section has it. Linked for sm_90, that counts the bytes that the system reserves.
  std::uint32_t shared_bytes = 0;
  /// What one call of it takes of the stack.
  std::uint32_t frame_bytes = 0;
  /// The stack that the driver sets aside for a kernel. Nothing until the cubin is linked.
  std::optional<std::uint32_t> stack_bytes;
};

struct Cubin {
  /// Of the PTX that it was made from: 80 for -gencode arch=compute_80,code=sm_90.
  std::uint32_t source_architecture = 0;
  /// As in "-O 0 -arch sm_90". Older toolkits do not record them.
  std::optional<std::string> ptxas_options;
  /// Of the toolkit, as in 13000. 0 where it is not recorded.
  int release = 0;
  std::map<std::string, Usage, std::less<>> functions;

  /// ptxas may make a copy of a function for each kernel. Null if it inlined the function.
  [[nodiscard]] const Usage* find(const std::string& kernel, const std::string& function) const;
};

Cubin read_cubin(std::string_view elf);

}  // namespace samebrot::fatbin
