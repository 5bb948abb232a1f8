// Approximate instructions whose error cannot reach a result.
#pragma once

#include <cstddef>
#include <span>

#include "ptx/syntax.hpp"

namespace samebrot::audit {

/// Whether code[index] is one of those in libdevice's fmodf, remainderf, remquof or ldexpf.
bool is_in_exact_idiom(std::span<const ptx::Instruction> code, std::size_t index);

}  // namespace samebrot::audit
