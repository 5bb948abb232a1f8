// The formulas of Kalles Fraktaler's hybrid editor.
#pragma once

#include <string_view>

namespace samebrot {

/// Whether every step of a `HybridFormula` value is z^2 + c. Throws InputError if it is malformed.
bool is_plain_hybrid(std::string_view formula);

}  // namespace samebrot
