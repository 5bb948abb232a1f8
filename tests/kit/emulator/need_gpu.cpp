// Ends a test program that has no device, before its main() starts.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

bool need_gpu() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess) return true;
  std::printf("No GPU: %s\n", cudaGetErrorString(error));
  const char* required = std::getenv("SAMEBROT_REQUIRE_GPU");
  std::exit(required != nullptr && std::string_view(required) == "1" ? EXIT_FAILURE : 77);
}

[[maybe_unused]] const bool has_gpu = need_gpu();

}  // namespace
