// DWARF's descriptions of call frames, which ptxas writes with or without debug information.
#pragma once

#include <cstdint>
#include <map>

#include "binary/bytes.hpp"

namespace samebrot::fatbin {

/// The size of each function's frame, by where in `debug_frame` the function's address is.
std::map<std::uint64_t, std::uint32_t> read_call_frames(Bytes debug_frame);

}  // namespace samebrot::fatbin
