// Which integer instructions keep a value in step with the lanes. The result's bases are then the
// instruction's own results for its sources' bases.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "isa/form.hpp"

namespace samebrot::compiler {

struct Strided {
  std::int64_t stride = 0;
  std::optional<std::uint64_t> literal;
};

struct StrideRule {
  std::int64_t stride = 0;
  /// It then holds for a row only if it holds for the row's last lane, and no source wraps round.
  bool is_guess = false;
};

/// For a form that has a translation, and rows of so many lanes. Nothing if the result varies.
std::optional<StrideRule> stride_after(isa::Form form, std::span<const Strided> sources,
                                       unsigned row_width);

}  // namespace samebrot::compiler
