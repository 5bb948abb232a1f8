#include "cuda/check.hpp"

#include <fmt/format.h>

#include "samebrot/error.hpp"

namespace samebrot::cuda {
namespace {

/// Asked only after a failure, so whatever fails again is left at 0.
Circumstances present_circumstances() {
  Circumstances found;
  if (cudaDriverGetVersion(&found.driver_version) != cudaSuccess) found.driver_version = 0;
  int device = 0;
  int major = 0;
  int minor = 0;
  if (cudaGetDevice(&device) == cudaSuccess &&
      cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device) == cudaSuccess &&
      cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device) == cudaSuccess) {
    found.architecture = 10 * major + minor;
  }
  // The runtime would report this failure again after the next launch.
  static_cast<void>(cudaGetLastError());
  return found;
}

/// The Windows runtime has no texts unless it could load them from the driver.
std::string describe(cudaError_t error) {
  const char* const text = cudaGetErrorString(error);
  return fmt::format("CUDA error {}: {}", static_cast<int>(error),
                     text != nullptr ? text : "unknown");
}

std::string cause_and_cure(cudaError_t error, std::string_view doing, const Circumstances& now) {
  if (now.driver_version == 0 || error == cudaErrorStubLibrary) {
    return "no NVIDIA driver is installed: install one (in a container, pass the GPU in)";
  }
  switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorCallRequiresNewerDriver:
      return fmt::format(
          "the NVIDIA driver serves CUDA {} and this build needs {}: update the driver, build "
          "with an older toolkit",
          version_text(now.driver_version), version_text(now.runtime_version));
    case cudaErrorSystemDriverMismatch:
      return "the NVIDIA driver's library and kernel module differ: restart the machine";
    case cudaErrorNoDevice:
      return "the NVIDIA driver shows no GPU: check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorJitCompilationDisabled:
      return fmt::format(
          "this build has no kernel image for this GPU (sm_{0}): build with "
          "-DCMAKE_CUDA_ARCHITECTURES={0}",
          now.architecture);
    case cudaErrorMemoryAllocation:
      return fmt::format("out of GPU memory while {}: close other programs that use the GPU",
                         doing);
    default:
      return fmt::format("the GPU failed while {} ({}): check nvidia-smi", doing, describe(error));
  }
}

}  // namespace

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string explain(cudaError_t error, std::string_view doing, const Circumstances& circumstances) {
  return cause_and_cure(error, doing, circumstances) + ", or use --backend cpu";
}

void check(cudaError_t error, std::string_view doing) {
  if (error != cudaSuccess) throw MachineError(explain(error, doing, present_circumstances()));
}

}  // namespace samebrot::cuda
