// The text of a kernel's printf. As with a GPU, the host's C library writes each value.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "machine/memory.hpp"

namespace samebrot::machine {

struct PrintfArguments {
  /// The next argument, which has 4 or 8 bytes.
  std::function<std::uint64_t(unsigned size)> next;
  std::function<std::string(Address)> text_at;
};

std::string format_printf(std::string_view format, const PrintfArguments& arguments);

}  // namespace samebrot::machine
