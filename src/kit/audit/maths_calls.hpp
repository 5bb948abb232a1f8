// Finds inlined calls of CUDA's maths library by their fingerprints.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ptx/syntax.hpp"

namespace samebrot::audit {

struct MathsCall {
  /// The functions that it may be, with spaces between.
  std::string_view names;
  ptx::LineTable::Frame frame = ptx::LineTable::no_frame;
  std::uint64_t ptx_line = 0;
};

std::vector<MathsCall> find_maths_calls(const ptx::Function& function, const ptx::LineTable& lines);

/// Whether this is a function that libdevice keeps out of line.
bool is_libdevice_helper(std::string_view name);

}  // namespace samebrot::audit
