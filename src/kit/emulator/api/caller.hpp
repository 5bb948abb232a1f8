// What each front library tells the device's library with every call.
#pragma once

#include <cstdint>

namespace samebrot::device::api {

struct Caller {
  enum class Library : std::uint8_t { runtime, driver, blas };

  /// The release of CUDA's runtime that the program called.
  int major = 0;
  /// Whether its source was built to give each thread a default stream of its own.
  bool has_own_stream = false;
  Library library = Library::runtime;
  /// As the program called it.
  const char* name = "";
  /// Where one function serves several names: what aliases.txt gives this one, and for cuBLAS the
  /// letters of its types.
  int variant = 0;
  const char* letters = "";
};

}  // namespace samebrot::device::api
