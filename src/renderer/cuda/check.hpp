// Turns CUDA's error codes into a cause and a cure.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <string_view>

namespace samebrot::cuda {

/// What a cure depends on. Versions are CUDA's own, as in 13000; 0 where there is none.
struct Circumstances {
  int driver_version = 0;
  int runtime_version = CUDART_VERSION;
  /// As in sm_90.
  int architecture = 0;
};

std::string explain(cudaError_t error, std::string_view doing, const Circumstances& circumstances);

/// Throws MachineError unless `error` is success.
void check(cudaError_t error, std::string_view doing);

/// As in "13.0".
std::string version_text(int version);

}  // namespace samebrot::cuda
