// The engine that works on threads and vectors.
#pragma once

#include "plan/engine.hpp"

namespace samebrot {

/// Throws InputError if this CPU lacks `simd`.
std::unique_ptr<Engine> start_cpu_engine(unsigned threads, const std::string& simd);

}  // namespace samebrot
