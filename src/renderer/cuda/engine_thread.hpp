// CUDA's current device belongs to a thread, so an engine with a thread of its own never disturbs
// the caller's. Restoring it would not do: cudaSetDevice() makes a context, even on a GPU that the
// caller has never used.
#pragma once

#include <functional>

#include "plan/engine.hpp"

namespace samebrot::cuda {

/// The engine that `start` gives, started, run and destroyed on one new thread. Progress is still
/// reported on the calling thread.
std::unique_ptr<Engine> on_own_thread(const std::function<std::unique_ptr<Engine>()>& start);

}  // namespace samebrot::cuda
