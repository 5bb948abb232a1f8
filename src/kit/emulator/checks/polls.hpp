// Tells a volatile load of a flag from one of data. The first is how lock-free code is meant to
// work, and the second is how a barrier comes to be left out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "machine/code.hpp"

namespace samebrot::checks {

enum class Purpose : std::uint8_t {
  data,
  /// Its value is compared, or goes where it cannot be followed.
  test,
  /// The same, in a loop that waits for it to change.
  wait,
};

Purpose purpose_of_load(const machine::Routine& routine, std::size_t instruction);

}  // namespace samebrot::checks
