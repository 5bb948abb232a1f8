// The engine that works on a GPU.
#pragma once

#include "plan/engine.hpp"

namespace samebrot {

/// Throws MachineError, with the cure, if there is no GPU to use.
std::unique_ptr<Engine> start_cuda_engine(unsigned device);

}  // namespace samebrot
