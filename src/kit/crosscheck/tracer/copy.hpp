// A copy between the host's and the device's memory, in any direction.
#pragma once

#include <cstddef>

#include "api/abi.hpp"

namespace samebrot::tracer {

namespace api = device::api;

/// One side of a copy: rows of `Copy::width` bytes, in slices.
struct Rows {
  const void* start = nullptr;
  std::size_t pitch = 0, slice_pitch = 0;
};

struct Copy {
  /// A memset is from nowhere.
  Rows to, from;
  std::size_t width = 0, height = 1, depth = 1;
  device::Handle stream = device::Handle::none;
  /// It is from device memory that the tracer cannot look into, such as a CUDA array.
  bool is_opaque = false;

  /// Calls visit(to, from) with the start of each row.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    for (std::size_t slice = 0; slice < depth; ++slice) {
      for (std::size_t row = 0; row < height; ++row) {
        const auto start = [&](const Rows& rows) {
          const std::size_t offset = slice * rows.slice_pitch + row * rows.pitch;
          return rows.start == nullptr ? nullptr
                                       : static_cast<const std::byte*>(rows.start) + offset;
        };
        visit(start(to), start(from));
      }
    }
  }
};

}  // namespace samebrot::tracer
