// Lists the GPUs, or says why there are none.
#include "cuda/check.hpp"
#include "samebrot/error.hpp"
#include "samebrot/machine.hpp"

namespace samebrot {

GpuSurvey survey_gpus() {
  GpuSurvey survey;
  try {
    int version = 0;
    cuda::check(cudaDriverGetVersion(&version), "asking for the driver");
    if (version != 0) survey.driver = cuda::version_text(version);
    int count = 0;
    cuda::check(cudaGetDeviceCount(&count), "counting GPUs");
    for (int device = 0; device < count; ++device) {
      cudaDeviceProp gpu{};
      cuda::check(cudaGetDeviceProperties(&gpu, device), "describing itself");
      survey.gpus.push_back(
          {gpu.name, 10 * gpu.major + gpu.minor, gpu.multiProcessorCount, gpu.totalGlobalMem});
    }
  } catch (const MachineError& error) {
    survey.gpus.clear();
    survey.problem = error.what();
  }
  return survey;
}

}  // namespace samebrot
