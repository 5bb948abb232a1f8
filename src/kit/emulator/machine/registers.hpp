// Lays out a routine's registers in its frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "machine/code.hpp"

namespace samebrot::machine {

/// Until place_values() has run, a step's guard and operands are indices of Values.
using ValueIndex = std::int32_t;

struct Value {
  Type type = b32;
  std::optional<Constant> constant;
  /// Lives within the steps of one instruction.
  bool temporary = false;
};

constexpr isa::Bank bank_of(Type type) {
  if (width(type) == 1) return isa::Bank::predicate;
  return width(type) <= 32 ? isa::Bank::narrow : isa::Bank::wide;
}

/// Values that live within one straight run of steps share their places, which keeps a frame small
/// enough for the cache. `starts` is where those runs start, and `always` the guard that is true.
void place_values(Routine& routine, const std::vector<Value>& values,
                  const std::vector<std::size_t>& starts, ValueIndex always);

}  // namespace samebrot::machine
