// What each front library tells the device's library with every call.
#pragma once

namespace samebrot::device::api {

struct Caller {
  /// The release of CUDA's runtime that the program called.
  int major = 0;
  /// Whether its source was built to give each thread a default stream of its own.
  bool has_own_stream = false;
};

}  // namespace samebrot::device::api
