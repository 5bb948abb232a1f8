// Seeded kernels that mix all that the compiler reasons about: values in step with the lanes,
// branches and loops that part them, accesses of every pattern, barriers and calls.
#pragma once

#include <cstdint>
#include <string>

#include "rig.hpp"

namespace samebrot::compiler::test {

/// It may race, fault or read what nothing has written. On one host thread it has one outcome.
struct RandomKernel {
  std::string body;
  machine::test::Setup setup;
};

RandomKernel random_kernel(std::uint32_t seed);

}  // namespace samebrot::compiler::test
