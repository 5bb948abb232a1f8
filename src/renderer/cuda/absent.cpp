// The CUDA back end's place in a build without it.
#include "cuda/engine.hpp"
#include "samebrot/machine.hpp"

namespace samebrot {

GpuSurvey survey_gpus() {
  return {
      {}, {}, "this build has no CUDA: build the preset nvcc or clang-cuda, or use --backend cpu"};
}

std::unique_ptr<Engine> start_cuda_engine(unsigned /*device*/) {
  throw MachineError(survey_gpus().problem);
}

}  // namespace samebrot
