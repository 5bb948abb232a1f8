// Where it cannot be known whether ptxas fuses a multiply, the emulator guesses. This tries the
// other guess.
#pragma once

#include <optional>
#include <string>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

/// Why `finding`, or the lack of one, says nothing of a GPU, if it hangs on such a guess.
std::optional<std::string> doubt_from_guesses(Runner& runner, const Runs& runs,
                                              const std::optional<Finding>& finding);

}  // namespace samebrot::crosscheck
